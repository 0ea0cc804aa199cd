#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/source.h"

namespace bankscope {

/// Indices into the lists of a `Lockstep`.
using PlaceId = std::uint32_t;
using PremiseId = std::uint32_t;
using MomentId = std::uint32_t;

/// An index that may be absent, in half the room of a `std::optional`. A trace holds millions of them.
class OptionalId {
 public:
  OptionalId() = default;
  explicit OptionalId(std::optional<std::uint32_t> id) : id_(id.value_or(absent)) {}

  std::optional<std::uint32_t> get() const { return id_ == absent ? std::nullopt : std::optional(id_); }
  bool operator==(const OptionalId&) const = default;

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  std::uint32_t id_ = absent;
};

/// A place between two statements, where a barrier could be typed.
struct BarrierPlace {
  /// Its bytes are empty, and follow the `;` or the brace.
  Location location;
  /// It is larger for a place that lies deeper in branches, loops and calls.
  int depth = 0;
  /// Whether all running threads came there together every time: those of the block, or at least those of each warp.
  bool holdsBlock = true;
  bool holdsWarps = true;
};

/// An assumption about an unknown condition that is the same in all threads, such as `blockIdx.x < count[0]`. There are
/// inputs for which it holds, so the accesses that rest on it do race for those.
struct Premise {
  /// The premise that was in force when this one was made.
  OptionalId outer;
  /// It says that a loop runs one more round. Any other says which way a branch goes.
  bool isRound = false;
};

/// A stretch of the run. It begins between two statements, or where the premise changes.
struct Moment {
  OptionalId place;
  OptionalId premise;
};

/// The order of the program, as a reader knows it that runs all threads together. A trace lists its requests warp by
/// warp, and each names its moment here. A reader that runs the warps one by one leaves it at one moment.
struct Lockstep {
  std::vector<BarrierPlace> places;
  std::vector<Premise> premises;
  std::vector<Moment> moments = {Moment{}};
};

}  // namespace bankscope
