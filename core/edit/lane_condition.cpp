#include "edit/lane_condition.h"

#include <vector>

#include <fmt/format.h>

namespace bankscope {
namespace {

struct Comparison {
  std::string text;
  LaneMask lanes = 0;
};

/// Adds every comparison of `lane % period` with a number. With a period of 32 they compare `lane` itself.
void addComparisons(int period, std::vector<Comparison>& all) {
  const std::string left = period == warpLanes ? "lane" : fmt::format("lane % {}", period);
  std::vector<LaneMask> equal(period);
  for (int lane = 0; lane < warpLanes; ++lane) equal[lane % period] |= laneBit(lane);
  for (int value = 0; value < period; ++value) all.push_back({fmt::format("{} == {}", left, value), equal[value]});
  LaneMask below = equal[0];
  for (int value = 2; value < period; ++value) {
    below |= equal[value - 1];
    all.push_back({fmt::format("{} < {}", left, value), below});
  }
  LaneMask from = allLanes;
  for (int value = 1; value < period; ++value) {
    from &= ~equal[value - 1];
    all.push_back({fmt::format("{} >= {}", left, value), from});
  }
  for (int value = 0; value < period; ++value) all.push_back({fmt::format("{} != {}", left, value), ~equal[value]});
}

/// Lists all comparisons, with those that a person would more likely write first.
const std::vector<Comparison>& comparisons() {
  static const std::vector<Comparison> all = [] {
    std::vector<Comparison> list;
    for (const int period : {warpLanes, 2, 4, 8, 16, 3, 5, 6, 7}) addComparisons(period, list);
    return list;
  }();
  return all;
}

}  // namespace

std::optional<std::string> conditionFor(LaneMask lanes) {
  std::vector<const Comparison*> wider;
  std::vector<const Comparison*> narrower;
  for (const Comparison& comparison : comparisons()) {
    if (comparison.lanes == lanes) return comparison.text;
    if ((lanes & ~comparison.lanes) == 0) wider.push_back(&comparison);
    if ((comparison.lanes & ~lanes) == 0) narrower.push_back(&comparison);
  }
  std::optional<std::string> shortest;
  const auto offer = [&](const Comparison& first, std::string_view joint, const Comparison& second) {
    std::string text = fmt::format("{} {} {}", first.text, joint, second.text);
    if (!shortest || text.size() < shortest->size()) shortest = std::move(text);
  };
  for (const Comparison* first : wider) {
    for (const Comparison* second : wider) {
      // The lower bound goes first, as people write a range.
      if ((first->lanes & second->lanes) == lanes && first->lanes >= second->lanes) offer(*first, "&&", *second);
    }
  }
  if (shortest) return shortest;
  for (const Comparison* first : narrower) {
    for (const Comparison* second : narrower) {
      if ((first->lanes | second->lanes) == lanes) offer(*first, "||", *second);
    }
  }
  return shortest;
}

}  // namespace bankscope
