#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Operators, assignments and conversions. An operand that is a struct goes to the script's overloaded operator, and the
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

Value Evaluator::unary(const Expr& expr) {
  Value operand = evaluate(*expr.left);
  if (isRecord(operand)) {
    if (auto result = callOperator(unarySpelling(expr.kind), std::array{Argument{operand, expr.left}}, expr))
      return *result;
  }
  operand = loaded(std::move(operand), *expr.left);
  const Value zero = Value::constant(m_.types.intType, 0);
  switch (expr.kind) {
    case ExprKind::Not:
      return m_.alu.binary(Operator::Equal, converted(operand, m_.types.boolType, expr), zero);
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
  Value left = evaluate(*expr.left);
  if (!isRecord(left)) left = loaded(std::move(left), *expr.left);
  Value right = evaluate(*expr.right);
  if (isRecord(left) || isRecord(right)) {
    if (auto result =
            callOperator(spellingOf(expr.op), std::array{Argument{left, expr.left}, Argument{right, expr.right}}, expr))
      return *result;
    left = loaded(std::move(left), *expr.left);
  }
  // Host code such as `std::cin >> n` overwrites its right operand.
  if (m_.isHost() && expr.op == Operator::ShiftRight && left.type->unknown != 0 && right.isPlace())
    m_.memory.locals.forget(right.target, left.type->unknown);
  return binary(expr.op, expr, left, loaded(std::move(right), *expr.right));
}

/// Handles an operator on a struct for which the script has no overload. The struct may convert to a number. Otherwise
/// the operator is in a header that we do not read, as those of `half2` are, and the result is unknown.
Value Evaluator::onRecords(Operator op, const Expr& at, const Value& left, const Value& right) {
  const Value& whole = isRecord(left) ? left : right;
  const Value scalar = converted(whole, nullptr, at);
  if (!isRecord(scalar)) return isRecord(left) ? binary(op, at, scalar, right) : binary(op, at, left, scalar);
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
  const bool lost = !target.isPlace() || target.type->unknown != 0 || target.target == ObjectId{};
  if (lost && value.type->isPointer() && value.target.isShared()) {
    m_.memory.escape(value, Op::Load, at, "a pointer to shared memory that is stored where it cannot be followed");
  }
  if (target.isPlace()) m_.memory.store(target, value, at);
}

Value Evaluator::assignment(const Expr& expr, Role wanted) {
  // Since C++17 the right side is evaluated first.
  Argument given = argumentFrom(*expr.right);
  if (given.value.type != nullptr && !isRecord(given.value)) given.value = loaded(std::move(given.value), *expr.right);
  Value target = placeOf(*expr.left);
  if (isRecord(target)) {
    if (auto result =
            callOperator(fmt::format("{}=", spellingOf(expr.op)), std::array{Argument{target, expr.left}, given}, expr))
      return *result;
  }
  Value value = given.value.type != nullptr ? loaded(std::move(given.value), *expr.right)
                                            : construct(target.type, argumentsOf(*expr.right), expr);
  if (expr.op != Operator::None) value = binary(expr.op, expr, loaded(target, *expr.left), value);
  if (target.type->kind != TypeKind::Unknown && target.type->kind != TypeKind::Array)
    value = converted(std::move(value), target.type, *expr.right);
  if (target.type->isPointer() && expr.op == Operator::None && expr.left->symbol != nullptr)
    value = carved(std::move(value), expr.left->symbol->variable);
  if (target.type->kind != TypeKind::Array) assign(target, value, *expr.left);
  if (wanted == Role::Place) return target;
  return value;
}

Value Evaluator::increment(const Expr& expr, Role wanted) {
  Value target = placeOf(*expr.left);
  if (isRecord(target)) {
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

Value Evaluator::cast(const Expr& expr) {
  const Type* type = typeOf(*expr.right);
  if (type->kind != TypeKind::Reference) return converted(valueOf(*expr.left), type, expr);
  Value place = referenceTo(nullptr, {placeOf(*expr.left), expr.left});
  place.type = type->target;
  place.isVolatile = type->toVolatile;
  return place;
}

/// Converts a value that has been loaded, through constructors and conversion operators if need be. If `type` is null,
/// a struct is converted by its first conversion operator.
Value Evaluator::converted(Value value, const Type* type, const Expr& at) {
  if (value.type == type) return value;
  const auto level = m_.deeper();
  if (type != nullptr && type->kind == TypeKind::Record &&
      (!isRecord(value) || value.type->derivesFrom(type) || value.type->record == nullptr ||
       value.type->record->conversions.empty())) {
    if (!value.type->derivesFrom(type)) return construct(type, std::array{Argument{value, &at}}, at);
    value.type = type;
    return value;
  }
  for (const Type* holder = value.type; isRecord(value) && holder != nullptr && holder->record != nullptr;
       holder = holder->base) {
    if (holder->record->conversions.empty()) continue;
    const Function* chosen = holder->record->conversions.front();
    for (const Function* each : holder->record->conversions) {
      const Scoped inside(frame_, holder->frame);
      if (typeOf(*each->result) == type) chosen = each;
    }
    value = loaded(callOverloads({{&chosen, 1}, holder->frame, value}, {}, at).value_or(unknown(untrackedReason)), at);
    return type != nullptr ? converted(std::move(value), type, at) : value;
  }
  if (type == nullptr) return value;
  if ((type->kind == TypeKind::Unknown && value.type->isPointer()) || value.type->kind == TypeKind::Closure)
    handOver({value, &at}, at, Passing::ByValue);
  if (type->isAggregate()) return m_.memory.locals.create(type, Space::Stack, untrackedReason);
  if (isRecord(value))
    return Value::unknownOf(type, m_.untracked(at, "a whole vector or struct; perhaps a member such as .x is missing"));
  return m_.alu.convert(std::move(value), type);
}

Value Evaluator::sizeQuery(const Expr& expr) {
  const Value operand = dryRun(*expr.left);
  const Type* type = operand.type->kind == TypeKind::Reference ? operand.type->target : operand.type;
  if (type->unknown != 0) return Value::unknownOf(m_.types.sizeType, type->unknown);
  return Value::constant(m_.types.sizeType, expr.kind == ExprKind::Sizeof ? type->size : type->alignment);
}

}  // namespace bankscope::script
