#include "profile/cells.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace bankscope::profiling {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// The first few whole numbers in a text.
std::vector<std::uint32_t> wholeNumbersIn(std::string_view text) {
  std::vector<std::uint32_t> numbers;
  for (const char *at = text.data(), *end = at + text.size();
       (at = std::find_if(at, end, isDigit)) != end && numbers.size() < 4;)
    at = std::from_chars(at, end, numbers.emplace_back()).ptr;
  return numbers;
}

double scaleOf(std::string_view unit) {
  const std::size_t prefix = unit.size() > 2 ? std::string_view("KMGT").find(unit.front()) : std::string_view::npos;
  return prefix == std::string_view::npos ? 1 : std::pow(1000, prefix + 1);
}

}  // namespace

Cells csvCellsOf(std::string_view line) {
  const std::size_t first = line.find_first_of(",;\t", line.starts_with('"') ? line.find('"', 1) : 0);
  const char separator = first != std::string_view::npos ? line[first] : ',';
  Cells cells(1);
  bool isQuoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool isEscapedQuote = isQuoted && line.substr(at, 2) == "\"\"";
    if (line[at] == '"' && !isEscapedQuote) {
      isQuoted = !isQuoted;
    } else if (line[at] == separator && !isQuoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
      at += isEscapedQuote ? 1 : 0;
    }
  }
  return cells;
}

std::vector<std::size_t> columnsOfRule(std::string_view line) {
  std::vector<std::size_t> columns;
  if (line.find_first_not_of("- ") != std::string_view::npos) return columns;
  for (std::size_t at = 0; (at = line.find('-', at)) != std::string_view::npos; at = line.find(' ', at))
    columns.push_back(at);
  return columns;
}

Cells cellsAt(std::string_view line, std::span<const std::size_t> columns) {
  Cells cells(columns.size());
  for (std::size_t at = 0; at < columns.size() && columns[at] < line.size(); ++at)
    cells[at] = line.substr(columns[at], at + 1 < columns.size() ? columns[at + 1] - columns[at] - 1 : line.size());
  return cells;
}

std::optional<Metric> metricIn(std::string_view number, std::string_view unit) {
  number = trimmed(number);
  const auto isForeign = [](char letter) {
    return std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '+';
  };
  // A number that a spreadsheet has turned into 1.6E+07 has lost its digits.
  if (number.empty() || !isDigit(number.front()) || !isDigit(number.back()) || std::ranges::any_of(number, isForeign))
    return std::nullopt;
  // The profiler prints two or six decimals, so three digits after the last separator are thousands.
  const std::size_t last = number.find_last_of(".,");
  const std::size_t after = last == std::string_view::npos ? 0 : number.size() - last - 1;
  const bool isFraction = after != 3 && std::ranges::all_of(number.substr(last + 1), isDigit);
  double digits = 0;
  for (const char letter : number) digits = isDigit(letter) ? 10 * digits + (letter - '0') : digits;
  const double scale = scaleOf(trimmed(unit));
  const double step = scale / std::pow(10, isFraction ? after : 0);
  if (digits * step > 1e18 || !std::isfinite(digits * step)) return std::nullopt;
  return Metric{digits * step, scale > 1 && step > 1 ? step / 2 : 0};
}

std::optional<Dim3> shapeIn(std::string_view text) {
  const std::vector<std::uint32_t> numbers = wholeNumbersIn(text);
  if (!trimmed(text).starts_with('(') || numbers.size() != 3 || std::ranges::count(numbers, 0) > 0) return std::nullopt;
  return Dim3{numbers[0], numbers[1], numbers[2]};
}

std::optional<Capability> capabilityIn(std::string_view text) {
  std::vector<std::uint32_t> numbers = wholeNumbersIn(text);
  if (numbers.empty() || numbers.front() > 99) return std::nullopt;
  // A spreadsheet saves 9.0 as 9.
  numbers.push_back(0);
  return Capability{static_cast<int>(numbers[0]), static_cast<int>(numbers[1] % 10)};
}

}  // namespace bankscope::profiling
