#pragma once

#include <span>
#include <vector>

#include "analysis/compiled/rewriter.h"
#include "analysis/compiled/stretch_tree.h"

namespace bankscope::compiled {

/// Removes loads whose value is already in a register, and stores that are overwritten before anything may read them.
class RedundancyRemover {
 public:
  RedundancyRemover(const StretchTree& tree, Rewriter& rewriter) : tree_(tree), rewriter_(rewriter) {}

  /// One warp's accesses, with no barrier among them.
  void run(std::span<Access> accesses);

 private:
  /// What an earlier access left in a register.
  struct Value {
    Place place;
    Access* source = nullptr;
    /// A store that nothing may have read from memory yet.
    bool unread = false;
  };

  void load(Access& access);
  void store(Access& access);
  /// Memory there may be read, so the stores to it must stay.
  void observe(const Place& place);
  /// Memory there may change, so the registers that hold it are stale.
  void forget(const Place& place);
  void remember(Access& access);
  bool overwrites(const Access& later, const Value& value) const;

  const StretchTree& tree_;
  Rewriter& rewriter_;
  std::vector<Value> values_;
  /// False only if no value is unread, which saves `observe` its search.
  bool anyUnread_ = false;
};

}  // namespace bankscope::compiled
