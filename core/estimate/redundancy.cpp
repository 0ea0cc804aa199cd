#include "estimate/redundancy.h"

#include <algorithm>
#include <ranges>

#include "model/pausing.h"

namespace bankscope::estimate {
namespace {

/// A thread has 255 registers, so no compiler keeps many more values than this.
constexpr std::size_t mostValues = 512;

bool includes(LaneMask all, LaneMask some) { return (some & ~all) == 0; }

}  // namespace

std::size_t RedundancyRemover::slotOf(const MemoryRange& memory, int byte) {
  return (memory.base + (static_cast<std::uint64_t>(memory.offset + byte) >> 2)) * 0x9E3779B97F4A7C15 >>
         (64 - slotBits);
}

void RedundancyRemover::run(std::span<Instruction> instructions) {
  values_.clear();
  remembered_.reset();
  anyUnread_ = false;
  for (Instruction& instruction : instructions) {
    mayPauseInTightLoop();
    if (instruction.removed) continue;
    if (!instruction.plain || instruction.changesUnseen) {
      observe(instruction.memory);
      if (instruction.writes) forget(instruction.memory);
    } else if (instruction.op == Op::Load) {
      load(instruction);
    } else {
      store(instruction);
    }
  }
}

void RedundancyRemover::load(Instruction& instruction) {
  const std::span<const Value> candidates = remembered_[slotOf(instruction.memory, 0)] ? values_ : std::span<Value>();
  for (const Value& value : std::views::reverse(candidates)) {
    if (!value.memory.covers(instruction.memory)) continue;
    const Instruction& source = *value.source;
    if (tree_.reaches(source.region, instruction.region) && includes(source.active, instruction.active)) {
      rewriter_.remove(instruction, source.op == Op::Load ? Transform::LoadReused : Transform::StoreForwarded);
      return;
    }
  }
  observe(instruction.memory);
  remember(instruction);
}

void RedundancyRemover::store(Instruction& instruction) {
  for (Value& value : values_) {
    if (!overwrites(instruction, value)) continue;
    Instruction& earlier = *value.source;
    if (includes(instruction.active, earlier.active)) {
      rewriter_.remove(earlier, Transform::DeadStore);
    } else if (earlier.site == instruction.site && earlier.memory == instruction.memory) {
      // Some lanes have left the loop. The compiler stores once after the loop for all lanes, so the earlier, fuller
      // request is kept.
      rewriter_.remove(instruction, Transform::DeadStore);
      return;
    }
  }
  forget(instruction.memory);
  remember(instruction);
}

bool RedundancyRemover::overwrites(const Instruction& later, const Value& value) const {
  if (!value.unread || !later.memory.covers(value.memory)) return false;
  const std::uint32_t earlier = value.source->region;
  const bool loopMayNotRun = tree_.isRound(later.region) && !tree_.isRound(earlier);
  return tree_.armOf(earlier) == tree_.armOf(later.region) && !loopMayNotRun;
}

void RedundancyRemover::observe(const MemoryRange& memory) {
  if (!anyUnread_) return;
  anyUnread_ = false;
  for (Value& value : values_) {
    value.unread = value.unread && !value.memory.mayOverlap(memory);
    anyUnread_ = anyUnread_ || value.unread;
  }
}

void RedundancyRemover::forget(const MemoryRange& memory) {
  std::erase_if(values_, [&](const Value& value) { return value.memory.mayOverlap(memory); });
}

void RedundancyRemover::remember(Instruction& instruction) {
  if (values_.size() == mostValues) values_.erase(values_.begin(), values_.begin() + mostValues / 4);
  values_.push_back({instruction.memory, &instruction, instruction.op == Op::Store});
  for (int byte = 0; byte < instruction.memory.bytes + 3; byte += 4)
    remembered_.set(slotOf(instruction.memory, std::min(byte, instruction.memory.bytes - 1)));
  anyUnread_ = anyUnread_ || instruction.op == Op::Store;
}

}  // namespace bankscope::estimate
