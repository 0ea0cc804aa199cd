#include "figure/export/atomic_file.h"

#include <QSaveFile>

#include <fmt/format.h>

namespace bankscope {

tl::expected<void, std::string> writeAtomically(const QString& path, std::string_view bytes) {
  QSaveFile file(path);
  const QByteArrayView all(bytes);
  // In Qt 6.4, commit() ignores a failure of its own flush and replaces the old file with a truncated one, so flush
  // first.
  if (file.open(QIODevice::WriteOnly) && file.write(all.data(), all.size()) == all.size() && file.flush() &&
      file.commit())
    return {};
  return tl::unexpected(fmt::format("cannot write '{}': {}", path.toStdString(), file.errorString().toStdString()));
}

}  // namespace bankscope
