#pragma once

#include "script/compiler/compiler_model.h"

namespace bankscope::script {

/// Lets the run go on past a condition whose value is unknown in some threads.
///
/// In `if (data[i] > 0) tile[i] = 0;` the data is unknown, so those threads are assumed to enter the branch. When the
/// branch ends, every variable that they assigned in it becomes unknown. If they accessed shared memory or met a
/// barrier in it, the user is told what was assumed.
struct Assumption {
  /// The threads for which the condition is unknown.
  ThreadMask threads;
  ReasonId reason = 0;
  const Expr* condition = nullptr;
  /// The counts of writes to variables, of uses of sites and of barriers when it began. `end` compares them with the
  /// counts then, to see what happened under the assumption.
  std::uint64_t writes = 0;
  std::uint64_t uses = 0;
  std::uint32_t barriers = 0;
  AssumptionKind kind = AssumptionKind::Reached;
  /// The condition is the same in all threads. What they do under it is then a run that can really happen.
  bool isAlike = false;

  /// Starts an assumption that covers no thread yet.
  static Assumption from(const Machine& machine, AssumptionKind kind);
  /// Starts an assumption about `condition` in these threads.
  static Assumption about(Machine& machine, const ThreadMask& threads, ReasonId reason, const Expr& condition);
  /// Makes what was assigned under it unknown, and reports it if an access or a barrier ran under it.
  void end(Machine& machine) const;
};

/// Where a `break`, `continue` or `return` leads: the end of a loop or switch, of a round, or of a function.
struct Exit {
  /// The threads that have jumped here, and wait for the rest.
  ThreadMask taken;
  /// Covers the threads that may or may not have jumped here. They go on as if they had not.
  Assumption assumption;
  /// Those of them for which that may differ from thread to thread.
  ThreadMask doubted;
  /// How often the whole block was assumed not to jump.
  std::uint64_t guards = 0;

  void assumeNotTaken(const Assumption& more);
};

/// Where each kind of jump leads from the running statement. No pointer is null.
struct Exits {
  Exit* breaking;
  Exit* continuing;
  Exit* returning;

  /// The threads that are still running only because they are assumed not to have jumped.
  ThreadMask assumed() const {
    return breaking->assumption.threads | continuing->assumption.threads | returning->assumption.threads;
  }
  ThreadMask doubted() const { return breaking->doubted | continuing->doubted | returning->doubted; }
  std::uint64_t guards() const { return breaking->guards + continuing->guards + returning->guards; }
};

/// The assumptions that were in force where a branch or a loop began.
class AssumptionMark {
 public:
  AssumptionMark(const Threads& threads, const Exits& exits)
      : assumed_(threads.assumed), doubted_(threads.doubted), premise_(threads.premise), guards_(exits.guards()) {}

  /// Ends all later assumptions, except that the threads have not taken one of `exits`.
  void restore(Machine& machine, const Exits& exits) const;
  /// The same, but the premise in force stays so.
  void restoreThreads(Threads& threads, const Exits& exits) const;

 private:
  ThreadMask assumed_;
  ThreadMask doubted_;
  OptionalId premise_;
  std::uint64_t guards_;
};

/// Call this after a branch on an unknown condition, with the threads active that reached the end of an arm.
///
/// In `if (unknown) break;` a thread takes both arms, so it has both left the loop and stayed in it. This takes back
/// its exit, and lets it go on under an assumption.
void resumeUncertainExits(Machine& machine, const Exits& exits, const Assumption& branch);

/// Splits the active threads at a condition, and brings them together again. Where the condition is unknown, a
/// thread takes both arms.
class Fork {
 public:
  Fork(Machine& machine, const Exits& exits, const Value& condition, const Expr& at, bool hasSecondArm);

  /// Activates the threads that take the true or the false arm, and returns whether there are any. Call it once for
  /// each arm, in either order.
  bool enter(bool truth);
  /// Activates all threads that reached the end of an arm. Set `mayExit` if an arm holds a `break`, `continue` or
  /// `return`, since the code that follows then depends on the condition too.
  void join(bool mayExit = false);

  const ThreadMask& yes() const { return masks_.yes; }
  const ThreadMask& unsure() const { return masks_.unsure; }

 private:
  void leaveArm();

  Machine& m_;
  const Exits& exits_;
  CompiledBranch compiled_;
  bool hasSecondArm_;
  ConditionMasks masks_;
  ThreadMask entered_;
  ThreadMask survivors_;
  std::optional<AssumptionMark> before_;
  OptionalId premiseBefore_;
  Assumption assumption_;
  std::optional<LocalMemory::Checkpoint> checkpoint_;
  int arms_ = 0;
};

}  // namespace bankscope::script
