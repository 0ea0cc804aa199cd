#include "trace/source.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace bankscope {

std::optional<Location> Sources::inScript(Location location) const {
  while (!isScript(location.file)) {
    if (!location.caller) return std::nullopt;
    location = calls[*location.caller];
  }
  return location;
}

Location Sources::inOwnCode(Location location) const {
  while (!isScript(location.file) && location.caller) location = calls[*location.caller];
  return location;
}

std::optional<ByteRange> Sources::bytesInScript(const Location& location) const {
  const std::optional<Location> found = inScript(location);
  return found ? found->bytes : std::nullopt;
}

std::string_view Sources::fileNameOf(const Location& location) const {
  const std::optional<FileId> file = location.file ? location.file : script;
  return file ? std::string_view(files[*file].name) : "";
}

std::vector<const SourceFile*> Sources::includes() const {
  std::vector<const SourceFile*> others;
  for (FileId id = 0; id < files.size(); ++id) {
    if (id != script) others.push_back(&files[id]);
  }
  return others;
}

const std::vector<std::uint32_t>& LineFinder::startsIn(FileId file) {
  std::vector<std::uint32_t>& starts = starts_[file];
  if (starts.empty()) {
    const std::string_view text = sources_.files[file].text;
    starts.push_back(lineStartAt(text, 0));
    while (lineEndAt(text, starts.back()) < text.size()) starts.push_back(nextLineAt(text, starts.back()));
  }
  return starts;
}

void LineFinder::markLine(Location& location) {
  if (!location.file || location.bytes || location.line < 1) return;
  const std::vector<std::uint32_t>& starts = startsIn(*location.file);
  if (std::cmp_greater(location.line, starts.size())) return;
  const std::string_view text = sources_.files[*location.file].text;
  const std::size_t start = starts[location.line - 1];
  const std::size_t end = std::cmp_less(location.line, starts.size()) ? starts[location.line] : text.size();
  const std::string_view line = text.substr(start, end - start);
  const std::string_view marked =
      trimmed(line.substr(std::clamp<std::size_t>(location.column, 1, line.size() + 1) - 1));
  if (marked.empty()) return;
  const auto begin = static_cast<std::uint32_t>(marked.data() - text.data());
  location.bytes = {begin, begin + static_cast<std::uint32_t>(marked.size())};
  complete(location);
}

void LineFinder::complete(Location& location) {
  if (!location.file || !location.bytes || *location.file >= starts_.size()) return;
  // A file that is too large is refused at its first byte, and must not be scanned for that.
  if (location.bytes->begin == 0) {
    location.line = location.column = 1;
    return;
  }
  const std::vector<std::uint32_t>& starts = startsIn(*location.file);
  // A place inside the byte-order mark counts as the start of the first line.
  const std::uint32_t offset = std::max(location.bytes->begin, starts.front());
  location.line = static_cast<int>(std::ranges::upper_bound(starts, offset) - starts.begin());
  location.column = static_cast<int>(offset - starts[location.line - 1]) + 1;
}

bool comesBefore(const Location& a, const Location& b) {
  const auto keyOf = [](const Location& each) {
    return std::tuple(each.file.value_or(FileId{}), std::max(each.line, 1), std::max(each.column, 1));
  };
  return keyOf(a) < keyOf(b);
}

std::string lineNameOf(const Sources& sources, const Location& location, std::optional<FileId> seenFrom) {
  if (!location.file || location.line == 0) return "an unknown line";
  if (location.file == seenFrom) return fmt::format("line {}", location.line);
  return fmt::format("line {} of {}", location.line, sources.files[*location.file].name);
}

}  // namespace bankscope
