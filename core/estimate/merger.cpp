#include "estimate/merger.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace bankscope::estimate {
namespace {

/// How far back a partner is looked for, in groups, and how many accesses one is moved past.
constexpr std::size_t reach = 256;

/// To ptxas the static arrays are one.
constexpr std::uint32_t staticAllocation = std::numeric_limits<std::uint32_t>::max();

ByteMask bytesIn(const Place& chunk, const Place& place) {
  return byteRun(static_cast<int>(place.offset - chunk.offset), place.bytes);
}

}  // namespace

void Merger::run(std::span<Instruction> accesses, MergeStage stage) {
  accesses_ = accesses;
  stage_ = stage;
  groups_.clear();
  writes_.clear();
  for (std::uint32_t index = 0; index < accesses.size(); ++index) {
    Instruction& access = accesses[index];
    if (access.removed) continue;
    if (stage == MergeStage::Ptxas) resolveConstant(access);
    const int chunkBytes = chunkBytesFor(access);
    if (chunkBytes > access.place.bytes && access.place.offset % access.place.bytes == 0) add(index, chunkBytes);
    if (access.writes) writes_.push_back(index);
  }
  for (const Group& group : groups_) {
    if (group.size < 2) continue;
    forEachPiece(group.wanted, 0, group.chunk.bytes, accesses[group.members[0]].op,
                 [&](int first, int bytes) { mergePiece(group, first, bytes); });
  }
}

/// Once the arrays are laid out, a constant address is a number, and its neighbour may lie in the next array.
void Merger::resolveConstant(Instruction& access) const {
  if (!access.plain || access.place.base != 0) return;
  if (const std::optional<std::int64_t> shift = placementOf(access).packedShift) {
    access.place.allocation = staticAllocation;
    access.place.offset += *shift;
  }
}

/// The alignment that this stage can prove for the access's base; 0 if it does not merge such accesses.
int Merger::chunkBytesFor(const Instruction& access) const {
  if (!access.plain || access.leftOver) return 0;
  const Place& place = access.place;
  const Placement& placement = placementOf(access);
  const bool beforeBlackwell = trace_.launch.arch.capability < Capability{10, 0};
  if (stage_ == MergeStage::Nvvm) {
    if (place.bytes == 2 && placement.halfPrecision && beforeBlackwell) return 0;
    return std::min(place.alignment, placement.declaredAlignment);
  }
  if (place.bytes == 1) return 0;
  const int widest = std::min<int>(4 * place.bytes, widestAccess);
  if (place.base == 0) return widest;
  const bool merges = access.writes || (beforeBlackwell && place.bytes >= 4);
  return merges ? std::min<int>({widest, place.alignment, placement.packedAlignment}) : 0;
}

void Merger::add(std::uint32_t index, int chunkBytes) {
  const Instruction& access = accesses_[index];
  Place chunk = access.place;
  chunk.offset &= -std::int64_t{chunkBytes};
  chunk.bytes = chunkBytes;

  auto recent = groups_ | std::views::reverse | std::views::take(reach);
  const auto found = std::ranges::find_if(
      recent, [&](const Group& group) { return group.chunk == chunk && accesses_[group.members[0]].op == access.op; });
  Group& group = found != recent.end() && canJoin(*found, index) ? *found : groups_.emplace_back(Group{.chunk = chunk});
  group.wanted |= bytesIn(chunk, access.place);
  group.members[group.size++] = index;
}

bool Merger::canJoin(const Group& group, std::uint32_t index) const {
  const Instruction& access = accesses_[index];
  const Instruction& first = accesses_[group.members[0]];
  if (access.region != first.region || access.active != first.active) return false;
  if (stage_ == MergeStage::Ptxas && access.jumps != first.jumps) return false;
  if ((group.wanted & bytesIn(group.chunk, access.place)) != 0) return false;
  return access.op == Op::Load ? canHoist(index, group.members[0]) : canSink(group, index);
}

bool Merger::canHoist(std::uint32_t load, std::uint32_t to) const {
  const std::span<const std::uint32_t> passed(std::ranges::upper_bound(writes_, to), writes_.end());
  if (stage_ == MergeStage::Ptxas || passed.size() > reach) return passed.empty();
  return std::ranges::none_of(
      passed, [&](std::uint32_t write) { return accesses_[write].place.mayOverlap(accesses_[load].place); });
}

bool Merger::canSink(const Group& stores, std::uint32_t to) const {
  const std::uint32_t from = stores.members[stores.size - 1] + 1;
  if (to - from > reach) return false;
  return std::ranges::all_of(accesses_.subspan(from, to - from), [&](const Instruction& passed) {
    if (passed.removed) return true;
    if (stage_ == MergeStage::Ptxas) return false;
    return std::ranges::none_of(std::span(stores.members).first(stores.size),
                                [&](std::uint32_t store) { return accesses_[store].place.mayOverlap(passed.place); });
  });
}

void Merger::mergePiece(const Group& group, int first, int bytes) {
  std::array<Instruction*, widestAccess> members{};
  std::size_t count = 0;
  for (const std::uint32_t index : std::span(group.members).first(group.size)) {
    Instruction& member = accesses_[index];
    if (!member.removed && (bytesIn(group.chunk, member.place) & byteRun(first, bytes)) != 0)
      members[count++] = &member;
  }
  Place piece = group.chunk;
  piece.offset += first;
  piece.bytes = bytes;
  if (count > 1) rewriter_.merge(std::span(members).first(count), piece);
}

}  // namespace bankscope::estimate
