#include "script/values/alu.h"

#include <array>

#include "script/values/data_range.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

using WarpOperation = void (*)(const std::uint64_t*, const std::uint64_t*, std::uint64_t*, Width);

template <std::size_t Number>
void onWarp(const std::uint64_t* a, const std::uint64_t* b, std::uint64_t* __restrict result, Width width) {
  for (int lane = 0; lane < warpLanes; ++lane) {
    result[lane] = width.fit(integerResult(static_cast<Operator>(Number / 2), a[lane], b[lane], Number % 2 == 1));
  }
}

/// There are two loops for each operator, the unsigned one first. Each is compiled for its operator alone, so that it
/// has no branch and can be vectorised.
constexpr auto warpOperations = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
  return std::array<WarpOperation, sizeof...(Numbers)>{&onWarp<Numbers>...};
}(std::make_index_sequence<2 * static_cast<std::size_t>(Operator::LogicalAnd)>());

ObjectId sharedTargetOf(const Value& a, const Value& b) {
  if (a.target.isShared()) return a.target;
  return b.target.isShared() ? b.target : ObjectId{};
}

/// Only its reason tells whether such a pointer may lead into shared memory, so it must keep that.
bool isUntraced(const Value& pointer) { return pointer.isWhollyUnknown() && pointer.target == ObjectId{}; }

Value unknownFrom(const Type* type, const Value& a, const Value& b, ObjectId target = {}) {
  Value result = Value::unknownOf(type, a.isWhollyUnknown() ? a.unknown : b.unknown, target);
  result.alike = a.isAlike() && b.isAlike();
  return result;
}

}  // namespace

Value Alu::binary(Operator op, const Value& a, const Value& b) {
  if (a.type->isPointer() || b.type->isPointer()) return pointers(op, a, b);
  if (!a.type->isArithmetic() || !b.type->isArithmetic()) {
    const Value& other = a.type->isArithmetic() ? b : a;
    const ReasonId reason = reasonOr(other.unknown, untrackedReason);
    Value result = Value::unknownOf(isComparison(op) ? types_.boolType : types_.unknownFor(reason), reason,
                                    isComparison(op) ? ObjectId{} : sharedTargetOf(a, b));
    result.alike = a.isAlike() && b.isAlike();
    return result;
  }
  const Type* operands = isShift(op) ? types_.promoted(a.type) : types_.common(a.type, b.type);
  const Type* result = isComparison(op) ? types_.boolType : operands;
  if (a.isWhollyUnknown() || b.isWhollyUnknown()) {
    Value unknown = unknownFrom(result, a, b, isComparison(op) ? ObjectId{} : sharedTargetOf(a, b));
    if (result->kind == TypeKind::Integer) unknown.form = boundOf(op, a, b, threads_);
    return unknown;
  }
  if (operands->kind == TypeKind::Real) return reals(op, convert(a, operands), convert(b, operands));
  if (!a.type->isIntegral() || !b.type->isIntegral()) return Value::unknownOf(result, untrackedReason);
  // For the other operators, the result's low bits do not depend on how the operands were extended, so no conversion is
  // needed.
  const bool extensionMatters = isComparison(op) || op == Operator::Divide || op == Operator::Remainder;
  if (!extensionMatters || a.type == b.type) return integers(op, a, b, *operands, result);
  return integers(op, convert(a, operands), convert(b, operands), *operands, result);
}

Value Alu::integers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result) {
  if (a.target.isBuffer() || b.target.isBuffer()) return onBuffers(op, a, b, operands, result);
  Value made{.type = result};
  if (a.varying || b.varying) {
    threads_.spendEachWarp(op == Operator::Divide || op == Operator::Remainder ? 8 : 2);
    const WarpOperation operation = warpOperations[2 * static_cast<std::size_t>(op) + (operands.isSigned ? 1 : 0)];
    const WarpBits left(a);
    const WarpBits right(b);
    const Width width(*result);
    made.varying = threads_.newVarying();
    for (const int warp : threads_.active.warps())
      operation(left.of(warp), right.of(warp), &made.varying->bits[warp * warpLanes], width);
  } else {
    made.bits = fitted(integerResult(op, a.bits, b.bits, operands.isSigned), *result);
  }
  const bool folds = !made.varying && a.form.isConstant() && b.form.isConstant();
  made.form = folds ? Symbolic::constant(made.bits) : combined(op, a.form, b.form, operands.isSigned);
  const bool distance = op == Operator::Subtract && b.target.isShared();
  if (!isComparison(op) && !distance) {
    made.target = sharedTargetOf(a, b);
    made.mixed = a.mixed || b.mixed;
  }
  inheritUnknown(made, a, b);
  return made;
}

Value Alu::reals(Operator op, const Value& a, const Value& b) {
  const Type& type = *a.type;
  if (isOnlyForIntegers(op)) return Value::unknownOf(&type, untrackedReason);
  const auto compute = [op, &type](std::uint64_t x, std::uint64_t y, std::uint64_t) {
    return realResult(op, realFrom(x, type), realFrom(y, type), type);
  };
  return apply(isComparison(op) ? types_.boolType : &type, compute, a, b);
}

Value Alu::pointers(Operator op, const Value& a, const Value& b) {
  const Value& pointer = a.type->isPointer() ? a : b;
  const Value& other = a.type->isPointer() ? b : a;
  const Type& element = *pointer.type->target;
  if (!isComparison(op) && !other.type->isPointer()) {
    if (const ReasonId reason = reasonOr(element.unknown, pointer.target.isShared() ? element.doubt : 0))
      return Value::unknownOf(pointer.type, isUntraced(pointer) ? pointer.unknown : reason, pointer.target);
    const auto stride = static_cast<std::int64_t>(element.size);
    Value moved = advanced(pointer, other, op == Operator::Subtract ? -stride : stride);
    moved.fault = 0;
    return moved;
  }
  const Type* type = types_.differenceType;
  if (a.isWhollyUnknown() || b.isWhollyUnknown()) return unknownFrom(isComparison(op) ? types_.boolType : type, a, b);
  // Arrays carved from the dynamic allocation are different objects, so compare only their addresses. Compare them as
  // signed numbers, since a loop that walks down the first array ends below address 0.
  const bool byAddress = a.target.isShared() && b.target.isShared();
  const Value left = byAddress ? convert(a, types_.intType) : a;
  const Value right = byAddress ? convert(b, types_.intType) : b;
  if (isComparison(op)) return integers(op, left, right, *type, types_.boolType);
  if (element.unknown != 0) return Value::unknownOf(type, element.unknown);
  return binary(Operator::Divide, integers(Operator::Subtract, left, right, *type, type), element.size);
}

Value Alu::advanced(const Value& address, const Value& index, std::int64_t stride) {
  Value moved = address;
  if (address.isWhollyUnknown() || index.isWhollyUnknown() || !index.type->isIntegral()) {
    const ReasonId reason = address.isWhollyUnknown() ? address.unknown : index.unknown;
    moved.unknown = reasonOr(reason, untrackedReason);
    moved.alike = address.isAlike() && index.isAlike();
    moved.varying = {};
    moved.form = Symbolic::irrelevant();
    return moved;
  }
  const auto factor = static_cast<std::uint64_t>(stride);
  moved.form = combined(Operator::Add, address.form,
                        combined(Operator::Multiply, index.form, Symbolic::constant(factor), true), true);
  if (!index.varying) {
    if (index.bits == 0) return moved;
    moved.bits += index.bits * factor;
    if (!address.varying) return moved;
  }
  threads_.spendEachWarp(2);
  const WarpBits from(address);
  const WarpBits by(index);
  moved.varying = threads_.newVarying();
  for (const int warp : threads_.active.warps()) {
    const std::uint64_t* start = from.of(warp);
    const std::uint64_t* indices = by.of(warp);
    std::uint64_t* __restrict result = &moved.varying->bits[warp * warpLanes];
    if (std::has_single_bit(factor)) {
      // Vector instructions shift 64 bits at once, but multiply them only in three parts.
      const int shift = std::countr_zero(factor);
      for (int lane = 0; lane < warpLanes; ++lane) result[lane] = start[lane] + (indices[lane] << shift);
    } else {
      for (int lane = 0; lane < warpLanes; ++lane) result[lane] = start[lane] + indices[lane] * factor;
    }
  }
  moved.unknown = 0;
  inheritUnknown(moved, address, index);
  return moved;
}

Value Alu::advanced(const Value& address, std::uint64_t bytes) {
  return advanced(address, Value::constant(types_.sizeType, bytes), 1);
}

/// Makes a varying result unknown in the threads where either operand is.
void Alu::inheritUnknown(Value& result, const Value& a, const Value& b) {
  if (a.unknown == 0 && b.unknown == 0) return;
  const ThreadMask inA = a.unknownAmong(threads_.active);
  markUnknown(threads_, result, inA.any() ? a.unknown : b.unknown, inA | b.unknownAmong(threads_.active));
}

Value Alu::apply(const Type* type, const ScalarFunction& function, const Value& a, const Value& b, const Value& c) {
  ReasonId reason = 0;
  for (const Value* operand : {&c, &b, &a}) {
    if (operand->isWhollyUnknown()) return unknownFrom(type, *operand, operand == &a ? b : a);
    if (operand->unknown != 0) reason = operand->unknown;
  }
  if (a.varying || b.varying || c.varying) {
    return gather(threads_, type, reason, [&](int thread) -> std::optional<std::uint64_t> {
      if (reason != 0 && !(a.isKnownAt(thread) && b.isKnownAt(thread) && c.isKnownAt(thread))) return std::nullopt;
      return function(a.at(thread), b.at(thread), c.at(thread));
    });
  }
  Value result{.type = type, .bits = fitted(function(a.bits, b.bits, c.bits), *type)};
  const bool folds = a.form.isConstant() && b.form.isConstant() && c.form.isConstant();
  result.form = folds ? Symbolic::constant(result.bits) : threads_.freshSymbolic();
  return result;
}

}  // namespace bankscope::script
