#include "window/document/paths.h"

#include <QDir>

#include "window/chrome/plain_text.h"

namespace bankscope {

QString withoutEnding(const QString& path) {
  const QFileInfo file(path);
  return QDir::cleanPath(file.dir().filePath(file.completeBaseName()));
}

std::optional<QString> stemBeside(const SourceFile& script) {
  const QString name = qtText(script.name);
  return QFileInfo(name).isFile() ? std::optional(withoutEnding(name)) : std::nullopt;
}

}  // namespace bankscope
