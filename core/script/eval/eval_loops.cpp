#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// The variable that a loop's rounds are told by.
const Symbol* counterOf(const Stmt& loop, const Program& program) {
  if (loop.init != nullptr && !loop.init->variables.empty()) return loop.init->variables.front()->symbol;
  const Expr* tested = loop.expr != nullptr && loop.expr->left != nullptr ? loop.expr->left : loop.expr;
  for (std::uint32_t index = loop.firstAssignment; index < loop.endAssignment; ++index) {
    const Symbol* changed = program.assignments[index].variable;
    if (loop.increment != nullptr || (tested != nullptr && tested->symbol == changed)) return changed;
  }
  return nullptr;
}

}  // namespace

struct Evaluator::LoopRun {
  const Stmt& stmt;
  const Symbol* counter = nullptr;
  bool nested = false;
  /// From the loop's start.
  Assumption start;
  ThreadMask assumedBefore;
  Exit breaking;
  /// Those whose bound is unknown, and that leave after this round.
  ThreadMask leaving;
  std::uint64_t round = 0;
  CompiledLoop compiled;
};

void Evaluator::loop(const Stmt& stmt) {
  Threads& threads = m_.threads;
  LoopRun run{.stmt = stmt,
              .counter = counterOf(stmt, program_),
              .nested = runningLoop_ != nullptr,
              .start = Assumption::from(m_, AssumptionKind::RunsOnce),
              .assumedBefore = threads.assumed,
              .compiled = CompiledLoop(compiler_, m_.recorder, stmt)};
  // If the run ends in here, `position` is to name this loop.
  const Stmt* outer = std::exchange(runningLoop_, &stmt);
  m_.recorder.enterLoop();
  {
    const Scoped own(exits_.breaking, &run.breaking);
    const std::size_t top = m_.memory.locals.top();
    for (; (run.round == 0 && !stmt.testsFirst) || testLoop(run); ++run.round) {
      run.compiled.startRound(run.round);
      runRound(run);
      m_.memory.locals.releaseTo(top);
    }
  }
  m_.recorder.leaveLoop();
  runningLoop_ = outer;
  threads.active = run.breaking.taken;
  run.breaking.assumption.end(m_);
  threads.assumed = run.assumedBefore | exits_.assumed();
  run.compiled.finish();
}

/// The loop may have run more often for these threads, from its first round on.
void Evaluator::cutShort(LoopRun& run, const ThreadMask& threads, ReasonId reason, const Expr& condition) {
  Assumption assumption = run.start;
  assumption.threads = threads | run.breaking.assumption.threads;
  assumption.reason = m_.threads.assumptionReason = reason;
  assumption.condition = &m_.reporter.visible(condition);
  run.breaking.assumption = assumption;
  m_.recorder.assumeSince(assumption.uses);
}

/// Leaves active the threads that run another round, and says whether there are any.
bool Evaluator::testLoop(LoopRun& run) {
  Threads& threads = m_.threads;
  const Stmt& stmt = run.stmt;
  if (threads.active.none()) return false;
  threads.spend(4);
  Value condition =
      stmt.expr != nullptr ? valueAs(*stmt.expr, m_.types.boolType) : Value::constant(m_.types.boolType, 1);
  const bool tooLong = m_.isHost() && run.round >= (run.nested ? 1 : host_limits::loopRounds);
  run.compiled.noteCondition(condition);
  if (condition.isUniform() && condition.bits != 0 && !tooLong) return true;

  ConditionMasks masks = m_.alu.masksOf(condition);
  if (tooLong) masks.unsure |= std::exchange(masks.yes, {});
  if (masks.unsure.any()) {
    cutShort(run, masks.unsure, reasonOr(condition.unknown, faultReason),
             stmt.expr != nullptr ? *stmt.expr : program_.exprs.front());
    threads.assumed |= masks.unsure;
    // It runs once, and after a first round it has.
    if (run.round == 0) run.leaving = masks.unsure;
  }
  const ThreadMask going = masks.yes | run.leaving;
  run.breaking.taken |= threads.active - going;
  threads.active = going;
  return going.any();
}

void Evaluator::runRound(LoopRun& run) {
  Threads& threads = m_.threads;
  const Stmt& stmt = run.stmt;
  labelRound(run);
  if (!stmt.exits) {
    execute(*stmt.body);
  } else {
    runBodyWithExits(run);
  }
  if (run.leaving.any()) {
    run.breaking.taken |= threads.active & run.leaving;
    threads.active -= std::exchange(run.leaving, {});
  }
  if (stmt.increment != nullptr && threads.active.any()) discard(*stmt.increment);
}

void Evaluator::runBodyWithExits(LoopRun& run) {
  Threads& threads = m_.threads;
  const Stmt& stmt = run.stmt;
  const RegionMark regions(m_.recorder);
  const ThreadMask assumedReturns = exits_.returning->assumption.threads;
  Exit continuing;
  threads.spend(8);
  {
    const Scoped own(exits_.continuing, &continuing);
    execute(*stmt.body);
  }
  regions.closeLaterRegions();
  threads.active |= continuing.taken;
  continuing.assumption.end(m_);
  threads.assumed = run.assumedBefore | exits_.assumed();
  if (stmt.expr != nullptr && stmt.expr->kind != ExprKind::Literal) return;

  // `while (true)` with an exit that is unknown has an unknown bound.
  const Assumption& assumption =
      run.breaking.assumption.threads.any() ? run.breaking.assumption : exits_.returning->assumption;
  const bool endless = stmt.expr == nullptr || stmt.expr->number.integer != 0;
  const ThreadMask unsure =
      threads.active & (run.breaking.assumption.threads | (exits_.returning->assumption.threads - assumedReturns));
  if (unsure.none() || !endless) return;
  cutShort(run, unsure, assumption.reason, *assumption.condition);
  run.leaving |= unsure;
}

void Evaluator::labelRound(const LoopRun& run) {
  const bool outlivesRound = run.counter != nullptr && !run.stmt.body->span.holds(run.counter->token);
  const Value* slot = outlivesRound ? slotOf(*run.counter) : nullptr;
  const Value* counter = slot != nullptr ? m_.memory.locals.scalarIn(*slot) : nullptr;
  if (counter != nullptr && counter->type->isIntegral()) {
    m_.recorder.startRound(run.counter->name, *counter);
  } else {
    // `do { ... } while (0)` is how macros are written, and no loop.
    const bool once = !run.stmt.testsFirst && run.stmt.expr->kind == ExprKind::Literal;
    m_.recorder.startRound(once ? "" : "round", Value::constant(m_.types.sizeType, run.round));
  }
}

}  // namespace bankscope::script
