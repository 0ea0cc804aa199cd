#pragma once

#include <array>
#include <vector>

#include "sass/convergence.h"
#include "sass/local_memory.h"
#include "sass/operand.h"
#include "sass/values.h"

namespace bankscope::sass {

/// What a register holds if a predicate that is not known is on. The compiler turns a short `if` into instructions with
/// one guard, and each of them can rely on what the earlier ones wrote.
struct GuardedValue {
  RegisterId id = 0;
  RegisterId predicate = 0;
  bool inverted = false;
  Words value;
};

/// All that the threads of one warp hold for themselves.
struct Warp {
  Warp(int place, LaneMask lanes) : number(place), convergence(lanes) {
    registers[zeroRegister] = Words::all(0);
    predicates[truePredicate] = Truths::where(allLanes);
  }

  /// Drops the guarded values that a write to this register or predicate outdates.
  void dropGuarded(OperandKind kind, RegisterId id) {
    std::erase_if(guarded, [&](const GuardedValue& each) {
      return (kind == OperandKind::Register ? each.id : each.predicate) == id;
    });
  }

  int number;
  std::vector<Words> registers = std::vector<Words>(registerCount);
  /// For each register, the lanes whose value rests on the premises that it is marked with.
  std::array<LaneMask, registerCount + 4> onPremises{};
  std::array<Truths, predicateCount> predicates{};
  std::array<LaneMask, predicateCount> predicatesOnPremises{};
  std::vector<GuardedValue> guarded;
  LocalMemory local;
  Convergence convergence;
  /// For each lane, the instructions that its calls return to.
  std::array<std::vector<std::uint32_t>, warpLanes> returns;
  /// The lanes that are where they are only by an assumption about a branch.
  LaneMask assumed = 0;
  /// What the last `BAR.RED` worked out over the block.
  Words reduction;
};

}  // namespace bankscope::sass
