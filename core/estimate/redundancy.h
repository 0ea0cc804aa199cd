#pragma once

#include <span>
#include <vector>

#include "estimate/region_tree.h"
#include "estimate/rewriter.h"

namespace bankscope::estimate {

/// Removes loads whose value is already in a register, and stores that are overwritten before anything may read them.
class RedundancyRemover {
 public:
  RedundancyRemover(const RegionTree& tree, Rewriter& rewriter) : tree_(tree), rewriter_(rewriter) {}

  /// One warp's accesses, with no barrier among them.
  void run(std::span<Instruction> instructions);

 private:
  /// What an earlier access left in a register.
  struct Value {
    MemoryRange memory;
    Instruction* source = nullptr;
    /// A store that nothing may have read from memory yet.
    bool unread = false;
  };

  void load(Instruction& instruction);
  void store(Instruction& instruction);
  /// Memory there may be read, so the stores to it must stay.
  void observe(const MemoryRange& memory);
  /// Memory there may change, so the registers that hold it are stale.
  void forget(const MemoryRange& memory);
  void remember(Instruction& instruction);
  bool overwrites(const Instruction& later, const Value& value) const;

  const RegionTree& tree_;
  Rewriter& rewriter_;
  std::vector<Value> values_;
  /// False only if no value is unread, which saves `observe` its search.
  bool anyUnread_ = false;
};

}  // namespace bankscope::estimate
