#pragma once

#include "script/compiler/compiler_model.h"

namespace bankscope::script {

/// An assumption about a condition that is unknown in some threads.
struct Assumption {
  ThreadMask threads;
  ReasonId reason = 0;
  const Expr* condition = nullptr;
  /// The clocks of local memory and of the recorder when it began, and the barriers before it.
  std::uint64_t writes = 0;
  std::uint64_t uses = 0;
  std::uint32_t barriers = 0;
  AssumptionKind kind = AssumptionKind::Reached;

  /// Begins now, in no thread yet.
  static Assumption from(const Machine& machine, AssumptionKind kind);
  /// Begins now.
  static Assumption about(Machine& machine, const ThreadMask& threads, ReasonId reason, const Expr& condition);
  /// What was assigned under it becomes unknown, and if sites or barriers ran under it the user is told.
  void end(Machine& machine) const;
};

/// One way out: the end of a loop or switch, of a round, or of a function.
struct Exit {
  /// Those that have left by it, and wait there.
  ThreadMask taken;
  /// For those that may have, and go on as if they had not.
  Assumption assumption;

  void assumeNotTaken(const Assumption& more);
};

/// The innermost ways out. None is null.
struct Exits {
  Exit* breaking;
  Exit* continuing;
  Exit* returning;

  ThreadMask assumed() const {
    return breaking->assumption.threads | continuing->assumption.threads | returning->assumption.threads;
  }
};

/// Threads that left by only some arms of an unknown condition go on as if they had not. The active ones are those
/// that came to the end of an arm.
void resumeUncertainExits(Machine& machine, const Exits& exits, const Assumption& branch);

/// Splits the active threads at a condition, and brings them together again. Where the condition is unknown, a
/// thread takes both arms.
class Fork {
 public:
  Fork(Machine& machine, const Exits& exits, const Value& condition, const Expr& at, bool hasSecondArm);

  /// Makes that arm's threads the active ones, and says whether there are any. Call it for both arms, in either order.
  bool enter(bool truth);
  /// With `mayExit`, what follows stands under the condition too.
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
  ThreadMask assumedBefore_;
  Assumption assumption_;
  std::optional<LocalMemory::Checkpoint> checkpoint_;
  int arms_ = 0;
};

}  // namespace bankscope::script
