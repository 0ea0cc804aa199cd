#include "script/eval/control.h"

namespace bankscope::script {

Assumption Assumption::from(const Machine& machine, AssumptionKind kind) {
  return {.writes = machine.memory.locals.clock(),
          .uses = machine.recorder.clock(),
          .barriers = machine.recorder.blockBarriers(),
          .kind = kind};
}

Assumption Assumption::about(Machine& machine, const ThreadMask& threads, ReasonId reason, const Expr& condition) {
  Assumption assumption = from(machine, AssumptionKind::Reached);
  assumption.threads = threads;
  machine.hasAssumedInLoop |= threads.any();
  assumption.reason = machine.threads.assumptionReason = reasonOr(reason, faultReason);
  assumption.condition = &machine.reporter.visible(condition);
  return assumption;
}

void Assumption::end(Machine& machine) const {
  if (threads.none()) return;
  // The rounds of a loop that were not run might have made any variable differ between threads.
  machine.memory.locals.forgetSince(writes, threads, reason, isAlike && kind == AssumptionKind::Reached);
  if (uses != machine.recorder.clock()) {
    machine.reporter.assumed(reason, condition->span, kind);
  } else if (barriers != machine.recorder.blockBarriers()) {
    machine.reporter.assumed(reason, condition->span, AssumptionKind::BarrierReached);
  }
}

void Exit::assumeNotTaken(const Assumption& more) {
  if (assumption.threads.none()) assumption = more;
  assumption.threads |= more.threads;
  if (more.isAlike) {
    ++guards;
  } else {
    doubted |= more.threads;
  }
}

void AssumptionMark::restoreThreads(Threads& threads, const Exits& exits) const {
  threads.assumed = assumed_ | exits.assumed();
  threads.doubted = doubted_ | exits.doubted();
}

void AssumptionMark::restore(Machine& machine, const Exits& exits) const {
  restoreThreads(machine.threads, exits);
  machine.threads.premise = premise_;
  if (exits.guards() != guards_) machine.recorder.lockstep().assume(/*isRound=*/false);
}

void resumeUncertainExits(Machine& machine, const Exits& exits, const Assumption& branch) {
  ThreadMask goingOn = machine.threads.active;
  for (Exit* exit : {exits.continuing, exits.breaking, exits.returning}) {
    Assumption left =
        Assumption::about(machine, exit->taken & branch.threads & goingOn, branch.reason, *branch.condition);
    left.isAlike = branch.isAlike;
    if (left.threads.any()) exit->assumeNotTaken(left);
    exit->taken -= left.threads;
    machine.threads.exited -= left.threads;
    goingOn |= exit->taken;
  }
}

Fork::Fork(Machine& machine, const Exits& exits, const Value& condition, const Expr& at, bool hasSecondArm)
    : m_(machine),
      exits_(exits),
      compiled_(machine.recorder, condition),
      hasSecondArm_(hasSecondArm),
      masks_(machine.alu.masksOf(condition)),
      entered_(machine.threads.active) {
  m_.threads.spend(4 + entered_.warpCount() / 2);
  if (masks_.unsure.none()) return;
  before_.emplace(m_.threads, exits_);
  premiseBefore_ = m_.threads.premise;
  m_.threads.assumed |= masks_.unsure;
  assumption_ = Assumption::about(m_, masks_.unsure, reasonOr(condition.unknown, untrackedReason), at);
  assumption_.isAlike = condition.isAlike() && !m_.isHost();
  if (!assumption_.isAlike) m_.threads.doubted |= masks_.unsure;
}

void Fork::leaveArm() {
  survivors_ |= m_.threads.active;
  compiled_.leaveArm();
  // A thread that takes both arms must start the second with the variables that it had before the first.
  if (checkpoint_) m_.memory.locals.restore(*checkpoint_, masks_.unsure);
  checkpoint_.reset();
}

bool Fork::enter(bool truth) {
  if (arms_++ > 0) {
    leaveArm();
  } else if (hasSecondArm_ && masks_.unsure.any()) {
    checkpoint_ = m_.memory.locals.remember();
  }
  m_.threads.active = truth ? masks_.yes | masks_.unsure : entered_ - masks_.yes;
  compiled_.enterArm();
  if (assumption_.isAlike) {
    m_.threads.premise = premiseBefore_;
    m_.recorder.lockstep().assume(/*isRound=*/false);
  }
  return m_.threads.active.any();
}

void Fork::join(bool mayExit) {
  leaveArm();
  m_.threads.active = survivors_;
  // Whether the code that follows runs depends on the condition too, so it is like one more arm.
  if (mayExit) compiled_.enterArm();
  if (!before_) return;
  assumption_.end(m_);
  if (mayExit) resumeUncertainExits(m_, exits_, assumption_);
  before_->restore(m_, exits_);
}

}  // namespace bankscope::script
