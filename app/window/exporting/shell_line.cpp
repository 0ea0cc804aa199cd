#include "window/exporting/shell_line.h"

#include <QString>
#include <algorithm>

#include <fmt/format.h>

namespace bankscope {
namespace {

std::string shellWord(const std::string& word) {
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
  // Carriage returns and bytes that are not UTF-8 would not survive being copied as text.
  const bool escaped = word.find('\r') != std::string::npos || QString::fromStdString(word).toStdString() != word;
  std::string text = escaped ? "$'" : "'";
  for (const unsigned char c : word) {
    if (escaped && (c < ' ' || c > '~' || c == '\'' || c == '\\')) {
      text += fmt::format("\\x{:02x}", c);
    } else {
      text += c == '\'' ? std::string(R"('\'')") : std::string(1, static_cast<char>(c));
    }
  }
  return text + "'";
}

}  // namespace

std::string shellLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shellWord(word);
  return line;
}

}  // namespace bankscope
