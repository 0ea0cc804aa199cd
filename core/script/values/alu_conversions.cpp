#include "script/values/alu.h"
#include "script/values/data_range.h"

namespace bankscope::script {

Value Alu::convert(Value value, const Type* type) {
  const Type& from = *value.type;
  if (&from == type) return value;
  if (type->isPointer()) return toPointer(std::move(value), type);
  if (value.isWhollyUnknown() || !type->isArithmetic()) {
    const bool keepsTarget =
        value.target.isShared() && (type->kind == TypeKind::Integer || type->kind == TypeKind::Unknown);
    Value result =
        Value::unknownOf(type, reasonOr(type->unknown, value.unknown), keepsTarget ? value.target : ObjectId{});
    result.alike = value.isAlike();
    if (result.unknown == 0) result.unknown = untrackedReason;
    const bool holdsBound =
        type->kind == TypeKind::Integer && highestOf(value) && value.form.offset == fitted(value.form.offset, *type);
    if (holdsBound) result.form = value.form;
    return result;
  }
  if (type->kind == TypeKind::Inexact || (!from.isIntegral() && !from.isPointer() && from.kind != TypeKind::Real)) {
    Value result = Value::unknownOf(type, untrackedReason);
    result.alike = value.isAlike();
    return result;
  }
  if (from.kind != TypeKind::Real && type->isIntegral()) return toInteger(std::move(value), type);
  return apply(
      type, [&](std::uint64_t bits, std::uint64_t, std::uint64_t) { return bitsOfReal(realFrom(bits, from), *type); },
      value);
}

Value Alu::toInteger(Value value, const Type* type) {
  const Type& from = *value.type;
  const Value zero = Value::constant(type, 0);
  if (type->kind == TypeKind::Bool) return integers(Operator::NotEqual, value, zero, from, type);
  if (from.isPointer() && !value.target.isBuffer()) {
    if (value.target.isLocal()) return Value::unknownOf(type, untrackedReason);
    // Keep only the 32-bit shared address, and drop the object's number above it.
    value = integers(Operator::Or, value, zero, from, types_.unsignedType);
    return convert(std::move(value), type);
  }
  const bool keepsBits = type->size == 8 || (type->size > from.size && (type->isSigned || !from.isSigned));
  if (keepsBits) {
    value.type = type;
    return value;
  }
  Value result = integers(Operator::Add, value, zero, from, type);
  if (type->size < 4 && !result.form.isConstant())
    result.form = combined(Operator::And, value.form, Symbolic::constant(Width(*type).mask), false);
  return result;
}

Value Alu::toPointer(Value value, const Type* type) {
  if (value.type->isPointer() || value.isWhollyUnknown() || value.target.isBuffer() ||
      (value.isUniform() && value.bits == 0 && !value.target.isShared())) {
    value.type = type;
    return value;
  }
  if (!value.target.isShared() || value.mixed) return Value::unknownOf(type, untrackedReason, value.target);
  const Value origin{.type = type, .bits = value.target.origin(), .target = value.target};
  return advanced(origin, convert(std::move(value), types_.intType), 1);
}

Value Alu::reinterpret(Value value, const Type* type) {
  if (value.type == type) return value;
  if (value.type->isPointer() || type->isPointer()) return convert(std::move(value), type);
  if (value.isWhollyUnknown()) {
    value.type = type;
    return value;
  }
  return integers(Operator::Add, value, Value::constant(type, 0), *types_.sizeType, type);
}

ConditionMasks Alu::masksOf(const Value& value) {
  if (!value.type->isIntegral()) return masksOf(convert(value, types_.boolType));
  const ThreadMask& active = threads_.active;
  ConditionMasks masks{.unsure = value.unknownAmong(active)};
  if (!value.varying) {
    if (value.unknown == 0 && value.bits != 0) masks.yes = active;
    return masks;
  }
  threads_.spendEachWarp(2);
  for (const int warp : active.warps()) {
    const std::uint64_t* bits = &value.varying->bits[warp * warpLanes];
    LaneMask yes = 0;
    for (int lane = 0; lane < warpLanes; ++lane) yes |= static_cast<LaneMask>(bits[lane] != 0) << lane;
    masks.yes.set(warp, yes & active[warp] & ~masks.unsure[warp]);
  }
  return masks;
}

}  // namespace bankscope::script
