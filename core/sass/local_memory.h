#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sass/values.h"

namespace bankscope::sass {

/// The stacks of one warp's threads. Each access moves 1, 2 or 4 bytes, in the low end of a word.
class LocalMemory {
 public:
  /// Where the stack pointer starts. The stack grows down from here.
  static constexpr std::uint32_t top = 0xfffc00;

  Words load(const Words& address, int bytes, LaneMask lanes) const;
  void store(const Words& address, int bytes, LaneMask lanes, const Words& value);
  /// These lanes may have written anywhere.
  void forget(LaneMask lanes, Causes why);

 private:
  /// One word of every lane's stack.
  struct Slot {
    std::array<std::uint32_t, warpLanes> of{};
    /// For each byte, the lanes that know it.
    std::array<LaneMask, 4> known{};
    Causes causes = 0;
  };

  /// They are numbered from the top.
  std::vector<Slot> slots_;
};

}  // namespace bankscope::sass
