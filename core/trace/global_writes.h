#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bankscope {

/// What one block has left in one buffer.
struct WrittenBuffer {
  std::string name;
  /// The size of its elements, or 1 if they have no type.
  std::uint32_t elementBytes = 1;
  /// Runs of neighbouring bytes, by the offset of the first. A byte has no value if what was written is unknown.
  std::map<std::int64_t, std::vector<std::optional<std::uint8_t>>> runs;
  /// It may have been written elsewhere too.
  bool hasUnknownWrites = false;
};

/// One for each buffer that the block writes.
using GlobalWrites = std::vector<WrittenBuffer>;

/// Names the first element that two runs certainly leave different, such as "out[17]". Unknown values differ from
/// nothing.
std::optional<std::string> firstDifference(const GlobalWrites& one, const GlobalWrites& other);

}  // namespace bankscope
