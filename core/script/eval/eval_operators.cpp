#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Operators and assignments. An operand that is a struct or an enum goes to the script's overloaded operator, and the
// arithmetic itself is in values/alu.h.

namespace bankscope::script {
namespace {

bool isRecord(const Value& value) { return value.role != Role::Type && value.type->kind == TypeKind::Record; }

std::string_view unarySpelling(ExprKind kind) {
  if (kind == ExprKind::Negate) return "-";
  if (kind == ExprKind::Not) return "!";
  return kind == ExprKind::Complement ? "~" : "+";
}

}  // namespace

bool Evaluator::mayBeOverloaded(const Value& operand) const {
  return isRecord(operand) || (operand.type->enumeration != nullptr && !program_.enumOperators.empty());
}

/// Reports `&&`, `||`, `,` and the `&` that takes an address, where the script may have given them another meaning.
void Evaluator::refuseIfOverloaded(const Expr& expr, std::string_view name) {
  if (program_.operators.empty() || !program_.operators.contains(name) || m_.threads.active.none()) return;
  for (const Expr* operand : {expr.left, expr.right}) {
    const Type* type = operand != nullptr ? dryRun(*operand).type : m_.types.intType;
    if (type->record != nullptr || (type->enumeration != nullptr && program_.enumOperators.contains(name)))
      refuse(expr, fmt::format("an overloaded '{}'", name));
  }
}

Value Evaluator::unary(const Expr& expr) {
  Value operand = evaluate(*expr.left);
  if (mayBeOverloaded(operand)) {
    if (auto result = callOperator(unarySpelling(expr.kind), std::array{Argument{operand, expr.left}}, expr))
      return *result;
  }
  if (expr.kind == ExprKind::Not) {
    operand = initializerOf(m_.types.boolType, {operand, expr.left}, Initialization::Direct);
  } else {
    operand = loaded(callConversion(operand, nullptr, expr).value_or(operand), *expr.left);
  }
  const Value zero = Value::constant(m_.types.intType, 0);
  switch (expr.kind) {
    case ExprKind::Not:
      return m_.alu.binary(Operator::Equal, operand, zero);
    case ExprKind::Complement:
      // `~x` is computed as `-1 - x`, which keeps the symbolic base that a compiler would see.
      return binary(Operator::Subtract, expr, Value::constant(m_.types.intType, ~std::uint64_t{0}), operand);
    case ExprKind::Negate:
      return binary(Operator::Subtract, expr, zero, operand);
    default:
      return operand.role == Role::Value ? m_.alu.convert(operand, m_.types.promoted(operand.type)) : operand;
  }
}

Value Evaluator::binary(const Expr& expr) {
  const bool isForEffect = discarded_ == &expr;
  // In `archive & a & b;` each operator is there for its effect.
  if (isForEffect && expr.left->kind == ExprKind::Binary) discarded_ = expr.left;
  Value left = evaluate(*expr.left);
  const bool mayCall = mayBeOverloaded(left);
  if (!mayCall) left = loaded(std::move(left), *expr.left);
  Value right = evaluate(*expr.right);
  if (mayCall || mayBeOverloaded(right)) {
    const std::array operands{Argument{left, expr.left}, Argument{right, expr.right}};
    if (auto result = callOperator(spellingOf(expr.op), operands, expr)) return *result;
    // Since C++20, `a != b` may mean `!(a == b)`.
    if (expr.op == Operator::NotEqual && (isRecord(left) || isRecord(right)) && program_.operators.contains("=="))
      return uncertainCall(operands, {}, expr);
    left = loaded(callConversion(left, nullptr, expr).value_or(left), *expr.left);
    right = callConversion(right, nullptr, expr).value_or(right);
  }
  if ((left.type->kind == TypeKind::Unknown || left.type->record != nullptr) &&
      callsOutside(expr, left, right, isForEffect))
    return operatorOutside(expr, left, right, isForEffect);
  return binary(expr.op, expr, left, loaded(std::move(right), *expr.right));
}

/// Handles an operator on a struct that has neither an overload nor a conversion to a number. The operator is then in a
/// header that we do not read, as those of `half2` are, and the result is unknown.
Value Evaluator::onRecords(Operator op, const Expr& at, const Value& left, const Value& right) {
  const Value& whole = isRecord(left) ? left : right;
  for (const Value* operand : {&left, &right}) {
    if (operand->type->record != nullptr) handOver({*operand, &at}, at, Passing::ByValue);
  }
  const ReasonId reason =
      m_.untracked(at, "arithmetic on a whole vector or struct; perhaps a member such as .x is missing");
  return isComparison(op) ? Value::unknownOf(m_.types.boolType, reason)
                          : m_.memory.locals.create(whole.type, Space::Stack, reason);
}

/// Both operands have been loaded already. An integer division by zero is reported here.
Value Evaluator::binary(Operator op, const Expr& at, const Value& left, const Value& right) {
  if (isRecord(left) || isRecord(right)) return onRecords(op, at, left, right);
  forecast_.noteOperands(at, left, right);
  Value result = m_.alu.binary(op, left, right);
  if (op == Operator::Divide && result.type->kind == TypeKind::Real) compiler_.noteRealDivision(right);
  if (result.type->kind == TypeKind::Real && !result.isWhollyUnknown())
    return contraction_.resultOf(op, at, left, right, std::move(result));
  const bool divides =
      (op == Operator::Divide || op == Operator::Remainder) && right.type->isIntegral() && result.type->isIntegral();
  if (!divides || right.isWhollyUnknown() || (right.isUniform() && right.bits != 0)) return result;

  const ConditionMasks nonzero = m_.alu.masksOf(right);
  const ThreadMask zero = m_.threads.active - nonzero.yes - nonzero.unsure;
  if (zero.none()) return result;
  const ThreadMask certain = zero - m_.threads.assumed;
  const TokenSpan span = m_.reporter.visible(at).span;
  if (certain.any() && m_.reporter.isNew(DiagnosticCode::DivisionByZero, span)) {
    m_.reporter.report(
        DiagnosticCode::DivisionByZero, span,
        fmt::format("'{}' divides by zero in {}", m_.reporter.stream().textOf(span), m_.threads.nameOf(certain)));
  }
  blend(m_.threads, result,
        Value::unknownOf(result.type, certain.any() ? faultReason : m_.untracked(at, "a division by zero")), zero);
  return result;
}

void Evaluator::assign(const Value& target, const Value& value, const Expr& at) {
  const bool lost = !target.isPlace() || target.type->unknown != 0 || target.target.space() == Space::Global;
  if (lost && value.type->isPointer() && value.target.isShared()) {
    m_.memory.escape(value, Op::Load, at, "a pointer to shared memory that is stored where it cannot be followed");
  }
  if (lost && value.type->isPointer()) m_.memory.locals.loseTrack(value.target);
  if (value.type->isPointer() && m_.threads.assumed.any()) {
    refuseIfSuspect(value, at);
    if (const Value* old = m_.memory.locals.scalarIn(target)) refuseIfSuspect(*old, at);
  }
  if (m_.isHost() && target.isPlace() && target.target.space() == Space::Static && m_.threads.assumed.any()) {
    // The end of an assumption forgets only the variables on the stack.
    m_.memory.locals.forget(target.target, m_.threads.assumptionReason);
  } else if (target.isPlace()) {
    m_.memory.store(target, value, at);
  } else if (target.type->kind == TypeKind::Closure) {
    refuse(at, "a pointer to a function that is changed");
  }
}

/// Calls a struct's own `operator=`, `operator+=` or the like. Returns none if the assignment has its built-in meaning.
std::optional<Value> Evaluator::assignRecord(const Expr& expr, const Argument& target, const Argument& given) {
  const std::array operands{target, given};
  const Type& type = *target.value.type;
  if (expr.op != Operator::None) {
    auto result = callOperator(fmt::format("{}=", spellingOf(expr.op)), operands, expr);
    // The built-in operator would work through a conversion to a reference.
    if (!result && resolver_.conversionOperator(target.value, nullptr, false).outcome != Choice::Outcome::None)
      return uncertainCall(operands, {}, expr);
    return result;
  }
  if (type.record == nullptr) return std::nullopt;
  // A struct without an `operator=` for its own type gets one from C++. That hides those of its bases.
  const bool isCopy = !given.isList() && given.value.type->derivesFrom(&type) && !type.assignsItself();
  const std::optional<Overloads> own =
      type.record->scope->names.contains("=") ? methodsOf(target.value, "=") : std::nullopt;
  if (own && (!isCopy || given.value.type != &type || mayTakeAnything(own->functions))) {
    const bool hasRival = isCopy || (given.isList() && !type.assignsItself());
    if (hasRival && resolver_.mayTake(*own, {&given, 1}, expr)) return uncertainCall(operands, {}, expr);
    if (auto result = callOperator("=", operands, expr)) return result;
  }
  if (type.hasPartThatAssigns || type.record->scope->lostNames.contains("=")) {
    refuse(expr, "the 'operator=' of a member or a base");
  }
  return std::nullopt;
}

/// The value of an assignment's right side, where that is a struct or a list in braces.
Value Evaluator::assignedObject(const Expr& expr, const Type* type, const Argument& given) {
  const Expr& right = *expr.right;
  if (given.isList()) return construct(type, argumentsOf(right), expr);
  if (expr.op != Operator::None) return loaded(callConversion(given.value, nullptr, expr).value_or(given.value), right);
  if (given.value.type->derivesFrom(type)) return loaded(sliced(given.value, type), right);
  const bool converts = type->kind != TypeKind::Unknown && type->kind != TypeKind::Array;
  return converts ? initializerOf(type, given) : loaded(given.value, right);
}

Value Evaluator::assignment(const Expr& expr, Role wanted) {
  // Since C++17 the right side is evaluated first.
  Argument given = argumentFrom(*expr.right);
  if (given.value.type != nullptr && !isRecord(given.value)) given.value = loaded(std::move(given.value), *expr.right);
  Value target = placeOf(*expr.left);
  if (isRecord(target) ||
      (expr.op != Operator::None && (mayBeOverloaded(target) || (!given.isList() && mayBeOverloaded(given.value))))) {
    if (auto result = assignRecord(expr, {target, expr.left}, given)) return *result;
  }
  const bool converts = target.type->kind != TypeKind::Unknown && target.type->kind != TypeKind::Array;
  Value value =
      given.isList() || given.value.isPlace() ? assignedObject(expr, target.type, given) : std::move(given.value);
  if (expr.op != Operator::None) value = binary(expr.op, expr, loaded(target, *expr.left), value);
  if (converts) value = converted(std::move(value), target.type, *expr.right);
  if (target.type->isPointer() && expr.op == Operator::None && expr.left->symbol != nullptr)
    value = carved(std::move(value), expr.left->symbol->variable);
  if (target.type->kind != TypeKind::Array) assign(target, value, *expr.left);
  if (wanted == Role::Place || (isRecord(target) && target.target.isLocal())) return target;
  value.category = Category::Usual;
  return value;
}

Value Evaluator::increment(const Expr& expr, Role wanted) {
  Value target = placeOf(*expr.left);
  if (isRecord(target) || target.type->enumeration != nullptr) {
    std::vector<Argument> operands{{target, expr.left}};
    if (expr.postfix) operands.push_back({Value::constant(m_.types.intType, 0), &expr});
    return requiredOperator(expr.op == Operator::Add ? "++" : "--", operands, expr);
  }
  Value old = loaded(target, *expr.left);
  Value next = m_.alu.convert(m_.alu.binary(expr.op, old, Value::constant(m_.types.intType, 1)), old.type);
  if (old.type == target.type) assign(target, next, *expr.left);
  if (wanted == Role::Place && !expr.postfix) return target;
  return expr.postfix ? std::move(old) : std::move(next);
}

Value Evaluator::sizeQuery(const Expr& expr) {
  const Value operand = dryRun(*expr.left);
  const Type* type = operand.type->kind == TypeKind::Reference ? operand.type->target : operand.type;
  if (const ReasonId reason = reasonOr(type->unknown, type->doubt)) return Value::unknownOf(m_.types.sizeType, reason);
  if (type == m_.types.voidType && testingSignature_)
    return Value::unknownOf(m_.types.sizeType, m_.unmodelled(expr, "whether the size of void rules a template out"));
  if (expr.kind == ExprKind::Alignof && operand.role != Role::Type)
    return Value::unknownOf(m_.types.sizeType, m_.unmodelled(expr, "the alignment of a variable"));
  return Value::constant(m_.types.sizeType, expr.kind == ExprKind::Sizeof ? type->size : type->alignment);
}

}  // namespace bankscope::script
