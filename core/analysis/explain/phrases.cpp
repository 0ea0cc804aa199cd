#include "analysis/explain/phrases.h"

#include <array>
#include <cstdlib>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/lanes.h"
#include "trace/numbers.h"

namespace bankscope::explaining {
namespace {

/// Returns the distance in bytes from each lane to the next, if it is constant. Inactive lanes keep their place in the
/// sequence: lanes 0 and 2 at bytes 0 and 16 have a stride of 8.
std::optional<std::int64_t> strideOf(const Request& request, LaneMask lanes) {
  if (laneCount(lanes) < 2) return std::nullopt;
  const int first = lowestLane(lanes);
  const auto distance = [&](int lane) { return std::int64_t{request.address[lane]} - request.address[first]; };
  const std::int64_t stride = distance(highestLane(lanes)) / (highestLane(lanes) - first);
  for (int lane : LanesOf(lanes)) {
    if (distance(lane) != stride * (lane - first)) return std::nullopt;
  }
  return std::abs(stride);
}

/// Starts a sentence that goes on with "shares a factor". It speaks of the array's rows or structs if those explain the
/// stride.
std::string strideClause(const ExplainedRequest& explained, std::int64_t stride, const std::string& amount) {
  if (const SharedArray* array = explained.array) {
    if (array->extents.size() >= 2 && stride == std::int64_t{array->extents.back()} * array->elementBytes) {
      return fmt::format("They go down a column of {}, whose row pitch of {}", array->name, amount);
    }
    if (!array->fields.empty() && std::cmp_equal(stride, array->elementBytes) && stride > explained.request.bytes) {
      return fmt::format("They step from one {} to the next, and its size of {}", array->elementType, amount);
    }
  }
  return fmt::format("The stride from lane to lane is {}, which", amount);
}

}  // namespace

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

std::optional<std::string> strideSentence(const ExplainedRequest& explained, LaneMask lanes, StrideFactor wanted) {
  // A wide access takes a run of banks, so its stride is counted in such runs.
  const int banksPerLane = explained.schedule.rules.banksPerLane;
  const int unit = banksPerLane * explained.arch.bankBytes;
  const int places = explained.arch.banks / banksPerLane;
  const std::optional<std::int64_t> stride = strideOf(explained.request, lanes);
  if (!stride || *stride <= unit || *stride % unit != 0) return std::nullopt;
  const std::int64_t steps = *stride / unit;
  const std::int64_t factor = std::gcd(steps, std::int64_t{places});
  if (wanted != (factor > 1 ? StrideFactor::Shared : StrideFactor::None)) return std::nullopt;

  const bool wide = banksPerLane > 1;
  const std::string clause =
      strideClause(explained, *stride, wide ? fmt::format("{} × {} bytes", steps, unit) : counted(steps, "word"));
  const std::string banks =
      wide ? fmt::format("the {} × {} bytes across the banks", places, unit) : fmt::format("the {} banks", places);
  if (factor == 1) return fmt::format("{} shares no factor with {}.", clause, banks);
  if (factor == places) return fmt::format("{} is a multiple of {}.", clause, banks);
  return fmt::format("{} shares a factor of {} with {}.", clause, factor, banks);
}

}  // namespace bankscope::explaining
