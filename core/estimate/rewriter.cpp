#include "estimate/rewriter.h"

#include <algorithm>
#include <array>

#include "estimate/instruction.h"

namespace bankscope::estimate {
namespace {

SiteWidth siteWidthOf(const Instruction& instruction) { return {instruction.site, instruction.memory.bytes}; }

}  // namespace

void Rewriter::remove(Instruction& instruction, Transform why) {
  instruction.removed = true;
  log_.note(instruction.site, why);
}

Instruction Rewriter::narrowed(const Instruction& load, int first, int bytes) {
  Instruction part = load;
  part.pattern = *reshaped(load.pattern, first, bytes);
  part.memory.offset += first;
  part.memory.bytes = bytes;
  log_.note(load.site, Transform::Narrowed);
  return part;
}

void Rewriter::merge(std::span<Instruction* const> members, const MemoryRange& piece) {
  // The site that comes first in the source owns the result. In the trace, arrays lie further apart than ptxas puts
  // them, so the merged addresses are found by rounding the owner's down and not from the piece's offset.
  const Instruction& owner = **std::ranges::min_element(members, {}, &Instruction::site);
  const int within = static_cast<int>(patternOf(owner).address[lowestLane(owner.active)] % piece.bytes);
  const std::optional<PatternId> pattern = reshaped(owner.pattern, -within, piece.bytes);
  if (!pattern) return;

  std::array<SiteWidth, widestAccess> sites{};
  std::ranges::transform(members, sites.begin(), [](const Instruction* member) { return siteWidthOf(*member); });
  log_.noteMerge(std::span(sites).first(members.size()), {owner.site, piece.bytes});

  // A merged load takes the place of the first member, and a merged store that of the last.
  Instruction& kept = owner.writes ? *members.back() : *members.front();
  for (Instruction* member : members) member->removed = member != &kept;
  kept.request = owner.request;
  kept.site = owner.site;
  kept.pattern = *pattern;
  kept.memory = piece;
}

void Rewriter::joinArms(Instruction& kept, Instruction& other) {
  Request request = patternOf(kept);
  for (const int lane : LanesOf(other.active)) request.place(lane, patternOf(other).address[lane]);
  kept.pattern = intern(request);
  kept.active = request.active;
  log_.note(kept.site, Transform::ArmsJoined);
  log_.noteTakeover(siteWidthOf(kept), siteWidthOf(other));
  remove(other, Transform::ArmsJoined);
}

void Rewriter::combineLanes(Instruction& instruction) {
  const int lane = lowestLane(instruction.active);
  Request request{.op = instruction.op, .bytes = instruction.memory.bytes};
  request.place(lane, patternOf(instruction).address[lane]);
  instruction.pattern = intern(request);
  instruction.active = request.active;
  log_.note(instruction.site, Transform::Combined);
}

Instruction Rewriter::regrouped(std::span<Instruction* const> rounds,
                                const std::function<std::optional<int>(int lane)>& roundOf) {
  Instruction made = *rounds.front();
  Request request{.op = made.op, .bytes = made.memory.bytes};
  for (const int lane : LanesOf(rounds.front()->active)) {
    const std::optional<int> round = roundOf(lane);
    if (round && request.active == 0) made = *rounds[*round];
    if (round) request.place(lane, patternOf(*rounds[*round]).address[lane]);
  }
  made.active = request.active;
  made.removed = request.active == 0;
  if (!made.removed) made.pattern = intern(request);
  log_.note(made.site, Transform::Regrouped);
  return made;
}

std::optional<PatternId> Rewriter::reshaped(PatternId pattern, int shift, int bytes) {
  const std::uint64_t key = std::uint64_t{pattern} << 32 | static_cast<std::uint8_t>(shift) << 8 | bytes;
  const auto [known, isNew] = reshapes_.try_emplace(key);
  if (isNew) {
    Request request = patterns_[pattern];
    request.bytes = bytes;
    for (const int lane : LanesOf(request.active)) request.address[lane] += shift;
    if (!whyInvalid(request, arch_)) known->second = intern(request);
  }
  return known->second;
}

PatternId Rewriter::intern(const Request& request) {
  const auto [known, isNew] = made_.try_emplace(request, static_cast<PatternId>(patterns_.size()));
  if (isNew) patterns_.push_back(request);
  return known->second;
}

}  // namespace bankscope::estimate
