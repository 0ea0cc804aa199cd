#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sass/execution.h"

namespace bankscope::sass {

/// The block's 16 barriers, at which whole warps wait for each other. `__syncthreads` uses the first, and the others
/// are known as named barriers.
class BlockBarriers {
 public:
  BlockBarriers(std::span<Warp> warps, Machine& machine) : warps_(warps), machine_(machine), visits_(warps.size()) {}

  /// Lanes have come to a BAR. The warp arrives once all of its lanes have.
  void approach(const Execution& x);
  /// The warp has no lanes left to run, since all wait at a barrier or have exited.
  void arrive(Warp& warp);
  bool holds(const Warp& warp) const { return visits_[warp.number].isWaiting; }
  /// Every warp that is left waits for others that will never come.
  void breakDeadlock();
  /// The warps are also ordered by something that is not modelled, so they may now run in an order that no GPU would
  /// allow. From here on no value in shared memory is trusted, and a named barrier holds nobody up.
  void loseOrder(const Instruction& instruction, std::string_view because);

 private:
  /// One warp's part in a barrier.
  struct Visit {
    const Instruction* instruction = nullptr;
    int barrier = 0;
    /// How many threads it waits for, or 0 for all that have not exited.
    std::uint32_t threads = 0;
    /// What each lane gives to a `BAR.RED`.
    Truths votes;
    bool isWaiting = false;
  };

  /// Bit w stands for warp w.
  using WarpMask = std::uint32_t;

  WarpMask aliveWarps() const;
  void passIfComplete(int barrier);
  void pass(int barrier);
  Words reductionOf(WarpMask warps) const;

  std::span<Warp> warps_;
  Machine& machine_;
  std::vector<Visit> visits_;
  std::array<WarpMask, 16> arrived_{};
  std::array<std::uint32_t, 16> expectedThreads_{};
  bool ignoresNamed_ = false;
};

}  // namespace bankscope::sass
