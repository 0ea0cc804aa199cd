#include <fmt/format.h>

#include "script/eval/evaluator.h"

// Expressions that give a place: members, subscripts and dereferences. They only compute an address, and the access
// happens when the place is read or written.

namespace bankscope::script {
namespace {

/// The type itself if it is an array of known size, the array inside if it is a `std::array`, and otherwise null.
const Type* arrayIn(const Type& type) {
  const bool wraps =
      type.record != nullptr && type.record->isOfPrelude && type.record->name == "array" && type.members.size() == 1;
  const Type& core = wraps ? *type.members.front().type : type;
  return core.kind == TypeKind::Array && core.unknown == 0 && core.extent > 0 ? &core : nullptr;
}

/// Whether packing has left the member less aligned than its type requires.
bool isPacked(const Member& member, const Type& owner) {
  return member.type->alignment > owner.alignment || (member.offset & (member.type->alignment - 1)) != 0;
}

}  // namespace

Value Evaluator::field(const Value& object, const Member& member, const Expr& at) {
  Value part = m_.memory.partOf(object, member.type, member.offset);
  if (member.declaration != nullptr && member.declaration->isMutable) part.isConst = false;
  part.qualify(part.qualifiers() | member.qualifiers);
  if (part.category == Category::Temporary) part.category = Category::Expiring;
  if (part.target.isShared() && (object.type->doubt != 0 || isPacked(member, *object.type))) {
    part.varying = {};
    part.unknown =
        reasonOr(object.type->doubt, m_.unmodelled(at, "how the compiler splits a member of a packed struct"));
  }
  return part.type->kind == TypeKind::Reference ? dereference(part, at) : part;
}

Value Evaluator::member(const Value& object, std::string_view name, const Expr& at) {
  Memo& memo = memoOf(at);
  if (std::exchange(memo.type, object.type) != object.type) {
    // A static member or an enumerator may hide a base's field.
    const Symbol* nearest = memberSymbol(object.type, name).first;
    const bool isHidden = nearest != nullptr && nearest->kind == Symbol::Kind::Variable;
    memo.member = isHidden ? Member{} : object.type->memberNamed(name);
  }
  if (memo.member.type != nullptr && object.isPlace() && object.type->unknown == 0) {
    return field(object, memo.member, at);
  }
  if (const auto [symbol, holder] = memberSymbol(object.type, name);
      symbol != nullptr && symbol->kind == Symbol::Kind::Variable && !symbol->partlyLost) {
    return slotIn(*holder->frame, *symbol, at);
  }
  ReasonId reason = reasonOr(object.role == Role::Value ? object.unknown : 0, object.type->unknown);
  if (reason == 0) {
    const Cause cause = program_.skippedNames.contains(name) || object.type->kind != TypeKind::Record
                            ? Cause::Library
                            : Cause::UndeclaredName;
    reason = m_.reasons.because(cause, at.span, fmt::format("{}::{}", object.type->name, name));
  }
  Value result = unknown(reason, object.target);
  result.alike = object.isAlike() && !object.target.isLocal();
  if (object.isPlace() && !object.target.isLocal()) result.role = Role::Place;
  // An object of an unknown type may have been given a pointer to shared memory.
  if (object.target.isLocal()) result.target = m_.memory.peek(object, 0, result.type, at).target;
  return result;
}

/// Evaluates one name of a structured binding.
Value Evaluator::boundPart(const Expr& expr) {
  const Value whole = evaluate(*expr.left);
  const Type& type = *whole.type;
  const std::uint64_t index = expr.number.integer;
  if (const Type* array = arrayIn(type)) {
    if (index < array->extent) return m_.memory.partOf(whole, array->target, index * array->target->size);
  } else if (type.base == nullptr && index < type.members.size()) {
    return member(whole, type.members[index].name, expr);
  }
  const ReasonId reason =
      m_.untracked(expr, "a structured binding to something that is no struct or array of the script");
  if (whole.target.isShared()) return unknown(reason, whole.target);
  return m_.memory.locals.create(m_.types.unknownFor(reason), Space::Stack, reason);
}

Value Evaluator::length(const Expr& expr) {
  const Type* array = arrayIn(*evaluate(*expr.left).type);
  if (array != nullptr) return Value::constant(m_.types.longLongType, array->extent);
  return Value::unknownOf(m_.types.longLongType, m_.untracked(expr, "the length of a range that is no array"));
}

Value Evaluator::addressOf(const Expr& operand) {
  const Value place = placeOf(operand);
  return place.type->kind == TypeKind::Closure ? place : m_.memory.addressOf(referenceTo(nullptr, {place, &operand}));
}

/// Also takes a reference that is stored in a struct, since that is held like a pointer.
Value Evaluator::dereference(const Value& operand, const Expr& at) {
  if (operand.type->kind == TypeKind::Closure) return operand;
  if (operand.role != Role::Type && operand.type->kind == TypeKind::Record) {
    const auto level = m_.deeper();
    const bool isArrow = at.kind == ExprKind::Dereference && at.text == "->";
    const std::array self{Argument{operand, &at}};
    auto result = at.kind == ExprKind::Dereference ? callOperator(isArrow ? "->" : "*", self, at) : std::nullopt;
    if (result && !isArrow) return *result;
    if (!result) result = callConversion(operand, m_.types.pointerTo(m_.types.voidType, {true, true}), at);
    if (result) return dereference(*result, at);
  }
  const Expr& source = at.left != nullptr ? *at.left : at;
  Value pointer = loaded(operand, source);
  if (pointer.type->isPointer() || pointer.type->kind == TypeKind::Reference)
    return Memory::pointee(std::move(pointer));
  // The operand is not a known pointer. Unless it came from shared memory, take it to point to global memory.
  const bool shared = pointer.target.isShared();
  Value place =
      unknown(shared || m_.memory.issuer.isSuspect(pointer.unknown) ? reasonOr(pointer.unknown, untrackedReason)
                                                                    : m_.reasons.dataBehind(pointer.unknown, at.span),
              shared ? pointer.target : ObjectId{});
  place.role = Role::Place;
  place.alike = true;
  return place;
}

namespace {

/// In `a[i][j]` with `a` undeclared, `a[i]` is taken for a row and not for a pointer that has to be loaded.
bool isRowOfUndeclared(const Value& base) {
  return base.isPlace() && base.type->kind == TypeKind::Unknown && !base.target.isLocal();
}

/// How far an index leads among elements of an unknown size.
Value unknownOffset(const Value& index, ReasonId ofElement) {
  Value offset = Value::unknownOf(index.type, index.isWhollyUnknown() ? index.unknown : ofElement);
  offset.alike = index.isAlike();
  return offset;
}

}  // namespace

Value Evaluator::subscript(const Expr& expr) {
  const Value base = evaluate(*expr.left);
  if (base.type->isIntegral() && base.role != Role::Type && dryRun(*expr.right).type->target != nullptr) {
    // `i[a]` means `a[i]`.
    const Value index = loaded(base, *expr.left);
    return Memory::pointee(m_.alu.binary(Operator::Add, valueOf(*expr.right), index));
  }
  const bool isArray = base.isPlace() && base.type->kind == TypeKind::Array;
  if (base.isPlace() && base.type->kind == TypeKind::Record && methodsOf(base, "[]")) {
    const std::array operands{Argument{base, expr.left}, argumentFrom(*expr.right)};
    return requiredOperator("[]", operands, expr);
  }
  Value first = isArray || isRowOfUndeclared(base) ? base : dereference(base, expr);
  if (isArray) first.type = base.type->target;
  if (first.category == Category::Temporary) first.category = Category::Expiring;

  Value index = indexOf(*expr.right);
  if (first.type->unknown != 0) {
    if (first.target.space() == Space::Global && m_.recorder.clock() == 0) m_.undeclaredArrays.note(expr, index);
    return m_.alu.advanced(first, unknownOffset(index, first.type->unknown), 0);
  }
  if (first.type->doubt != 0 && first.target.isShared()) index = Value::unknownOf(index.type, first.type->doubt);
  if (index.isWhollyUnknown() && first.target.isShared())
    m_.memory.faults.checkUnknownIndex(first, isArray ? base.type->extent : 0, index, expr);
  Value element = m_.alu.advanced(first, index, static_cast<std::int64_t>(first.type->size));
  // A pointer may start out of bounds and be indexed back inside, so its earlier fault no longer counts.
  if (!isArray && (index.varying || index.bits != 0)) element.fault = 0;
  if (isArray && element.fault == 0 && base.target.isShared())
    element.fault = m_.memory.faults.checkSubscript(base, index, expr);
  return element;
}

Value Evaluator::indexOf(const Expr& expr) {
  Value index = evaluate(expr);
  if (index.type->record != nullptr) index = initializerOf(m_.types.differenceType, {index, &expr});
  index = loaded(std::move(index), expr);
  if (index.type->isIntegral() || index.isWhollyUnknown()) return index;
  return integerIndex(std::move(index), expr);
}

Value Evaluator::integerIndex(Value index, const Expr& at) {
  if (index.type->kind == TypeKind::Real && m_.threads.active.any()) {
    throw Fatal(DiagnosticCode::Syntax, fmt::format("an index must be an integer, and this is a {}", index.type->name),
                m_.reporter.stream().rangeOf(at.span));
  }
  return converted(std::move(index), m_.types.longLongType, at);
}

}  // namespace bankscope::script
