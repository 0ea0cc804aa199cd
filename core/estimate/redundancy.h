#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "estimate/region_tree.h"
#include "estimate/rewriter.h"

namespace bankscope::estimate {

/// Removes loads whose value is already in a register, and stores that are overwritten before anything may read them.
class RedundancyRemover {
 public:
  RedundancyRemover(const RegionTree& tree, Rewriter& rewriter) : tree_(tree), rewriter_(rewriter) {}

  /// The instructions must be one warp's, with no barrier among them.
  void run(std::span<Instruction> instructions);

 private:
  /// What an earlier access left in a register.
  struct Value {
    MemoryRange memory;
    Instruction* source = nullptr;
    /// It comes from a store, and nothing can have read that memory since.
    bool unread = false;
  };

  static constexpr int slotBits = 11;

  static std::size_t slotOf(const MemoryRange& memory, int byte);
  void load(Instruction& instruction);
  void store(Instruction& instruction);
  /// Notes that this memory may be read, so the earlier stores to it must stay.
  void observe(const MemoryRange& memory);
  /// Notes that this memory may change, so the registers that hold its value are stale.
  void forget(const MemoryRange& memory);
  void remember(Instruction& instruction);
  bool overwrites(const Instruction& later, const Value& value) const;

  const RegionTree& tree_;
  Rewriter& rewriter_;
  std::vector<Value> values_;
  /// A filter with a bit for each word that some value has held. Most loads are of new words, and need no search.
  std::bitset<1 << slotBits> remembered_;
  /// When this is false no value is unread, and `observe` can skip its search.
  bool anyUnread_ = false;
};

}  // namespace bankscope::estimate
