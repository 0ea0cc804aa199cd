#include "trace/global_writes.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

namespace bankscope {
namespace {

/// Returns null if the byte was not written.
const std::optional<std::uint8_t>* byteAt(const WrittenBuffer& buffer, std::int64_t offset) {
  const auto after = buffer.runs.upper_bound(offset);
  if (after == buffer.runs.begin()) return nullptr;
  const auto& [start, bytes] = *std::prev(after);
  return offset - start < std::ssize(bytes) ? &bytes[offset - start] : nullptr;
}

/// The first byte that `ours` has and `theirs` lacks, or has another value for.
std::optional<std::int64_t> firstUnmatched(const WrittenBuffer& ours, const WrittenBuffer& theirs) {
  if (ours.hasUnknownWrites || theirs.hasUnknownWrites) return std::nullopt;
  for (const auto& [start, bytes] : ours.runs) {
    for (std::int64_t at = 0; at < std::ssize(bytes); ++at) {
      const std::optional<std::uint8_t>* other = byteAt(theirs, start + at);
      if (other == nullptr || (*other && bytes[at] && *other != bytes[at])) return start + at;
    }
  }
  return std::nullopt;
}

std::optional<std::string> firstUnmatched(const GlobalWrites& ours, const GlobalWrites& theirs) {
  const WrittenBuffer unwritten;
  for (const WrittenBuffer& buffer : ours) {
    const auto twin = std::ranges::find(theirs, buffer.name, &WrittenBuffer::name);
    if (const auto offset = firstUnmatched(buffer, twin != theirs.end() ? *twin : unwritten))
      return fmt::format("{}[{}]", buffer.name, *offset >> std::countr_zero(buffer.elementBytes));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> firstDifference(const GlobalWrites& one, const GlobalWrites& other) {
  const std::optional<std::string> found = firstUnmatched(one, other);
  return found ? found : firstUnmatched(other, one);
}

std::optional<std::string> firstDifference(std::span<const Footprint> one, std::span<const Footprint> other) {
  std::map<std::string, std::uint64_t> balance;
  for (const Footprint& each : one) balance[each.name] += each.digest;
  for (const Footprint& each : other) balance[each.name] -= each.digest;
  const auto differing = std::ranges::find_if(balance, [](const auto& each) { return each.second != 0; });
  return differing != balance.end() ? std::optional(differing->first) : std::nullopt;
}

}  // namespace bankscope
