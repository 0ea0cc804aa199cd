#include "cli/flags.h"

#include <QByteArray>
#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::cli {

Setter turnsOn(bool& target) {
  return [&target](const std::string& /*value*/) -> SetResult {
    target = true;
    return {};
  };
}

tl::expected<std::int64_t, std::string> integerIn(const std::string& text, std::int64_t least, std::int64_t most) {
  std::int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error == std::errc{} && end == last && number >= least && number <= most) return number;
  if (most >= std::numeric_limits<int>::max() && number <= most) {
    return tl::make_unexpected(fmt::format("a whole number from {} up", least));
  }
  return tl::make_unexpected(fmt::format("a whole number from {} to {}", least, most));
}

tl::expected<double, std::string> numberIn(const std::string& text, double least, double most) {
  bool parsed = false;
  const double number = QByteArray::fromStdString(text).toDouble(&parsed);
  if (parsed && number >= least && number <= most) return number;
  return tl::make_unexpected(fmt::format("a number from {} to {}", least, most));
}

tl::expected<std::size_t, std::string> indexAmong(const std::string& text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, text);
  if (found == choices.end()) return tl::make_unexpected(fmt::format("one of {}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

}  // namespace bankscope::cli
