#include "window/exporting/export_command.h"

#include <QFileInfo>

#include <fmt/format.h>

#include "cli/reading.h"
#include "cli/render/figure_flags.h"
#include "window/chrome/plain_text.h"
#include "window/document/paths.h"

namespace bankscope {
namespace {

bool isOnDisk(const SourceFile& script) {
  if (!QFileInfo(qtText(script.name)).isFile()) return false;
  const auto file = cli::readScript(script.name);
  return file && !file->carried && file->script.text == script.text;
}

std::string stemOf(const QString& path) {
  return (formatOfPath(path.toStdString()) ? withoutEnding(path) : path).toStdString();
}

}  // namespace

QString firstPathFor(const SourceFile& script) {
  const std::optional<QString> stem = stemBeside(script);
  if (!stem) return "figure";
  return *stem + (formatOfPath(script.name) ? "-new" : "");
}

std::string figurePathAt(const QString& path, Format format) {
  if (formatOfPath(path.toStdString()) == format) return path.toStdString();
  return fmt::format("{}.{}", stemOf(path), nameIn(formatNames, format));
}

std::string measurementsPathAt(const QString& path) { return stemOf(path) + ".measured.json"; }

std::vector<std::string> renderArguments(const cli::FigureCall& call, const FigureSource& source) {
  const std::vector<SourceFile>& files = source.analysis->trace.files;
  const SourceFile& script = files.front();
  std::vector<std::string> words = cli::argumentsOf(call);
  if (isOnDisk(script)) {
    words.insert(words.begin(), script.name);
  } else {
    // A whole script goes last, where it does not push the flags out of sight.
    words.insert(words.end(), {"-e", script.text});
    if (const QFileInfo file(qtText(script.name)); files.size() > 1 || (call.afterText && file.isFile())) {
      words.insert(words.end(), {"-I", file.absolutePath().toStdString()});
    }
  }
  for (const auto& folder : source.options.includeFolders) words.insert(words.end(), {"-I", folder.string()});
  words.insert(words.begin(), "render");
  return words;
}

}  // namespace bankscope
