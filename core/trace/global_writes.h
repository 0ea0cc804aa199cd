#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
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
  /// Some of it was last written by an atomic.
  bool hasAtomics = false;
};

/// One for each buffer that the block writes.
using GlobalWrites = std::vector<WrittenBuffer>;

/// Names the first element that two runs certainly leave different, such as "out[17]". Unknown values differ from
/// nothing.
std::optional<std::string> firstDifference(const GlobalWrites& one, const GlobalWrites& other);

/// Where one block reads and writes in one buffer.
struct Footprint {
  std::string name;
  /// The lowest byte, and the one after the highest. They are equal if no access had a known address.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// A hash of which thread accesses which bytes how often, whatever the order and the widths.
  std::uint64_t digest = 0;
  bool hasUnknownAddress = false;

  bool isReached() const { return begin != end || hasUnknownAddress; }
};

/// Names the first buffer in which two runs access different bytes.
std::optional<std::string> firstDifference(std::span<const Footprint> one, std::span<const Footprint> other);

}  // namespace bankscope
