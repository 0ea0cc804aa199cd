#include "cli/diagnostics.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/terminal_text.h"

namespace bankscope::cli {
namespace {

constexpr std::size_t longestExcerpt = 160;

/// As wide as `text` wherever the terminal's tab stops are.
std::string blanked(std::string_view text) {
  std::string blanks;
  for (const char c : text) {
    if (!isTrailByte(c)) blanks += c == '\t' ? '\t' : ' ';
  }
  return blanks;
}

}  // namespace

std::string placeOf(std::span<const SourceFile> files, SourceRange range) {
  const SourceFile& file = files[range.file];
  const LineColumn start = lineColumnAt(file.text, range.begin);
  return fmt::format("{}:{}:{}", printable(file.name), start.line, start.column);
}

std::string excerptOf(std::span<const SourceFile> files, SourceRange range) {
  const std::string_view text = files[range.file].text;
  const LineColumn start = lineColumnAt(text, range.begin);
  const std::string_view line = lineAt(text, range.begin);
  const std::size_t caret = std::min<std::size_t>(start.column - 1, line.size());

  const bool clipsStart = line.size() > longestExcerpt && caret > longestExcerpt / 2;
  const std::size_t from = clipsStart ? characterStart(line, caret - longestExcerpt / 2) : 0;
  const std::size_t to = std::max(caret, characterStart(line, std::min(line.size(), from + longestExcerpt)));
  const std::string before = (clipsStart ? "..." : "") + printable(line.substr(from, caret - from));
  const std::string_view rest = line.substr(caret, to - caret);
  const std::size_t marked = std::max<std::size_t>(widthOf(rest.substr(0, range.end - range.begin)), 1);
  return fmt::format("{:>5} | {}{}{}\n{:>5} | {}^{}\n", start.line, before, printable(rest),
                     to < line.size() ? "..." : "", "", blanked(before), std::string(marked - 1, '~'));
}

void printDiagnostics(std::ostream& stream, std::span<const SourceFile> files,
                      std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& each : diagnostics) {
    const SourceFile& file = files[each.range.file];
    stream << fmt::format("{}: {}: {} [{}]\n", each.inText ? placeOf(files, each.range) : printable(file.name),
                          nameOf(each.severity), printable(each.message), nameOf(each.code));
    if (each.inText) stream << excerptOf(files, each.range);
  }
}

}  // namespace bankscope::cli
