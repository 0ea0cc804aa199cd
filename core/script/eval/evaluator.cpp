#include "script/eval/evaluator.h"

#include <fmt/format.h>

namespace bankscope::script {

Evaluator::Evaluator(const Program& program, Machine& machine) : program_(program), m_(machine) {
  m_.reporter.muted = true;
  threadVariables_["warpSize"] = Value::constant(m_.types.intType, warpLanes);
  resetFile();
}

void Evaluator::resetFile() {
  file_.reset(*program_.fileScope->layout, nullptr);
  sharedVariables_.clear();
  m_.memory.locals.releaseTo(0);
}

void Evaluator::startBlock(const Launch& launch, std::optional<std::uint64_t> dynamicBytes) {
  resetFile();
  launches_.clear();
  outermost_.returning = {};
  m_.reporter.muted = false;
  m_.threads.start(launch.block);
  m_.memory.layout.start(launch.arch, dynamicBytes);
  defineThreadVariables(launch);
  for (Memo& memo : memos_) memo = {};
}

bool Evaluator::attempt(const std::function<void()>& work) {
  bool done = true;
  try {
    work();
  } catch (const Fatal&) {
    done = false;
  }
  m_.threads.active = m_.threads.all();
  m_.threads.assumed = m_.threads.exited = {};
  outermost_.returning = {};
  runningLoop_ = nullptr;
  m_.recorder.leaveAll();
  return done;
}

Scoped<int> Evaluator::deeper() {
  m_.threads.spend(1);
  if (depth_ >= limits::evaluationDepth) {
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("expressions, calls and definitions nest more than {} deep", limits::evaluationDepth));
  }
  return {depth_, depth_ + 1};
}

Evaluator::Memo& Evaluator::memoOf(const Expr& expr) {
  if (expr.id >= memoIndex_.size()) memoIndex_.resize(program_.exprs.size());
  Memo*& memo = memoIndex_[expr.id];
  if (memo == nullptr) memo = &memos_.emplace_back();
  return *memo;
}

Value Evaluator::evaluate(const Expr& expr) {
  const auto level = deeper();
  return evaluateNode(expr);
}

Value Evaluator::evaluateNode(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Literal:
      return literal(expr);
    case ExprKind::Name:
      return named(expr);
    case ExprKind::This:
      return frame_->self.type != nullptr ? m_.memory.addressOf(frame_->self) : unknown(Reporter::untracked);
    case ExprKind::Scoped:
      return scoped(expr);
    case ExprKind::Member:
      return member(evaluate(*expr.left), expr.text, expr);
    case ExprKind::Subscript:
      return subscript(expr);
    case ExprKind::Call:
      return call(expr);
    case ExprKind::Launch:
      return recordLaunch(expr);
    case ExprKind::Negate:
    case ExprKind::Promote:
    case ExprKind::Not:
    case ExprKind::Complement:
      return unary(expr);
    case ExprKind::Dereference:
      return dereference(evaluate(*expr.left), expr);
    case ExprKind::AddressOf:
      return addressOf(*expr.left);
    case ExprKind::Increment:
      return increment(expr);
    case ExprKind::Binary:
      return binary(expr);
    case ExprKind::Logical:
      return logical(expr);
    case ExprKind::Assign:
      return assignment(expr);
    case ExprKind::Conditional:
      return conditional(expr, false);
    case ExprKind::Comma:
      discard(*expr.left);
      return evaluate(*expr.right);
    case ExprKind::Cast:
      return cast(expr);
    case ExprKind::Sizeof:
    case ExprKind::Alignof:
      return sizeQuery(expr);
    case ExprKind::Table:
      return table(expr);
    case ExprKind::Lambda:
      return closure(expr);
    case ExprKind::List:
      for (const Expr* item : expr.items) handOver({evaluate(*item), item}, expr, false);
      return unknown(m_.untracked(expr, "a list in braces that initializes nothing"));
    case ExprKind::Opaque:
      return unknown(m_.untracked(expr, "a string"));
    default:
      return derivedType(expr);
  }
}

Value Evaluator::literal(const Expr& expr) {
  const NumberLiteral& number = expr.number;
  TypeTable& types = m_.types;
  if (number.isReal) {
    const Type* type = number.isSingle ? types.floatType : types.doubleType;
    return Value::constant(type, bitsOfReal(number.real, *type));
  }
  const Type*& type = memoOf(expr).type;
  if (type == nullptr && !expr.text.empty()) type = types.builtin(expr.text);
  // The first that holds it, of those that its suffix and base allow.
  constexpr std::array<std::string_view, 6> names{"int",           "unsigned",  "long",
                                                  "unsigned long", "long long", "unsigned long long"};
  for (std::size_t at = 2 * number.longs; type == nullptr; ++at) {
    const Type* candidate = types.builtin(names[at]);
    const bool allowed = candidate->isSigned ? !number.isUnsigned : number.isUnsigned || !number.isDecimal;
    const bool holds =
        fitted(number.integer, *candidate) == number.integer && (!candidate->isSigned || number.integer >> 63 == 0);
    if ((allowed && holds) || at + 1 == names.size()) type = candidate;
  }
  return Value::constant(type, fitted(number.integer, *type));
}

Value Evaluator::loaded(Value value, const Expr& at) {
  if (value.role == Role::Value) return value;
  if (value.role == Role::Type) return unknown(m_.untracked(at, "a type that stands in place of a value"));
  if (value.type->kind != TypeKind::Array) return m_.memory.load(value, at);
  value.type = value.type->target;
  return m_.memory.addressOf(std::move(value));
}

/// With no thread active: for its type, and for what a compiler knows of it.
Value Evaluator::dryRun(const Expr& expr) {
  const Scoped none(m_.threads.active, {});
  return evaluate(expr);
}

/// Where a place is wanted, `c ? a : b` is one.
Value Evaluator::placeOf(const Expr& expr) {
  return expr.kind == ExprKind::Conditional ? conditional(expr, true) : evaluate(expr);
}

std::optional<std::uint64_t> Evaluator::constantOf(const Expr& expr, ReasonId& reason) {
  // Even a dry run needs its constants.
  const Scoped someone(m_.threads.active, m_.threads.active.any() ? m_.threads.active : m_.threads.all());
  const Value value = converted(valueOf(expr), m_.types.longLongType, expr);
  const std::optional<std::uint64_t> bits = m_.alu.commonBits(value);
  if (!bits) reason = value.unknown != 0 ? value.unknown : m_.untracked(expr, "a value that differs between threads");
  return bits;
}

}  // namespace bankscope::script
