#include "edit/typing.h"

#include <algorithm>
#include <cctype>

namespace bankscope {
namespace {

bool belongsToWord(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || byte == '_' || std::isalnum(code) != 0;
}

std::string inLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

}  // namespace

std::vector<ByteRange> matchesOf(std::string_view text, const TextQuery& query) {
  const std::string searched = query.matchesCase ? std::string(text) : inLowerCase(text);
  const std::string wanted = query.matchesCase ? query.text : inLowerCase(query.text);
  const auto splitsWord = [&](std::size_t at) {
    return at > 0 && at < text.size() && belongsToWord(text[at - 1]) && belongsToWord(text[at]);
  };
  std::vector<ByteRange> matches;
  for (std::size_t at = 0; !wanted.empty() && (at = searched.find(wanted, at)) != std::string::npos;) {
    const std::size_t end = at + wanted.size();
    if (query.isWholeWord && (splitsWord(at) || splitsWord(end))) {
      ++at;
      continue;
    }
    matches.push_back({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end)});
    at = end;
  }
  return matches;
}

Edits toggleComment(std::string_view text, ByteRange selection) {
  struct Line {
    std::uint32_t start = 0;
    std::uint32_t indentation = 0;
    std::string_view code;
  };
  std::vector<Line> lines;
  std::uint32_t start = lineStartAt(text, selection.begin);
  do {
    const std::string_view line = text.substr(start, lineEndAt(text, start) - start);
    if (const std::size_t first = line.find_first_not_of(" \t"); first != std::string_view::npos)
      lines.push_back({start, static_cast<std::uint32_t>(first), line.substr(first)});
    start = nextLineAt(text, start);
  } while (start < selection.end && start < text.size());
  if (lines.empty()) return {};

  const bool removes = std::ranges::all_of(lines, [](const Line& line) { return line.code.starts_with("//"); });
  const std::uint32_t least = std::ranges::min(lines, {}, &Line::indentation).indentation;
  Edits edits;
  for (const Line& line : lines) {
    const std::uint32_t code = line.start + line.indentation;
    edits.push_back(removes ? TextEdit{code, code + (line.code.starts_with("// ") ? 3 : 2), ""}
                            : inserting(line.start + least, "// "));
  }
  return edits;
}

}  // namespace bankscope
