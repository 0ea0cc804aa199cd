#include "script/record/lockstep_log.h"

namespace bankscope::script {

std::optional<PlaceId> LockstepLog::addPlace(std::uint32_t token, int depth) {
  const Token& before = stream_.tokens[token - 1];
  const SourceRange range = stream_.rangeOf(before);
  const bool isInMacro = before.expansion != 0 && stream_.rangeOf(stream_.tokens[token]) == range;
  if (isInMacro || range.file >= builtinFile || !(before.is(";") || before.is("{") || before.is("}")))
    return std::nullopt;
  lockstep_.places.push_back({.location = Location::of({range.file, range.end, range.end}), .depth = depth});
  return static_cast<PlaceId>(lockstep_.places.size() - 1);
}

MomentId LockstepLog::addMoment(std::optional<PlaceId> place) {
  lockstep_.moments.push_back({OptionalId(place), threads_.premise});
  return static_cast<MomentId>(lockstep_.moments.size() - 1);
}

void LockstepLog::pass(std::uint32_t token, int depth) {
  const ThreadMask& active = threads_.active;
  if (active.none()) return;
  const auto [entry, isNew] = visits_.try_emplace(token);
  Visits& visits = entry->second;
  if (isNew) visits.place = addPlace(token, depth);
  if (visits.place && (active != threads_.all() || threads_.doubted.any())) {
    BarrierPlace& place = lockstep_.places[*visits.place];
    const ThreadMask absent = (threads_.all() - threads_.exited - active) | threads_.doubted;
    place.holdsBlock &= absent.none();
    for (const int warp : active.warps()) place.holdsWarps &= absent[warp] == 0;
  }
  // A second visit with no access since the first would separate nothing more.
  if (latestStamp_ && visits.latest <= *latestStamp_) visits.latest = addMoment(visits.place);
}

void LockstepLog::assume(bool isRound) {
  lockstep_.premises.push_back({threads_.premise, isRound});
  threads_.premise = OptionalId(static_cast<PremiseId>(lockstep_.premises.size() - 1));
}

MomentId LockstepLog::stamp() {
  if (lockstep_.moments.back().premise != threads_.premise) addMoment(std::nullopt);
  latestStamp_ = static_cast<MomentId>(lockstep_.moments.size() - 1);
  return *latestStamp_;
}

}  // namespace bankscope::script
