#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sass/barriers.h"
#include "sass/execution.h"
#include "sass/flow.h"

namespace bankscope::sass {

/// Deals with the branches whose way is unknown for some lanes. Either the way does not matter, or one is assumed. In
/// both cases, whatever any way may write is unknown once the ways have met.
class UnknownBranches {
 public:
  UnknownBranches(const Listing& listing, std::span<const Instruction> code, Machine& machine, BlockBarriers& barriers,
                  std::size_t warps)
      : code_(code),
        machine_(machine),
        barriers_(barriers),
        flow_(listing, code, machine.constants, machine.buffers.isTracked(), machine.call.findsFootprints),
        assumptions_(warps),
        isJoin_(code.size() + 1) {}

  /// If the way does not matter, this accounts for the branch's region as if the whole group had run it, and returns
  /// it.
  const Region* skip(const Execution& x, Causes causes);
  /// Returns the way that those lanes are to take. At a second visit that is the way out, so that every loop ends.
  std::uint32_t assume(const Execution& x, LaneMask lanes, Causes causes);
  /// Lanes that run on an assumption have come to an instruction. The one past the last stands for a function's end.
  void arrive(Warp& warp, LaneMask lanes, std::uint32_t at);

  std::int64_t effort() const { return flow_.effort(); }
  /// For a branch whose way is known, but only by what is taken for granted.
  void notePremises(const Execution& x);

 private:
  struct Assumption {
    const Region* region = nullptr;
    LaneMask lanes = 0;
    /// How many calls deep the branch is.
    std::size_t depth = 0;
    Causes causes = 0;
  };

  void forgetGlobalWrites(const Execution& x, const Region& region);
  void forgetWrites(Warp& warp, LaneMask lanes, const Region& region, Causes causes);

  std::span<const Instruction> code_;
  Machine& machine_;
  BlockBarriers& barriers_;
  Flow flow_;
  /// For each warp, those that are in force.
  std::vector<std::vector<Assumption>> assumptions_;
  /// The instructions at which some assumption has ended, or will.
  std::vector<bool> isJoin_;
};

}  // namespace bankscope::sass
