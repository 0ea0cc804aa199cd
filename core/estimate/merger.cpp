#include "estimate/merger.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace bankscope::estimate {
namespace {

/// Limits both how many groups are searched for a partner, and how many instructions one may be moved past.
constexpr std::size_t searchWindow = 256;

/// ptxas treats all static arrays as one allocation.
constexpr std::uint32_t staticAllocation = std::numeric_limits<std::uint32_t>::max();

ByteMask bytesIn(const MemoryRange& chunk, const MemoryRange& memory) {
  return byteRun(static_cast<int>(memory.offset - chunk.offset), memory.bytes);
}

}  // namespace

void Merger::run(std::span<Instruction> instructions, MergeStage stage) {
  instructions_ = instructions;
  stage_ = stage;
  groups_.clear();
  writes_.clear();
  for (std::uint32_t index = 0; index < instructions.size(); ++index) {
    Instruction& instruction = instructions[index];
    if (instruction.removed) continue;
    if (stage == MergeStage::Ptxas) resolveConstant(instruction);
    const int chunkBytes = chunkBytesFor(instruction);
    if (chunkBytes > instruction.memory.bytes && instruction.memory.offset % instruction.memory.bytes == 0)
      add(index, chunkBytes);
    if (instruction.writes) writes_.push_back(index);
  }
  for (const Group& group : groups_) {
    if (group.size < 2) continue;
    forEachPiece(group.wanted, 0, group.chunk.bytes, instructions[group.members[0]].op,
                 [&](int first, int bytes) { mergePiece(group, first, bytes); });
  }
}

/// Once the arrays are laid out, a constant address is a number, and its neighbour may lie in the next array.
void Merger::resolveConstant(Instruction& instruction) const {
  if (!instruction.plain || instruction.memory.base != 0) return;
  if (const std::optional<std::int64_t> shift = placementOf(instruction).packedShift) {
    instruction.memory.allocation = staticAllocation;
    instruction.memory.offset += *shift;
  }
}

/// Returns the alignment that this stage can prove for the instruction's base, or 0 if the stage does not merge such
/// instructions.
int Merger::chunkBytesFor(const Instruction& instruction) const {
  if (!instruction.plain || instruction.inRemainder) return 0;
  const MemoryRange& memory = instruction.memory;
  const ArrayPlacement& placement = placementOf(instruction);
  const bool beforeBlackwell = trace_.launch.arch.capability < Capability{10, 0};
  if (stage_ == MergeStage::Nvvm) {
    if (memory.bytes == 2 && placement.halfPrecision && beforeBlackwell) return 0;
    return std::min(memory.alignment, placement.declaredAlignment);
  }
  if (memory.bytes == 1) return 0;
  const int widest = std::min<int>(4 * memory.bytes, widestAccess);
  if (memory.base == 0) return widest;
  const bool merges = instruction.writes || (beforeBlackwell && memory.bytes >= 4);
  return merges ? std::min<int>({widest, memory.alignment, placement.packedAlignment}) : 0;
}

void Merger::add(std::uint32_t index, int chunkBytes) {
  const Instruction& instruction = instructions_[index];
  MemoryRange chunk = instruction.memory;
  chunk.offset &= -std::int64_t{chunkBytes};
  chunk.bytes = chunkBytes;

  auto recent = groups_ | std::views::reverse | std::views::take(searchWindow);
  const auto found = std::ranges::find_if(recent, [&](const Group& group) {
    return group.chunk == chunk && instructions_[group.members[0]].op == instruction.op;
  });
  Group& group = found != recent.end() && canJoin(*found, index) ? *found : groups_.emplace_back(Group{.chunk = chunk});
  group.wanted |= bytesIn(chunk, instruction.memory);
  group.members[group.size++] = index;
}

bool Merger::canJoin(const Group& group, std::uint32_t index) const {
  const Instruction& instruction = instructions_[index];
  const Instruction& first = instructions_[group.members[0]];
  if (instruction.region != first.region || instruction.active != first.active) return false;
  if (stage_ == MergeStage::Ptxas && instruction.jumps != first.jumps) return false;
  if ((group.wanted & bytesIn(group.chunk, instruction.memory)) != 0) return false;
  return instruction.op == Op::Load ? canHoist(index, group.members[0]) : canSink(group, index);
}

bool Merger::canHoist(std::uint32_t load, std::uint32_t to) const {
  const std::span<const std::uint32_t> passed(std::ranges::upper_bound(writes_, to), writes_.end());
  if (stage_ == MergeStage::Ptxas || passed.size() > searchWindow) return passed.empty();
  return std::ranges::none_of(
      passed, [&](std::uint32_t write) { return instructions_[write].memory.mayOverlap(instructions_[load].memory); });
}

bool Merger::canSink(const Group& stores, std::uint32_t to) const {
  const std::uint32_t from = stores.members[stores.size - 1] + 1;
  if (to - from > searchWindow) return false;
  return std::ranges::all_of(instructions_.subspan(from, to - from), [&](const Instruction& passed) {
    if (passed.removed) return true;
    if (stage_ == MergeStage::Ptxas) return false;
    return std::ranges::none_of(std::span(stores.members).first(stores.size), [&](std::uint32_t store) {
      return instructions_[store].memory.mayOverlap(passed.memory);
    });
  });
}

void Merger::mergePiece(const Group& group, int first, int bytes) {
  std::array<Instruction*, widestAccess> members{};
  std::size_t count = 0;
  for (const std::uint32_t index : std::span(group.members).first(group.size)) {
    Instruction& member = instructions_[index];
    if (!member.removed && (bytesIn(group.chunk, member.memory) & byteRun(first, bytes)) != 0)
      members[count++] = &member;
  }
  MemoryRange piece = group.chunk;
  piece.offset += first;
  piece.bytes = bytes;
  if (count > 1) rewriter_.merge(std::span(members).first(count), piece);
}

}  // namespace bankscope::estimate
