#include "window/exporting/export_command.h"

#include <QFileInfo>

#include <fmt/format.h>

#include "io/figure_call.h"
#include "io/files.h"
#include "window/chrome/plain_text.h"
#include "window/document/paths.h"

namespace bankscope {
namespace {

bool isOnDisk(const SourceFile& script) {
  if (!QFileInfo(qtText(script.name)).isFile()) return false;
  const auto file = io::readScript(script.name);
  return file && !file->embedded && file->script.text == script.text;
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

std::vector<std::string> renderArguments(const io::FigureCall& call, const FigureSource& source) {
  const SourceFile& script = source.analysis->script;
  const bool hasIncludes = !source.analysis->written.trace.sources.includes().empty();
  std::vector<std::string> words = io::argumentsOf(call);
  if (isOnDisk(script)) {
    words.insert(words.begin(), script.name);
  } else {
    // A whole script goes last, where it does not push the flags out of sight.
    words.insert(words.end(), {"-e", script.text});
    if (const QFileInfo file(qtText(script.name)); hasIncludes || (call.afterText && file.isFile())) {
      words.insert(words.end(), {"-I", file.absolutePath().toStdString()});
    }
  }
  for (const auto& folder : source.analyzer.options.includeFolders) words.insert(words.end(), {"-I", folder.string()});
  words.insert(words.begin(), "render");
  return words;
}

}  // namespace bankscope
