#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/request.h"
#include "sass/values.h"
#include "trace/atomics.h"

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

  explicit SharedMemory(bool trustsAtomicResults) : order_(trustsAtomicResults) {}

  Words load(const Request& request, int word, int warp) const;
  /// Returns the lanes that write what was there already, as far as can be told.
  LaneMask store(const Request& request, int word, const Words& value, Accessor accessor);
  /// Applies an atomic on one word, and returns what it replaces. `updateOf` gives a lane's operation, or none if that
  /// is unknown for `why`.
  Words update(const Request& request, const std::function<std::optional<AtomicUpdate>(int)>& updateOf, Causes why,
               int warp, bool isResultUsed);
  bool isOrderMisjudged() const { return order_.isMisjudged(); }

  /// Something may have written anywhere.
  void forget(Causes why);
  /// From now on, something may write anywhere at any time.
  void distrust(Causes why) {
    distrust_ |= why;
    order_.announceAnywhere();
  }
  void passBarrier() {
    ++interval_;
    order_.passBarrier();
  }

 private:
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
    /// In each byte, 1 more than the warp that wrote it in that interval. It is 0 for none, and 0xff for several.
    std::uint32_t writers = 0;
  };

  /// Whether another warp has written any of these bits since the last barrier.
  bool isRacing(const Cell& cell, std::uint32_t bits, int warp) const;
  void markWriter(Cell& cell, std::uint32_t bits, int warp) const;

  Cell& cellAt(Address address);
  /// Does what `store` does for whole words of which none is known. Nearly all of a real kernel's stores are such.
  LaneMask storeUnknown(const Request& request, int word, Causes why, Accessor accessor);

  AtomicOrder order_;
  std::vector<Cell> cells_;
  std::uint32_t interval_ = 1;
  std::uint32_t generation_ = 0;
  Causes forgotten_ = 0;
  Causes distrust_ = 0;
};

}  // namespace bankscope::sass
