#include "trace/json_limits.h"

#include <fmt/format.h>

namespace bankscope {
namespace {

constexpr int mostDepth = 32;
constexpr std::size_t mostValues = 4'000'000;
constexpr std::size_t longestStretch = std::size_t{1} << 20;

}  // namespace

std::optional<std::string> whyJsonTooLarge(std::string_view text) {
  int depth = 0;
  std::size_t values = 0;
  std::size_t stretch = 0;
  bool isInString = false;
  bool isEscaped = false;
  for (const char c : text) {
    if (++stretch > longestStretch)
      return fmt::format("it has a string or a gap longer than the limit of {} MiB", longestStretch >> 20);
    if (isInString) {
      isInString = isEscaped || c != '"';
      isEscaped = !isEscaped && c == '\\';
    } else if (c == '"') {
      isInString = true;
      stretch = 0;
    } else if (c == '[' || c == '{' || c == ',') {
      if (c != ',' && ++depth > mostDepth) return fmt::format("it nests deeper than the limit of {}", mostDepth);
      if (++values > mostValues)
        return fmt::format("it holds more than the limit of {} million values", mostValues / 1'000'000);
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return std::nullopt;
}

}  // namespace bankscope
