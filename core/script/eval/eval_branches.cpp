#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Branches: `if`, `switch`, `?:`, `&&`, `||` and tables. The arms run one after another, each for its own threads.

namespace bankscope::script {
namespace {

bool endsInReturn(const Stmt* stmt) {
  while (stmt != nullptr && stmt->kind == StmtKind::Block)
    stmt = stmt->children.empty() ? nullptr : stmt->children.back();
  return stmt != nullptr && stmt->kind == StmtKind::Return;
}

/// The type of `c ? a : b`. A typed pointer wins over `void*`, and any pointer or struct wins over a number.
const Type* commonType(TypeTable& types, const Value& a, const Value& b) {
  if (a.type == b.type || b.type->derivesFrom(a.type)) return a.type;
  if (a.type->derivesFrom(b.type)) return b.type;
  if (a.type->isPointer() && b.type->isPointer() &&
      (a.type->target->derivesFrom(b.type->target) || b.type->target->derivesFrom(a.type->target))) {
    const Type* target = a.type->target->derivesFrom(b.type->target) ? b.type->target : a.type->target;
    return types.pointerTo(target, a.type->pointee | b.type->pointee);
  }
  if (a.type->isArithmetic() && b.type->isArithmetic()) return types.common(a.type, b.type);
  const auto rank = [](const Type* type) {
    if (type->isPointer()) return type->target->kind == TypeKind::Void ? 2 : 3;
    // A value of unknown type most likely has the other arm's type, so it ranks lowest.
    return type->kind == TypeKind::Unknown ? -1 : static_cast<int>(type->kind == TypeKind::Record);
  };
  return rank(a.type) >= rank(b.type) ? a.type : b.type;
}

/// Gives both arms of `c ? a : b` the qualifiers and the category of its result.
void takeOnBoth(Value& a, Value& b) {
  a.qualify(a.qualifiers() | b.qualifiers());
  b.qualify(a.qualifiers());
  if (a.category != b.category) a.category = b.category = a.isPlace() ? Category::Expiring : Category::Usual;
}

}  // namespace

void Evaluator::ifStatement(const Stmt& stmt) {
  const Value condition = valueAs(*stmt.expr, m_.types.boolType);
  if (condition.isUniform() && condition.form.isConstant()) {
    if (const Stmt* arm = condition.bits != 0 ? stmt.body : stmt.otherwise) execute(*arm);
    return;
  }
  Fork fork(m_, exits_, condition, *stmt.expr, stmt.otherwise != nullptr);
  // An arm that ends in `return` runs first, so that a barrier in the other arm does not miss those threads.
  const bool first = !endsInReturn(stmt.otherwise) || endsInReturn(stmt.body);
  for (const bool truth : {first, !first}) {
    const Stmt* arm = truth ? stmt.body : stmt.otherwise;
    if (fork.enter(truth) && arm != nullptr) execute(*arm);
  }
  fork.join(stmt.exits);
  compiler_.joinAfter(stmt);
}

void Evaluator::switchStatement(const Stmt& stmt) {
  Threads& threads = m_.threads;
  const Value chosen = valueAs(*stmt.expr, m_.types.longLongType);
  // First find the threads that enter at each `case`. Then run the body once from the top, adding them on the way.
  std::vector<ThreadMask> entrants;
  ThreadMask unsure;
  ReasonId reason = 0;
  ThreadMask unmatched = threads.active;
  for (const Stmt* child : stmt.children) {
    if (child->kind != StmtKind::Case || child->expr == nullptr) continue;
    const Value equal = m_.alu.binary(Operator::Equal, chosen, valueOf(*child->expr));
    const ConditionMasks masks = m_.alu.masksOf(equal);
    unmatched -= entrants.emplace_back(masks.yes);
    unsure |= masks.unsure;
    reason = std::max(reason, equal.unknown);
  }

  // A thread whose value is unknown enters at every case.
  const AssumptionMark before(threads, exits_);
  const Assumption assumption = unsure.any() ? Assumption::about(m_, unsure, reason, *stmt.expr) : Assumption{};
  const CompiledBranch compiled(m_.recorder, chosen);
  Exit breaking;
  {
    const Scoped own(exits_.breaking, &breaking);
    threads.assumed |= unsure;
    threads.doubted |= unsure;
    threads.active = {};
    auto next = entrants.begin();
    for (const Stmt* child : stmt.children) {
      if (child->kind != StmtKind::Case) {
        if (threads.active.any()) execute(*child);
        continue;
      }
      threads.active |= (child->expr != nullptr ? *next++ : std::exchange(unmatched, {})) | unsure;
      compiled.leaveCase();
      compiled.enterArm();
    }
  }
  compiled.leaveCase();
  threads.active |= breaking.taken | unmatched;
  breaking.assumption.end(m_);
  assumption.end(m_);
  if (unsure.any()) resumeUncertainExits(m_, exits_, assumption);
  before.restore(m_, exits_);
  if (!compiled.isFolded()) compiler_.joinAfter(stmt);
}

/// Both arms are always evaluated, since the result's type depends on both. An arm that no thread takes has no effect.
Value Evaluator::conditional(const Expr& expr, Role wanted) {
  const bool asPlace = wanted == Role::Place;
  const auto level = m_.deeper();
  const Value condition = valueAs(*expr.left, m_.types.boolType);
  Fork fork(m_, exits_, condition, *expr.left, /*hasSecondArm=*/true);
  const auto arm = [&](bool truth, const Expr& taken) {
    fork.enter(truth);
    return asPlace ? lvalueOf(taken) : valueOf(taken);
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
    const Type* type = commonType(m_.types, ifTrue, result);
    settle(ifTrue, yes, *expr.right, type);
    settle(result, no, *expr.third, type);
  }
  const Symbolic form = condition.form.isConstant()
                            ? (no.any() ? result : ifTrue).form
                            : m_.threads.freshSymbolic(std::min(ifTrue.form.lowZeros(), result.form.lowZeros()));
  takeOnBoth(ifTrue, result);
  if (fork.unsure().any()) {
    refuseIfSuspect(ifTrue, expr);
    refuseIfSuspect(result, expr);
  }
  if (no.none()) result = ifTrue;
  if (no.any() && fork.yes().any()) blend(m_.threads, result, ifTrue, fork.yes());
  if (fork.unsure().any()) takeEither(result, ifTrue, condition, fork.unsure());
  result.form = result.isWhollyUnknown() ? Symbolic::irrelevant() : form;
  return result;
}

/// Makes the result of `?:` unknown in the threads that may take either arm.
void Evaluator::takeEither(Value& result, const Value& ifTrue, const Value& condition, const ThreadMask& unsure) {
  const ObjectId target = m_.memory.locals.sharedBehind(ifTrue.target).isShared() ? ifTrue.target : result.target;
  if (ifTrue.target != result.target)
    m_.memory.locals.loseTrack(ifTrue.target == target ? result.target : ifTrue.target);
  const bool alike = condition.isAlike() && ifTrue.isAlike() && result.isAlike();
  blend(m_.threads, result, Value::unknownOf(result.type, condition.unknown, target), unsure);
  if (unsure == m_.threads.active) result.varying = {};
  if (target.isLocal() && !result.target.isShared()) result.target = target;
  result.alike = alike;
}

Value Evaluator::logical(const Expr& expr) {
  const bool isAnd = expr.op == Operator::LogicalAnd;
  const Type* type = m_.types.boolType;
  Value result = valueAs(*expr.left, type);
  if (result.isUniform() && result.form.isConstant()) {
    return (result.bits != 0) == isAnd ? valueAs(*expr.right, type) : result;
  }
  Fork fork(m_, exits_, result, *expr.left, /*hasSecondArm=*/false);
  if (fork.enter(isAnd)) {
    const Value right = valueAs(*expr.right, type);
    // Even where the left side is unknown, the right side can decide the result, as in `unknown && false`.
    const ConditionMasks masks = fork.unsure().any() ? m_.alu.masksOf(right) : ConditionMasks{};
    const ThreadMask undecided = fork.unsure() & (isAnd ? masks.yes | masks.unsure : m_.threads.active - masks.yes);
    const ThreadMask decided = m_.threads.active - undecided;
    const Symbolic form = opaque(0, result.form, right.form);
    const bool alike = result.isAlike() && right.isAlike();
    if (decided.any()) blend(m_.threads, result, right, decided);
    result.alike = alike;
    result.form = form;
  }
  fork.enter(!isAnd);
  fork.join();
  return result;
}

/// Evaluates `{0, 4, _, 12}[i]`, Bankscope's own syntax for a table. A thread that picks `_` is switched off.
Value Evaluator::table(const Expr& expr) {
  const Type* type = m_.types.longLongType;
  const Value choice = valueAs(*expr.right, type);
  std::vector<Value> entries;
  entries.reserve(expr.items.size());
  for (const Expr* item : expr.items)
    entries.push_back(item != nullptr ? integerIndex(valueOf(*item), *item) : Value{});
  ThreadMask gaps;
  ThreadMask outside;
  ReasonId reason = choice.unknown;
  Value result = gather(m_.threads, type, faultReason, [&](int thread) -> std::optional<std::uint64_t> {
    if (!choice.isKnownAt(thread)) return std::nullopt;
    if (choice.at(thread) >= entries.size()) {
      outside.add(thread);
      return std::nullopt;
    }
    const Value& entry = entries[choice.at(thread)];
    if (entry.type == nullptr) gaps.add(thread);
    if (!entry.isKnownAt(thread)) reason = entry.unknown;
    return entry.isKnownAt(thread) ? std::optional(entry.at(thread)) : std::nullopt;
  });
  if (result.unknown != 0 && reason != 0) result.unknown = reason;
  m_.threads.active -= gaps;
  if (outside.any() && m_.reporter.isNew(DiagnosticCode::OutOfBounds, expr.span)) {
    m_.reporter.report(DiagnosticCode::OutOfBounds, expr.span,
                       fmt::format("this table has {} {}, and the one asked for in {} is number {}, counting from 0; "
                                   "write _ for a lane that is switched off",
                                   entries.size(), entries.size() == 1 ? "entry" : "entries",
                                   m_.threads.nameOf(outside), choice.signedAt(outside.first())));
  }
  return result;
}

}  // namespace bankscope::script
