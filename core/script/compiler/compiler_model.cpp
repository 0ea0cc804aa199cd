#include "script/compiler/compiler_model.h"

#include <algorithm>
#include <bit>

namespace bankscope::script {
namespace {

/// Without being asked, nvcc unrolls a simple loop of unknown length by this factor.
constexpr std::uint64_t runtimeFactor = 4;

}  // namespace

std::uint16_t CompilerModel::usedBytesOf(const Variable& variable, const Type& type) {
  if (variable.uses != variable.usedMembers.size() || type.size > widestAccess) return allBytesUsed;
  unsigned used = 0;
  for (const std::string_view name : variable.usedMembers) {
    const Member member = type.memberNamed(name);
    used |= member.type != nullptr ? ((1U << member.type->size) - 1) << member.offset : allBytesUsed;
  }
  return static_cast<std::uint16_t>(used);
}

/// A count in `#pragma unroll` is obeyed, and otherwise a constant trip count is unrolled completely. Any other loop is
/// unrolled only if it is simple: it holds no loop, barrier or exit, and its counter moves by a constant.
std::uint64_t CompilerModel::unrollFactor(const Stmt& loop, TripCount trips) {
  if (loop.unrollCount != nullptr)
    return std::clamp<std::uint64_t>(evaluator_.constantOf(*loop.unrollCount).value_or(1), 1, 1 << 16);
  if (trips == TripCount::Constant) return 0;
  const Expr* update = loop.increment;
  while (update != nullptr && update->kind == ExprKind::Comma) update = update->left;
  if (!loop.plainLoop || update == nullptr || (update->op != Operator::Add && update->op != Operator::Subtract))
    return 1;
  if (update->kind == ExprKind::Increment) return runtimeFactor;
  return update->kind == ExprKind::Assign && evaluator_.formOf(*update->right).isConstant() ? runtimeFactor : 1;
}

/// LLVM puts the remainder last if an integer that the loop changes starts at a constant, and otherwise first.
Unrolling CompilerModel::unrollingOf(const Stmt& loop, std::uint64_t factor) {
  if (!loop.plainLoop || factor < 2 || factor > warpLanes) return {};
  const auto startsAtConstant = [&](const Assignment& change) {
    const Value* slot = loop.body->span.holds(change.variable->token) ? nullptr : evaluator_.slotOf(*change.variable);
    const Value* value = slot != nullptr ? m_.memory.locals.scalarIn(*slot) : nullptr;
    return value != nullptr && value->type->isIntegral() && value->form.isConstant();
  };
  const auto changes =
      std::span(program_.assignments).subspan(loop.firstAssignment, loop.endAssignment - loop.firstAssignment);
  return {++loopRuns_, static_cast<std::uint8_t>(factor), std::ranges::none_of(changes, startsAtConstant)};
}

TripCount CompilerModel::tripCountOf(const Stmt& loop) {
  return evaluator_.formOf(*loop.expr).isConstant() ? TripCount::Constant : TripCount::Runtime;
}

/// How many low bits of a variable stay zero however often `change` is applied. If `i` starts at 0 and the loop does
/// `i += 2` four rounds at a time, `i` is a multiple of 8 at the top of each pass, so the answer is 3.
int CompilerModel::zerosAfter(const Assignment& change, const Value& value, std::uint64_t rounds) {
  const int zeros = value.form.lowZeros();
  if (change.op != Operator::Add && change.op != Operator::Subtract) {
    return change.op == Operator::Multiply || change.op == Operator::ShiftLeft || rounds == 0 ? zeros : 0;
  }
  const int unit = value.type->isPointer() ? std::countr_zero(value.type->target->size) : 0;
  const int amount = change.operand != nullptr ? evaluator_.formOf(*change.operand).lowZeros() : 0;
  return std::min(zeros, unit + amount + (rounds == 0 ? 0 : std::countr_zero(rounds)));
}

/// Gives a fresh symbolic form to each integer and pointer that the statement assigns, as a phi node would. `rounds`
/// is 0 after the statement, and the unroll factor at the top of a loop.
void CompilerModel::renewForms(const Stmt& stmt, std::uint64_t rounds) {
  for (std::uint32_t index = stmt.firstAssignment; index < stmt.endAssignment; ++index) {
    m_.threads.spend(1);
    const Assignment& change = program_.assignments[index];
    const Symbol& symbol = *change.variable;
    const bool declaredInside = stmt.span.holds(symbol.token) && (rounds == 0 || stmt.body->span.holds(symbol.token));
    const Value* slot = declaredInside ? nullptr : evaluator_.slotOf(symbol);
    if (slot == nullptr) continue;
    const Value place = *slot;
    const Value* value = m_.memory.locals.scalarIn(place);
    if (value == nullptr || value->isWhollyUnknown() || (!value->type->isIntegral() && !value->type->isPointer()))
      continue;
    const int zeros = zerosAfter(change, *value, rounds);
    // `zerosAfter` evaluates an expression, which may move the variables. So this one is looked up again.
    m_.memory.locals.scalarIn(place)->form = m_.threads.freshSymbolic(zeros);
  }
}

CompiledLoop::CompiledLoop(CompilerModel& model, Recorder& recorder, const Stmt& loop)
    : model_(model),
      recorder_(recorder),
      loop_(loop),
      start_(recorder),
      factor_(model.unrollFactor(loop, TripCount::Constant)) {
  // The first round of a `do` runs before any test, but a compiler does not peel it off the loop.
  if (!loop.testsFirst && model.tripCountOf(loop) == TripCount::Runtime) becomeRuntime();
}

void CompiledLoop::becomeRuntime() {
  trips_ = TripCount::Runtime;
  factor_ = model_.unrollFactor(loop_, trips_);
  unrolling_ = model_.unrollingOf(loop_, factor_);
}

void CompiledLoop::startPass() {
  start_.closeLaterRegions();
  recorder_.openRound(unrolling_);
  model_.joinAtLoopTop(loop_, factor_);
}

void CompiledLoop::finish() {
  start_.closeLaterRegions();
  if (factor_ != 0) recorder_.jump();
  if (factor_ != 0 || loop_.exits) model_.joinAfter(loop_);
}

}  // namespace bankscope::script
