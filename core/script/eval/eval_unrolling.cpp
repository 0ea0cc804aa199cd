#include "script/eval/evaluator.h"

// What a compiler makes of loops and branches. It bears only on `CompilerFacts`, never on an address.

namespace bankscope::script {
namespace {

/// nvcc unrolls a simple loop of unknown length so far by itself.
constexpr std::uint64_t runtimeFactor = 4;

}  // namespace

/// How many rounds stand together in the compiled code; 0 for all.
std::uint64_t Evaluator::unrollFactor(const Stmt& loop, Trips trips) {
  ReasonId ignored = 0;
  if (loop.unrollCount != nullptr)
    return std::clamp<std::uint64_t>(constantOf(*loop.unrollCount, ignored).value_or(1), 1, 1 << 16);
  if (trips == Trips::Constant) return 0;
  const Expr* step = loop.step;
  while (step != nullptr && step->kind == ExprKind::Comma) step = step->left;
  if (!loop.plainLoop || step == nullptr || (step->op != Operator::Add && step->op != Operator::Subtract)) return 1;
  if (step->kind == ExprKind::Increment) return runtimeFactor;
  return step->kind == ExprKind::Assign && formOf(*step->right).isConstant() ? runtimeFactor : 1;
}

/// The low bits of a variable that stay zero however often it is changed so.
int Evaluator::zerosAfter(const Assignment& change, const Value& value, std::uint64_t rounds) {
  const int zeros = value.form.lowZeros();
  if (change.op != Operator::Add && change.op != Operator::Subtract) {
    return change.op == Operator::Multiply || change.op == Operator::ShiftLeft || rounds == 0 ? zeros : 0;
  }
  const int unit = value.type->isPointer() ? std::countr_zero(value.type->target->size) : 0;
  const int step = change.operand != nullptr ? formOf(*change.operand).lowZeros() : 0;
  return std::min(zeros, unit + step + (rounds == 0 ? 0 : std::countr_zero(rounds)));
}

/// The integers and pointers that a statement assigns become new variables to a compiler: where its paths join, or
/// (if `rounds` is not 0) at the top of a loop that does so many rounds at a time.
void Evaluator::renewSymbols(const Stmt& stmt, std::uint64_t rounds) {
  for (std::uint32_t index = stmt.firstAssignment; index < stmt.endAssignment; ++index) {
    m_.threads.spend(1);
    const Assignment& change = program_.assignments[index];
    const Symbol& symbol = *change.variable;
    const bool declaredInside = stmt.span.holds(symbol.token) && (rounds == 0 || stmt.body->span.holds(symbol.token));
    const Frame* frame = declaredInside ? nullptr : frameOf(symbol.layout);
    if (frame == nullptr || symbol.slot >= frame->slots.size()) continue;
    const Value place = frame->slots[symbol.slot];
    const Value* value = m_.memory.locals.scalarIn(place);
    if (value == nullptr || value->isWhollyUnknown() || (!value->type->isIntegral() && !value->type->isPointer()))
      continue;

    const int zeros = zerosAfter(change, *value, rounds);
    m_.memory.locals.scalarIn(place)->form = m_.threads.newVariable(zeros);
  }
}

}  // namespace bankscope::script
