#include "analysis/explain/wording.h"

#include <array>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/even_step.h"

namespace bankscope::explaining {

std::string spelled(int number) {
  constexpr std::array names{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  return number < std::ssize(names) ? names[number] : std::to_string(number);
}

std::string lanesPhrase(LaneMask lanes) {
  if (lanes == allLanes) return "All 32 lanes";
  std::vector<int> list;
  for (int lane : LanesOf(lanes)) list.push_back(lane);
  const auto first = [&](std::size_t count) { return fmt::to_string(fmt::join(std::span(list).first(count), ", ")); };
  const std::optional<int> step = laneStride(lanes);
  if (step == 1 && list.size() > 2) return fmt::format("Lanes {} to {}", list.front(), list.back());
  if (list.size() <= 5) return fmt::format("Lanes {} and {}", first(list.size() - 1), list.back());
  if (step) return fmt::format("Lanes {}, … {}", first(3), list.back());
  return fmt::format("Lanes {} and {} more", first(4), spelled(laneCount(lanes) - 4));
}

std::string banksPhrase(int first, int count) {
  if (count == 1) return fmt::format("bank {}", first);
  return fmt::format("banks {} {} {}", first, count == 2 ? "and" : "to", first + count - 1);
}

}  // namespace bankscope::explaining
