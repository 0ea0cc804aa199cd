#include "estimate/redundancy.h"

#include <algorithm>
#include <ranges>

namespace bankscope::estimate {
namespace {

/// A thread has 255 registers, so no compiler keeps many more values than this.
constexpr std::size_t mostValues = 512;

bool includes(LaneMask all, LaneMask some) { return (some & ~all) == 0; }

}  // namespace

void RedundancyRemover::run(std::span<Instruction> accesses) {
  values_.clear();
  anyUnread_ = false;
  for (Instruction& access : accesses) {
    if (access.removed) continue;
    if (!access.plain || access.changesUnseen) {
      observe(access.place);
      if (access.writes) forget(access.place);
    } else if (access.op == Op::Load) {
      load(access);
    } else {
      store(access);
    }
  }
}

void RedundancyRemover::load(Instruction& access) {
  for (const Value& value : std::views::reverse(values_)) {
    if (!value.place.covers(access.place)) continue;
    const Instruction& source = *value.source;
    if (tree_.reaches(source.region, access.region) && includes(source.active, access.active)) {
      rewriter_.remove(access, source.op == Op::Load ? Effect::Repeated : Effect::Forwarded);
      return;
    }
  }
  observe(access.place);
  remember(access);
}

void RedundancyRemover::store(Instruction& access) {
  for (Value& value : values_) {
    if (!overwrites(access, value)) continue;
    Instruction& earlier = *value.source;
    if (includes(access.active, earlier.active)) {
      rewriter_.remove(earlier, Effect::Overwritten);
    } else if (earlier.site == access.site && earlier.place == access.place) {
      // Lanes have left the loop, and the one store after it is theirs too.
      rewriter_.remove(access, Effect::Overwritten);
      return;
    }
  }
  forget(access.place);
  remember(access);
}

bool RedundancyRemover::overwrites(const Instruction& later, const Value& value) const {
  if (!value.unread || !later.place.covers(value.place)) return false;
  const std::uint32_t earlier = value.source->region;
  const bool loopMayNotRun = tree_.isRound(later.region) && !tree_.isRound(earlier);
  return tree_.armOf(earlier) == tree_.armOf(later.region) && !loopMayNotRun;
}

void RedundancyRemover::observe(const Place& place) {
  if (!anyUnread_) return;
  anyUnread_ = false;
  for (Value& value : values_) {
    value.unread = value.unread && !value.place.mayOverlap(place);
    anyUnread_ = anyUnread_ || value.unread;
  }
}

void RedundancyRemover::forget(const Place& place) {
  std::erase_if(values_, [&](const Value& value) { return value.place.mayOverlap(place); });
}

void RedundancyRemover::remember(Instruction& access) {
  if (values_.size() == mostValues) values_.erase(values_.begin(), values_.begin() + mostValues / 4);
  values_.push_back({access.place, &access, access.op == Op::Store});
  anyUnread_ = anyUnread_ || access.op == Op::Store;
}

}  // namespace bankscope::estimate
