#pragma once

#include <cstdint>
#include <vector>

#include "model/request.h"
#include "sass/values.h"

namespace bankscope::sass {

/// What the block's shared memory holds. A warp knows a value only if it would read the same however the warps were
/// scheduled: it wrote the value itself, or a block barrier has passed since.
///
/// Each access moves one word of every active lane's access, or the whole of a narrower one. The addresses are aligned.
class SharedMemory {
 public:
  /// Says who accesses memory, and with which instruction.
  struct Accessor {
    int warp = 0;
    std::uint32_t pc = 0;
  };

  Words load(const Request& request, int word, int warp) const;
  /// Returns the lanes that write what was there already, as far as can be told.
  LaneMask store(const Request& request, int word, const Words& value, Accessor accessor);
  /// Applies an atomic whose result in memory is the same in any order.
  void accumulate(const Request& request, const Words& value, std::uint32_t (*combine)(std::uint32_t, std::uint32_t));

  /// Something may have written anywhere.
  void forget(Causes why);
  /// From now on, something may write anywhere at any time.
  void distrust(Causes why) { distrust_ |= why; }
  void passBarrier() { ++interval_; }

 private:
  static constexpr std::int8_t severalWarps = -1;

  struct Cell {
    std::uint32_t value = 0;
    /// 0xff in each byte that is known.
    std::uint32_t knownBits = 0;
    Causes causes = cause::unwritten;
    /// These tell of the last write. The intervals count from 1.
    std::uint32_t interval = 0;
    std::uint32_t pc = 0;
    /// A cell from before the last `forget` is unknown, which saves visiting them all.
    std::uint32_t generation = 0;
    std::int8_t warp = 0;
    /// The atomic that made the last write, if one did.
    std::uint32_t (*combine)(std::uint32_t, std::uint32_t) = nullptr;
  };

  Cell& cellAt(Address address);
  /// Does what `store` does for whole words of which none is known. Nearly all of a real kernel's stores are such.
  LaneMask storeUnknown(const Request& request, int word, Causes why, Accessor accessor);

  std::vector<Cell> cells_;
  std::uint32_t interval_ = 1;
  std::uint32_t generation_ = 0;
  Causes forgotten_ = 0;
  Causes distrust_ = 0;
};

}  // namespace bankscope::sass
