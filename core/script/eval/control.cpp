#include "script/eval/control.h"

namespace bankscope::script {

Doubt Doubt::from(const Machine& machine, Assumption assumption) {
  return {.writes = machine.memory.locals.clock(),
          .uses = machine.recorder.clock(),
          .barriers = machine.recorder.blockBarriers(),
          .assumption = assumption};
}

Doubt Doubt::about(Machine& machine, const ThreadMask& threads, ReasonId reason, const Expr& condition) {
  Doubt doubt = from(machine, Assumption::Reached);
  doubt.threads = threads;
  doubt.reason = machine.threads.assumption = reasonOr(reason, faultReason);
  doubt.condition = &machine.reporter.visible(condition);
  return doubt;
}

void Doubt::end(Machine& machine) const {
  if (threads.none()) return;
  machine.memory.locals.forgetSince(writes, threads, reason);
  if (uses != machine.recorder.clock()) {
    machine.reporter.assumed(reason, condition->span, assumption);
  } else if (barriers != machine.recorder.blockBarriers()) {
    machine.reporter.assumed(reason, condition->span, Assumption::BarrierReached);
  }
}

void Exit::addDoubt(const Doubt& more) {
  if (doubt.threads.none()) doubt = more;
  doubt.threads |= more.threads;
}

void reviveDoubted(Machine& machine, const Exits& exits, const Doubt& branch) {
  ThreadMask goingOn = machine.threads.active;
  for (Exit* exit : {exits.continuing, exits.breaking, exits.returning}) {
    const Doubt left = Doubt::about(machine, exit->taken & branch.threads & goingOn, branch.reason, *branch.condition);
    if (left.threads.any()) exit->addDoubt(left);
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
      truth_(machine.alu.truthOf(condition)),
      entered_(machine.threads.active) {
  m_.threads.spend(4 + entered_.warpCount() / 2);
  if (truth_.unsure.none()) return;
  assumedBefore_ = m_.threads.assumed;
  m_.threads.assumed |= truth_.unsure;
  doubt_ = Doubt::about(m_, truth_.unsure, reasonOr(condition.unknown, untrackedReason), at);
}

void Fork::leaveArm() {
  survivors_ |= m_.threads.active;
  compiled_.leaveArm();
  // The second arm starts from what held before the first.
  if (checkpoint_) m_.memory.locals.restore(*checkpoint_, truth_.unsure);
  checkpoint_.reset();
}

bool Fork::enter(bool truth) {
  if (arms_++ > 0) {
    leaveArm();
  } else if (hasSecondArm_ && truth_.unsure.any()) {
    checkpoint_ = m_.memory.locals.remember();
  }
  m_.threads.active = truth ? truth_.yes | truth_.unsure : entered_ - truth_.yes;
  compiled_.enterArm();
  return m_.threads.active.any();
}

void Fork::join(bool mayExit) {
  leaveArm();
  m_.threads.active = survivors_;
  // Whether the code that follows runs depends on the condition too, so it is like one more arm.
  if (mayExit) compiled_.enterArm();
  if (truth_.unsure.none()) return;
  doubt_.end(m_);
  if (mayExit) reviveDoubted(m_, exits_, doubt_);
  m_.threads.assumed = assumedBefore_ | exits_.doubted();
}

}  // namespace bankscope::script
