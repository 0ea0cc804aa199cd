#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

bool endsInReturn(const Stmt* stmt) {
  while (stmt != nullptr && stmt->kind == StmtKind::Block)
    stmt = stmt->children.empty() ? nullptr : stmt->children.back();
  return stmt != nullptr && stmt->kind == StmtKind::Return;
}

}  // namespace

void Evaluator::execute(const Stmt& stmt) {
  const auto level = deeper();
  if (stmt.kind == StmtKind::Declaration) {
    position_ = stmt.span;
    for (const Variable* variable : stmt.variables) declare(*variable, Space::Stack);
    return;
  }
  const std::size_t top = m_.memory.locals.top();
  if (stmt.init != nullptr) execute(*stmt.init);
  executeNode(stmt);
  if (stmt.kind != StmtKind::Return || !call_->returnsPlace) m_.memory.locals.releaseTo(top);
}

void Evaluator::executeNode(const Stmt& stmt) {
  if (stmt.kind != StmtKind::Block) position_ = stmt.span;
  switch (stmt.kind) {
    case StmtKind::Block:
      for (const Stmt* child : stmt.children) {
        if (m_.threads.active.any()) execute(*child);
      }
      break;
    case StmtKind::Expression:
      discard(*stmt.expr);
      break;
    case StmtKind::If:
      ifStatement(stmt);
      break;
    case StmtKind::Loop:
      loop(stmt);
      break;
    case StmtKind::Switch:
      switchStatement(stmt);
      break;
    case StmtKind::Break:
      exits_.breaking->taken |= std::exchange(m_.threads.active, {});
      break;
    case StmtKind::Continue:
      exits_.continuing->taken |= std::exchange(m_.threads.active, {});
      break;
    case StmtKind::Return:
      returnFrom(stmt);
      break;
    case StmtKind::Asm:
      runAsm(stmt);
      break;
    case StmtKind::Skipped:
      skip(stmt);
      break;
    default:
      break;
  }
}

/// An access that stands alone is a load.
void Evaluator::discard(const Expr& expr) {
  const Scoped unused(discarded_, &expr);
  Value value = evaluate(expr);
  const bool changes = expr.kind == ExprKind::Assign || expr.kind == ExprKind::Increment;
  if (value.isPlace() && value.target.isShared() && !changes) loaded(std::move(value), expr);
}

void Evaluator::ifStatement(const Stmt& stmt) {
  const Value condition = converted(valueOf(*stmt.expr), m_.types.boolType, *stmt.expr);
  if (condition.isUniform() && condition.form.isConstant()) {
    if (const Stmt* arm = condition.bits != 0 ? stmt.body : stmt.otherwise) execute(*arm);
    return;
  }
  Fork fork(m_, exits_, condition, *stmt.expr, stmt.otherwise != nullptr);
  // Threads that only return go first, so that a barrier in the other arm does not wait for them.
  const bool first = !endsInReturn(stmt.otherwise) || endsInReturn(stmt.body);
  for (const bool truth : {first, !first}) {
    const Stmt* arm = truth ? stmt.body : stmt.otherwise;
    if (fork.enter(truth) && arm != nullptr) execute(*arm);
  }
  fork.join(stmt.exits);
  renewSymbols(stmt, 0);
}

void Evaluator::switchStatement(const Stmt& stmt) {
  Threads& threads = m_.threads;
  const Value chosen = converted(valueOf(*stmt.expr), m_.types.longLongType, *stmt.expr);
  std::vector<ThreadMask> entrants;
  ThreadMask unsure;
  ReasonId reason = 0;
  ThreadMask unmatched = threads.active;
  for (const Stmt* child : stmt.children) {
    if (child->kind != StmtKind::Case || child->expr == nullptr) continue;
    const Value equal = m_.alu.binary(Operator::Equal, chosen, valueOf(*child->expr));
    const Truth truth = m_.alu.truthOf(equal);
    unmatched -= entrants.emplace_back(truth.yes);
    unsure |= truth.unsure;
    reason = std::max(reason, equal.unknown);
  }

  // Where the value is unknown, a thread takes every case.
  const ThreadMask assumedBefore = threads.assumed;
  const Doubt doubt = unsure.any() ? Doubt::about(m_, unsure, reason, *stmt.expr) : Doubt{};
  const std::size_t stretches = m_.recorder.stretchDepth();
  Exit breaking;
  {
    const Scoped own(exits_.breaking, &breaking);
    threads.assumed |= unsure;
    threads.active = {};
    auto next = entrants.begin();
    for (const Stmt* child : stmt.children) {
      if (child->kind != StmtKind::Case) {
        if (threads.active.any()) execute(*child);
        continue;
      }
      threads.active |= (child->expr != nullptr ? *next++ : std::exchange(unmatched, {})) | unsure;
      m_.recorder.closeStretchesTo(stretches);
      if (!chosen.form.isConstant()) m_.recorder.openStretch(false);
    }
  }
  m_.recorder.closeStretchesTo(stretches);
  threads.active |= breaking.taken | unmatched;
  breaking.doubt.end(m_);
  doubt.end(m_);
  if (unsure.any()) reviveDoubted(m_, exits_, doubt);
  threads.assumed = assumedBefore | exits_.doubted();
  if (!chosen.form.isConstant()) renewSymbols(stmt, 0);
}

const Type* Evaluator::commonType(const Value& a, const Value& b) const {
  if (a.type == b.type) return a.type;
  if (a.type->isArithmetic() && b.type->isArithmetic()) return m_.types.common(a.type, b.type);
  const auto rank = [](const Type* type) {
    if (type->isPointer()) return type->target->kind == TypeKind::Void ? 2 : 3;
    // What is read through an undeclared name is most likely of the other arm's type.
    return type->kind == TypeKind::Unknown ? -1 : static_cast<int>(type->kind == TypeKind::Record);
  };
  return rank(a.type) >= rank(b.type) ? a.type : b.type;
}

/// An arm that no thread takes is still evaluated, for its type.
Value Evaluator::conditional(const Expr& expr, bool asPlace) {
  const auto level = deeper();
  const Value condition = converted(valueOf(*expr.left), m_.types.boolType, *expr.left);
  Fork fork(m_, exits_, condition, *expr.left, true);
  const auto arm = [&](bool truth, const Expr& taken) {
    fork.enter(truth);
    return asPlace ? placeOf(taken) : valueOf(taken);
  };
  Value ifTrue = arm(true, *expr.right);
  Value result = arm(false, *expr.third);
  const ThreadMask no = m_.threads.active;
  fork.join();

  if (!ifTrue.isPlace() || !result.isPlace() || ifTrue.type != result.type) {
    const auto settle = [&](Value& value, const ThreadMask& threads, const Expr& at, const Type* type) {
      const Scoped only(m_.threads.active, threads);
      value = type == nullptr ? loaded(std::move(value), at) : converted(std::move(value), type, at);
    };
    const ThreadMask yes = fork.yes() | fork.unsure();
    if (asPlace) settle(ifTrue, yes, *expr.right, nullptr);
    if (asPlace) settle(result, no, *expr.third, nullptr);
    const Type* type = commonType(ifTrue, result);
    settle(ifTrue, yes, *expr.right, type);
    settle(result, no, *expr.third, type);
  }
  const Symbolic form = condition.form.isConstant()
                            ? (no.any() ? result : ifTrue).form
                            : m_.threads.newVariable(std::min(ifTrue.form.lowZeros(), result.form.lowZeros()));
  if (no.none()) result = ifTrue;
  if (no.any() && fork.yes().any()) m_.alu.blend(result, ifTrue, fork.yes());
  if (fork.unsure().any()) {
    const ObjectId target = ifTrue.target.isShared() ? ifTrue.target : result.target;
    const bool alike = condition.isAlike() && ifTrue.isAlike() && result.isAlike();
    m_.alu.blend(result, Value::unknownOf(result.type, condition.unknown, target), fork.unsure());
    if (fork.unsure() == m_.threads.active) result.column = {};
    result.alike = alike;
  }
  result.form = result.isWhollyUnknown() ? Symbolic::irrelevant() : form;
  return result;
}

Value Evaluator::logical(const Expr& expr) {
  const bool isAnd = expr.op == Operator::LogicalAnd;
  const Type* type = m_.types.boolType;
  Value result = converted(valueOf(*expr.left), type, *expr.left);
  if (result.isUniform() && result.form.isConstant()) {
    return (result.bits != 0) == isAnd ? converted(valueOf(*expr.right), type, *expr.right) : result;
  }
  Fork fork(m_, exits_, result, *expr.left, false);
  if (fork.enter(isAnd)) {
    const Value right = converted(valueOf(*expr.right), type, *expr.right);
    // Where the left side is unknown, the right can still decide: `unknown && false`.
    const Truth truth = fork.unsure().any() ? m_.alu.truthOf(right) : Truth{};
    const ThreadMask undecided = fork.unsure() & (isAnd ? truth.yes | truth.unsure : m_.threads.active - truth.yes);
    const ThreadMask decided = m_.threads.active - undecided;
    const Symbolic form = opaque(0, result.form, right.form);
    if (decided.any()) m_.alu.blend(result, right, decided);
    result.form = form;
  }
  fork.enter(!isAnd);
  fork.join();
  return result;
}

}  // namespace bankscope::script
