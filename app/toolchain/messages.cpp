#include "toolchain/messages.h"

#include <QRegularExpression>
#include <QString>

#include <fmt/format.h>

namespace bankscope::toolchain {
namespace {

constexpr std::size_t mostErrors = 20;
constexpr qsizetype longestLine = 2000;

/// As Latin-1 every byte is one character, so a file's name comes back as it was.
QStringList linesIn(std::string_view messages) {
  QStringList lines = QString::fromLatin1(messages).split('\n', Qt::SkipEmptyParts);
  for (QString& line : lines) line.truncate(longestLine);
  return lines;
}

std::string bytesIn(const QString& text) { return text.toLatin1().toStdString(); }

/// The match has the groups "file" and "line", and perhaps "column".
Location placeIn(const QRegularExpressionMatch& match, Sources& sources, const FileNumberer& numberOf) {
  if (match.captured("file").isEmpty()) return {};
  return {.file = numberOf(bytesIn(match.captured("file")), sources),
          .line = match.captured("line").toInt(),
          .column = match.captured("column").toInt()};
}

}  // namespace

BuildFailure compileFailureOf(Tool tool, std::string_view messages, const FileNumberer& numberOf) {
  // These are the forms of ptxas, of nvcc's front end, of the host's preprocessor, and of the optimiser.
  static const std::array forms{
      QRegularExpression(R"(^ptxas (?:(?<file>\S+), line (?<line>\d+); )?(?:error|fatal) *: (?<text>.*))"),
      QRegularExpression(R"(^(?<file>\S.*?)\((?<line>\d+)\): (?:catastrophic )?[eE]rror(?: #[\w-]+)?: (?<text>.*))"),
      QRegularExpression(R"(^(?<file>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<text>.*))"),
      QRegularExpression(R"(^[eE]rror: (?<text>.*))")};
  static const QRegularExpression instantiation(R"(instantiation of .* at line (?<line>\d+)(?: of (?<file>.*?))? *$)");
  static const QRegularExpression otherMessage(R"(^\S)");

  BuildFailure failed;
  std::vector<Diagnostic>& errors = failed.diagnostics;
  bool awaitsUse = false;
  for (const QString& line : linesIn(messages)) {
    if (errors.size() >= mostErrors) break;
    if (otherMessage.match(line).hasMatch()) awaitsUse = false;
    for (const QRegularExpression& form : forms) {
      const QRegularExpressionMatch match = form.match(line);
      if (!match.hasMatch() || line.contains("assembly aborted")) continue;
      errors.push_back({Severity::Error, DiagnosticCode::Compile, bytesIn(match.captured("text").trimmed()),
                        placeIn(match, failed.sources, numberOf)});
      awaitsUse = !failed.sources.isScript(errors.back().location.file);
      break;
    }
    // An error deep in a library's templates is of little use without the line of the script that leads to it.
    const Location use = awaitsUse ? placeIn(instantiation.match(line), failed.sources, numberOf) : Location{};
    if (!failed.sources.isScript(use.file)) continue;
    errors.push_back({Severity::Note, DiagnosticCode::Compile, "this line leads to an error in a header", use});
    awaitsUse = false;
  }
  const bool lacksGpu = messages.find("option 'gpu-name'") != std::string_view::npos;
  return errors.empty() || lacksGpu ? toolFailureOf(tool, messages) : failed;
}

BuildFailure toolFailureOf(Tool tool, std::string_view messages) {
  static const QRegularExpression heading(R"(^\w+ +(fatal|error) *: )");
  QStringList lines = linesIn(messages);
  lines.removeIf([](const QString& line) { return line.contains("warning"); });
  const QString said = lines.mid(0, 3).replaceInStrings(heading, "").join("; ").simplified();
  return Diagnostic{.code = DiagnosticCode::Toolchain,
                    .message = fmt::format("{} failed{}{}", nameOf(tool), said.isEmpty() ? "" : ": ", bytesIn(said))};
}

std::optional<BuildFailure> redefinitionOf(std::string_view macro, std::string_view messages,
                                           const FileNumberer& numberOf) {
  static const QRegularExpression warning(
      R"(^(?<file>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? warning: ["'](?<macro>\w+)["'] (?:macro )?redefined)");
  for (const QString& line : linesIn(messages)) {
    const QRegularExpressionMatch match = warning.match(line);
    if (bytesIn(match.captured("macro")) != macro) continue;
    BuildFailure failed;
    failed.diagnostics = {{Severity::Error, DiagnosticCode::Setting,
                           fmt::format("-D cannot override '{0}' for nvcc, because a header defines it; put that under "
                                       "#ifndef {0}, or change it there",
                                       macro),
                           placeIn(match, failed.sources, numberOf)}};
    return failed;
  }
  return std::nullopt;
}

}  // namespace bankscope::toolchain
