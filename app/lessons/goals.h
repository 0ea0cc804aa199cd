#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace bankscope {

/// What a student may be asked to predict. The first three are of one request, and the others of the block.
enum class Quantity : std::uint8_t { Wavefronts, Ways, Lanes, Conflicts, BlockWavefronts, Blocks };

/// What an exercise asks for: a prediction, or else a repair. A repair must always write the same output.
struct Goals {
  std::optional<Quantity> prediction;
  /// How many lanes are to be placed, from lane 0.
  int lanes = 0;
  /// The line of the request that is asked about. Without one it is the costliest.
  std::optional<int> line;
  /// The most that a repaired script may have of each.
  std::optional<std::int64_t> conflicts;
  std::optional<std::int64_t> bytes;
  std::optional<std::int64_t> wavefronts;
  std::optional<std::int64_t> compiledWavefronts;

  bool operator==(const Goals&) const = default;
};

/// Reads one goal from each line, such as "predict wavefronts" or "bytes 4096". The error quotes the line at fault.
tl::expected<Goals, std::string> parseGoals(std::string_view text);

}  // namespace bankscope
