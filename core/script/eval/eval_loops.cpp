#include <set>
#include <tuple>

#include "script/eval/evaluator.h"

// Loops. All threads go round together until the last has left, and those that leave early wait at the loop's exit.
//
// A loop whose bound is unknown from the start is assumed to run once. One whose condition becomes unknown later ends
// there. Either way, what it assigned becomes unknown and its accesses are marked as assumed. A bound that is the same
// in all threads makes each round a premise, so that races can still be proved. If such a loop has not
// accessed shared memory, the report may stay complete, so what its other rounds could do is explored too.

namespace bankscope::script {
namespace {

/// The variable whose value labels each round for the user, such as `i` in `i = 3`. Null if the loop has none.
const Symbol* counterOf(const Stmt& loop, const Program& program) {
  if (loop.init != nullptr && !loop.init->variables.empty()) return loop.init->variables.front()->symbol;
  const Expr* tested = loop.expr != nullptr && loop.expr->left != nullptr ? loop.expr->left : loop.expr;
  for (std::uint32_t index = loop.firstAssignment; index < loop.endAssignment; ++index) {
    const Symbol* changed = program.assignments[index].variable;
    if (loop.increment != nullptr || (tested != nullptr && tested->symbol == changed)) return changed;
  }
  return nullptr;
}

bool isEndless(const Stmt& loop) {
  return loop.expr == nullptr || (loop.expr->kind == ExprKind::Literal && loop.expr->number.integer != 0);
}

}  // namespace

/// The state of one running loop.
struct Evaluator::LoopRun {
  const Stmt& stmt;
  const Symbol* counter = nullptr;
  bool nested = false;
  /// Holds the clocks at the loop's start, in case its bound turns out to be unknown.
  Assumption start;
  AssumptionMark before;
  std::uint64_t commitsBefore = 0;
  std::uint64_t pollsBefore = 0;
  Exit breaking;
  /// The threads whose bound is unknown. They leave after this round.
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
              .before = AssumptionMark(threads, exits_),
              .commitsBefore = m_.recorder.commits(),
              .pollsBefore = polls_,
              .compiled = CompiledLoop(compiler_, m_.recorder, stmt)};
  // This is not a `Scoped`, because after an exception `position` must still name this loop.
  const Stmt* outer = std::exchange(runningLoop_, &stmt);
  if (!run.nested) {
    forecast_.watch(stmt);
    m_.hasAssumedInLoop = false;
  }
  m_.recorder.enterLoop();
  // An endless loop that is cut short runs on past its exit, which no real last round does. The premise keeps what it
  // does there from being held against the code after the loop.
  if (stmt.exits && isEndless(stmt) && !m_.isHost()) m_.recorder.lockstep().assume(/*isRound=*/true);
  try {
    const Scoped own(exits_.breaking, &run.breaking);
    const std::size_t top = m_.memory.locals.top();
    for (; (run.round == 0 && !stmt.testsFirst) || testLoop(run); ++run.round) {
      run.compiled.startRound(run.round);
      runRound(run);
      m_.memory.locals.releaseTo(top);
    }
    if (run.breaking.assumption.threads.any()) exploreLaterRounds(run);
  } catch (TooMuchWork& limit) {
    if (run.round >= limit.rounds) std::tie(limit.loop, limit.rounds) = std::pair(&stmt, run.round);
    throw;
  }
  m_.recorder.leaveLoop();
  runningLoop_ = outer;
  if (!run.nested) launchFinder_.leaveLoop();
  threads.active = run.breaking.taken;
  if (polls_ != run.pollsBefore) noteSpinWait(run);
  if (const Assumption& bound = run.breaking.assumption; bound.threads.any()) {
    m_.hasCutLoopShort |= bound.kind == AssumptionKind::RunsOnce && bound.isAlike && bound.uses != m_.recorder.clock();
    if (run.commitsBefore != m_.recorder.commits()) m_.recorder.syncCopies(*bound.condition, CopySync::Kind::Commits);
    bound.end(m_);
  }
  run.before.restore(m_, exits_);
  run.compiled.finish();
}

/// A loop that only polls may wait for another thread's flag. With a fence that orders the two threads' accesses, in a
/// way that is not modelled.
void Evaluator::noteSpinWait(const LoopRun& run) {
  const bool onlyPolls = m_.recorder.clock() - run.start.uses <= polls_ - run.pollsBefore;
  const TokenSpan keyword = TokenSpan::of(run.stmt.span.begin);
  if (onlyPolls && run.stmt.increment == nullptr && textSearch_.hasFence() &&
      m_.reporter.isNew(DiagnosticCode::RacesUnchecked, keyword))
    noteUnseenBarrier(keyword, "this loop may wait for a flag that another thread sets after a fence");
}

/// Notes that the number of rounds is unknown for these threads, so that all that the loop has done since its start is
/// only assumed.
void Evaluator::cutShort(LoopRun& run, const ThreadMask& threads, ReasonId reason, const Expr& condition) {
  Assumption assumption = run.start;
  assumption.threads = threads | run.breaking.assumption.threads;
  assumption.reason = m_.threads.assumptionReason = reason;
  assumption.condition = &m_.reporter.visible(condition);
  run.breaking.assumption = assumption;
  m_.recorder.assumeSince(assumption.uses);
}

/// The rounds that a loop was cut short of may take other branches and follow other pointers, and so reach shared
/// memory or change further variables. This runs the body again with all that the loop has written unknown, until it
/// writes nothing new.
void Evaluator::exploreLaterRounds(LoopRun& run) {
  Threads& threads = m_.threads;
  LocalMemory& locals = m_.memory.locals;
  const Assumption bound = run.breaking.assumption;
  if (bound.kind != AssumptionKind::RunsOnce) return;
  const std::size_t top = locals.top();
  const Scoped exploring(exploringRounds_, true);
  std::set<std::array<std::uint32_t, 3>> written;
  // An access makes the report incomplete, after which there is nothing more to find out.
  while (bound.uses == m_.recorder.clock()) {
    threads.active = bound.threads & run.breaking.taken;
    if (threads.active.none()) break;
    threads.assumed |= threads.active;
    threads.doubted |= threads.active;
    // The threads left their last round before its increment.
    if (run.stmt.increment != nullptr) discard(*run.stmt.increment);
    const std::size_t known = written.size();
    std::ranges::copy(locals.writesSince(bound.writes), std::inserter(written, written.end()));
    if (written.size() == known) break;
    locals.forgetSince(bound.writes, threads.active, bound.reason, bound.isAlike);
    if (run.stmt.expr != nullptr) valueAs(*run.stmt.expr, m_.types.boolType);
    run.breaking.taken -= threads.active;
    run.leaving = threads.active;
    run.compiled.startRound(++run.round);
    runRound(run);
    locals.releaseTo(top);
  }
}

/// Tests the condition. Leaves only the threads active that run another round, and returns whether there are any.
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
    const bool isAlike = run.breaking.assumption.isAlike = condition.isAlike() && !m_.isHost();
    threads.assumed |= masks.unsure;
    if (!isAlike) threads.doubted |= masks.unsure;
    // These threads get the rounds that the loop is assumed to run, and no further one.
    const std::uint64_t rounds = isAlike ? m_.assumedRounds : 1;
    if (run.round < rounds) masks.yes |= masks.unsure;
    if (run.round + 1 == rounds) run.leaving = masks.unsure;
    if (run.round < rounds && isAlike) m_.recorder.lockstep().assume(/*isRound=*/true);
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
  const AssumptionMark roundStart(threads, exits_);
  Exit continuing;
  threads.spend(8);
  {
    const Scoped own(exits_.continuing, &continuing);
    execute(*stmt.body);
  }
  regions.closeLaterRegions();
  threads.active |= continuing.taken;
  continuing.assumption.end(m_);
  if (continuing.guards > 0) roundStart.restore(m_, exits_);
  run.before.restoreThreads(threads, exits_);
  if (!isEndless(stmt)) return;

  // In `while (true)`, an exit under an unknown condition amounts to an unknown bound. Without this it would never end.
  const Assumption& assumption =
      run.breaking.assumption.threads.any() ? run.breaking.assumption : exits_.returning->assumption;
  const ThreadMask unsure =
      threads.active & (run.breaking.assumption.threads | (exits_.returning->assumption.threads - assumedReturns));
  if (unsure.none()) return;
  cutShort(run, unsure, assumption.reason, *assumption.condition);
  const bool isAlike = run.breaking.assumption.isAlike = threads.doubted.none() && !m_.isHost();
  if (!isAlike || run.round + 1 >= m_.assumedRounds) run.leaving |= unsure;
}

void Evaluator::labelRound(const LoopRun& run) {
  const bool outlivesRound = run.counter != nullptr && !run.stmt.body->span.holds(run.counter->token);
  const Value* slot = outlivesRound ? slotOf(*run.counter) : nullptr;
  const Value* counter = slot != nullptr ? m_.memory.locals.scalarIn(*slot) : nullptr;
  if (counter != nullptr && counter->type->isIntegral()) {
    m_.recorder.startRound(run.counter->name, *counter);
  } else {
    // `do { ... } while (0)` is an idiom in macros and not a real loop, so its round gets no label.
    const bool once = !run.stmt.testsFirst && run.stmt.expr->kind == ExprKind::Literal;
    m_.recorder.startRound(once ? "" : "round", Value::constant(m_.types.sizeType, run.round));
  }
}

}  // namespace bankscope::script
