#pragma once

#include <unordered_map>

#include "script/preprocess/token_stream.h"
#include "script/values/threads.h"
#include "trace/lockstep.h"

namespace bankscope::script {

/// Keeps the order in which the block passed the places between statements, and the premises that it ran on. The search
/// for races needs both: the first to say where a barrier belongs, and the second to tell which accesses can meet.
class LockstepLog {
 public:
  LockstepLog(Threads& threads, const TokenStream& stream) : threads_(threads), stream_(stream) {}

  /// The active threads have come to the place before this token, at the start of a block or the end of a statement.
  void pass(std::uint32_t token, int depth);
  /// Makes a premise within the one in force, and puts it in force.
  void assume(bool isRound);
  /// The present moment, for a request or a wait.
  MomentId stamp();

  Lockstep finish() && { return std::move(lockstep_); }

 private:
  struct Visits {
    /// There is no place where nothing can be typed, as inside a macro.
    std::optional<PlaceId> place;
    MomentId latest = 0;
  };

  std::optional<PlaceId> addPlace(std::uint32_t token, int depth);
  MomentId addMoment(std::optional<PlaceId> place);

  Threads& threads_;
  const TokenStream& stream_;
  Lockstep lockstep_;
  /// The key is the token after the place.
  std::unordered_map<std::uint32_t, Visits> visits_;
  std::optional<MomentId> latestStamp_;
};

}  // namespace bankscope::script
