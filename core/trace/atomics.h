#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/request.h"
#include "trace/scalar.h"

// What an atomic leaves in memory, and when that is the same in whatever order the threads run. Both readers use this.

namespace bankscope {

enum class AtomicKind : std::uint8_t { Add, Sub, Exch, Min, Max, Inc, Dec, Cas, And, Or, Xor };

/// The kind that PTX calls `name`, such as "add". Case does not matter, so CUDA's "Add" will do.
std::optional<AtomicKind> atomicKindNamed(std::string_view name);

/// One thread's atomic operation.
struct AtomicUpdate {
  AtomicKind kind = AtomicKind::Add;
  ScalarType type;
  std::uint64_t operand = 0;
  /// What a compare-and-swap expects.
  std::uint64_t expected = 0;

  std::uint64_t appliedTo(std::uint64_t old) const;
  /// If any order of such updates leaves the same value, this gives the kind that all of them must have.
  std::optional<AtomicKind> commutesAs(std::uint64_t old) const;
};

/// Tracks which threads have updated each word of shared memory since the last block barrier.
///
/// An atomic's result is sure only if no other thread updates its word between the same two barriers. That may come
/// out only after the result was used. The run is then misjudged, and must be made again without trusting any result.
class AtomicOrder {
 public:
  explicit AtomicOrder(bool trustsResults = true) : trustsResults_(trustsResults) {}

  /// Call this for every thread of an instruction, before any of them is applied.
  void announce(Address address, int thread);
  /// For an update whose address is unknown, or that may be one of many. It may have come before any other.
  void announceAnywhere() { isMisjudged_ |= lastClaim_ == interval_; }
  /// Returns whether the thread may know the value that it replaces.
  bool claimResult(Address address);
  /// Returns whether the word is still sure after an update that commutes as that kind, or does not commute.
  bool settle(Address address, std::optional<AtomicKind> commutesAs);

  /// Whether any thread has made an update since the last barrier.
  bool hasUpdates() const { return lastInterval_ == interval_; }
  /// Whether a load by this warp may come before or after another warp's update.
  bool isInFlux(Address address, int warp) const {
    return hasUpdates() && address / 4 < words_.size() && words_[address / 4].interval == interval_ &&
           words_[address / 4].warp != warp;
  }
  void passBarrier() { ++interval_; }
  bool trustsResults() const { return trustsResults_; }
  bool isMisjudged() const { return isMisjudged_; }

 private:
  static constexpr std::int16_t several = -1;

  struct Word {
    std::uint32_t interval = 0;
    std::int16_t thread = 0;
    std::int16_t warp = 0;
    std::optional<AtomicKind> kind;
    /// Some update did not commute with the others.
    bool isOrdered = false;
    bool isResultClaimed = false;
  };

  bool trustsResults_;
  bool isMisjudged_ = false;
  std::vector<Word> words_;
  std::uint32_t interval_ = 1;
  /// The latest intervals with an update, and with a result that was claimed.
  std::uint32_t lastInterval_ = 0;
  std::uint32_t lastClaim_ = 0;
};

}  // namespace bankscope
