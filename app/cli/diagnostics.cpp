#include "cli/diagnostics.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "io/terminal_text.h"

namespace bankscope::cli {
namespace {

constexpr std::size_t longestExcerpt = 160;

/// Replaces each character with a space but keeps tabs, so that the result is as wide as `text` at any tab width.
std::string blanked(std::string_view text) {
  std::string blanks;
  for (const char c : text) {
    if (!isTrailByte(c)) blanks += c == '\t' ? '\t' : ' ';
  }
  return blanks;
}

}  // namespace

std::string placeOf(const Sources& sources, const Location& location) {
  std::string place = io::printable(sources.fileNameOf(location));
  for (const int number : {location.line, location.column}) {
    if (number > 0) place += fmt::format(":{}", number);
  }
  return place;
}

std::string excerptOf(const Sources& sources, const Location& location) {
  if (!location.bytes) return "";
  const ByteRange range = *location.bytes;
  // One line may hold thousands of diagnostics, so no more of it is searched than can be shown.
  const std::string_view text = sources.files[*location.file].text;
  const std::uint32_t at = std::max(range.begin, lineStartAt(text, 0));
  const std::size_t start = at - std::min<std::uint32_t>(at, location.column - 1);
  const std::string_view line = text.substr(start, lineEndAt(text.substr(0, at + 2 * longestExcerpt), at) - start);
  const std::size_t caret = std::min<std::size_t>(location.column - 1, line.size());

  const bool clipsStart = line.size() > longestExcerpt && caret > longestExcerpt / 2;
  const std::size_t from = clipsStart ? io::characterStart(line, caret - longestExcerpt / 2) : 0;
  const std::size_t to = std::max(caret, io::characterStart(line, std::min(line.size(), from + longestExcerpt)));
  const std::string before = (clipsStart ? "..." : "") + io::printable(line.substr(from, caret - from));
  const std::string_view rest = line.substr(caret, to - caret);
  const std::size_t marked = std::max<std::size_t>(io::widthOf(rest.substr(0, range.end - range.begin)), 1);
  return fmt::format("{:>5} | {}{}{}\n{:>5} | {}^{}\n", location.line, before, io::printable(rest),
                     to < line.size() ? "..." : "", "", blanked(before), std::string(marked - 1, '~'));
}

void printDiagnostics(std::ostream& stream, const Sources& sources, std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& each : diagnostics) {
    stream << fmt::format("{}: {}: {} [{}]\n", placeOf(sources, each.location), nameOf(each.severity),
                          io::printable(each.message), nameOf(each.code));
    stream << excerptOf(sources, each.location);
  }
}

}  // namespace bankscope::cli
