#include "io/terminal_text.h"

#include <algorithm>
#include <ostream>

#include "trace/text.h"

namespace bankscope::io {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }, '?');
  return result;
}

std::size_t widthOf(std::string_view text) { return text.size() - std::ranges::count_if(text, isTrailByte); }

std::size_t characterStart(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && isTrailByte(text[at])) --at;
  return at;
}

void Table::print(std::ostream& stream) const {
  std::vector<std::string> headings;
  std::vector<std::size_t> widths;
  for (const Column& column : columns) {
    headings.push_back(column.heading);
    widths.push_back(widthOf(column.heading));
  }
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], widthOf(row[i]));
  }

  const auto printRow = [&](const std::vector<std::string>& row) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - widthOf(row[i]), ' ');
      line += "  ";
      line += columns[i].align == Align::Left ? row[i] + padding : padding + row[i];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    stream << printable(line) << '\n';
  };
  printRow(headings);
  for (const auto& row : rows) printRow(row);
}

}  // namespace bankscope::io
