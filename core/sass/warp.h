#pragma once

#include <array>
#include <vector>

#include "sass/convergence.h"
#include "sass/local_memory.h"
#include "sass/operand.h"
#include "sass/values.h"

namespace bankscope::sass {

/// All that the threads of one warp hold for themselves.
struct Warp {
  Warp(int place, LaneMask lanes) : number(place), convergence(lanes) {
    registers[zeroRegister] = Words::all(0);
    predicates[truePredicate] = Truths::where(allLanes);
  }

  int number;
  std::vector<Words> registers = std::vector<Words>(registerCount);
  std::array<Truths, predicateCount> predicates{};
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
