#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sass/constants.h"
#include "sass/instruction.h"

namespace bankscope::sass {

/// The code that a branch decides about: all that its lanes may run before they come to the instruction that every way
/// leads to, its immediate post-dominator. Ways that only lead to a trap are left out, since a kernel that takes one
/// has failed.
struct Region {
  enum class End : std::uint8_t {
    Join,
    /// The ways do not meet before the function returns, or before the thread exits.
    Return,
    Exit,
    /// Some return and some exit, or none ends.
    Mixed,
  };

  End end = End::Mixed;
  std::uint32_t join = 0;
  /// The one way that does not lead to a trap, if there is only one.
  std::optional<std::uint32_t> onlyWay;
  /// The way to assume, which shows some shared access if any does, and the way that gets out soonest.
  std::uint32_t inward = 0;
  std::uint32_t outward = 0;

  /// The instructions that issue requests, or may.
  std::vector<std::uint32_t> accesses;
  bool writesShared = false;
  bool hasBlockBarrier = false;
  /// It commits asynchronous copies, or waits for them.
  bool syncsCopies = false;
  /// It has an instruction that cannot be run, or a call that cannot be followed.
  bool isOpaque = false;

  /// The registers and predicates that it may write, each once.
  std::vector<Operand> results;
  /// The windows that a pointer which it writes may lead into.
  Causes windows = 0;
  /// The convergence barriers that it waits at or leaves.
  std::bitset<convergenceBarrierCount> barriers;
  /// The stores to fixed places in the stack frame, and whether it may store to any other place there.
  std::vector<std::uint32_t> frameStores;
  bool writesAnyLocal = false;
  /// The instructions that it may run. They are kept only while it is explored.
  std::vector<std::uint32_t> instructions;
  /// If it may write global memory: the registers that those addresses may come from, and the marks of the buffers
  /// whose pointers it reads for them itself.
  std::vector<RegisterId> storePointers;
  Causes storedBuffers = 0;

  /// Whether the requests are the same whichever way is taken, as long as none rests on what the region writes.
  bool isHarmless() const {
    return accesses.empty() && !isOpaque && end != End::Mixed && (!hasBlockBarrier || end == End::Exit);
  }
};

/// The control flow of a kernel. It is worked out only when a branch first turns on an unknown value.
class Flow {
 public:
  /// Stands for the end of the thread, or of the function, among the numbers of instructions.
  static constexpr std::uint32_t outside = ~std::uint32_t{0};

  Flow(const Listing& listing, std::span<const Instruction> code, const Constants& constants, bool tracesStores,
       bool findsFootprints)
      : listing_(listing),
        code_(code),
        constants_(constants),
        tracesStores_(tracesStores),
        findsFootprints_(findsFootprints) {}

  const Region& regionOf(std::uint32_t branch);
  /// How many instructions were visited, which counts toward the run's limit.
  std::int64_t effort() const { return effort_; }

 private:
  /// Within its function. The end is numbered `code_.size()`.
  std::vector<std::uint32_t> successorsOf(std::uint32_t at) const;
  void analyse();
  void findPostDominators(const std::vector<std::vector<std::uint32_t>>& predecessors);
  Region explore(std::uint32_t branch);
  /// Adds all that a way reaches before the join, with the functions that it calls.
  void addWay(Region& region, std::uint32_t way, std::uint32_t branch, std::vector<bool>& seen);
  void traceStorePointers(Region& region);
  void add(Region& region, std::uint32_t at, bool isInCallee) const;

  const Listing& listing_;
  std::span<const Instruction> code_;
  const Constants& constants_;
  /// Where global memory is written matters only if some buffer has data.
  bool tracesStores_;
  /// Accesses to global memory count among a region's.
  bool findsFootprints_;
  /// For each instruction, the successors from which the end can be reached, and how far away it is.
  std::vector<std::vector<std::uint32_t>> successors_;
  std::vector<std::uint32_t> distance_;
  std::vector<std::uint32_t> postDominator_;
  /// The windows that the kernel makes generic pointers into.
  Causes windows_ = 0;
  std::map<std::uint32_t, Region> regions_;
  std::int64_t effort_ = 0;
};

/// Whether every function that the code calls, and does not hold, is one of the runtime's that leave shared memory
/// alone.
bool callsOnlyTheRuntime(const Listing& listing, const Instruction& call);

}  // namespace bankscope::sass
