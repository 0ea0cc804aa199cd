#include <algorithm>

#include "script/eval/evaluator.h"
#include "script/values/scalar_bits.h"

// An enum is an integer type of its own. Its enumerators are all evaluated when it is first used, since their values
// decide how wide it is.

namespace bankscope::script {
namespace {

/// Whether every value fits into the type.
bool holdsAll(const Type& type, std::span<const Value> values) {
  return std::ranges::all_of(values, [&](const Value& value) {
    const bool isNegative = value.signedAt(0) < 0 && value.type->isSigned;
    const bool looksNegative = static_cast<std::int64_t>(value.bits) < 0 && type.isSigned;
    return !value.isUniform() || (fitted(value.bits, type) == value.bits && isNegative == looksNegative);
  });
}

}  // namespace

/// Makes an enum's type, and gives its enumerators their values in the running frame.
Value Evaluator::enumType(const Symbol& symbol) {
  const Enumeration& enumeration = *symbol.enumeration;
  const Type* fixed = enumeration.underlying != nullptr ? typeOf(*enumeration.underlying) : m_.types.intType;
  Value& slot = frame_->slots[symbol.slot];
  if (!fixed->isIntegral()) {
    slot = Value::ofType(m_.types.unknownFor(reasonOr(fixed->unknown, untrackedReason)));
    for (const Variable* enumerator : enumeration.enumerators)
      frame_->slots[enumerator->symbol->slot] = unknown(slot.type->unknown);
    return slot;
  }
  Type*& type = enumTypes_[instanceKeyOf(&enumeration, frame_)];
  if (type == nullptr) {
    type = &m_.types.add(*fixed);
    type->name = enumeration.name.empty() ? "enum" : enumeration.name;
    type->underlying = fixed;
    type->enumeration = &enumeration;
  }
  type->frame = frame_;
  slot = Value::ofType(type);
  setEnumerators(*type, *frame_);
  return Value::ofType(type);
}

/// Inside the braces each enumerator has the type of its value. After them all have the enum's, which is as wide as
/// they need unless it is fixed.
void Evaluator::setEnumerators(Type& type, Frame& frame) {
  const Enumeration& enumeration = *type.enumeration;
  const bool isFixed = enumeration.underlying != nullptr || enumeration.scoped;
  std::vector<Value> values;
  for (const Variable* enumerator : enumeration.enumerators) {
    // An enumerator that cannot be worked out matters only if an address depends on it, and is reported then.
    const Scoped quiet(m_.reporter.muted, true);
    Value value = Value::constant(m_.types.intType, 0);
    if (enumerator->initializer != nullptr) {
      value = valueOf(*enumerator->initializer);
    } else if (!values.empty()) {
      value = m_.alu.binary(Operator::Add, values.back(), Value::constant(m_.types.differenceType, 1));
      if (holdsAll(*values.back().type, {&value, 1})) value = m_.alu.convert(value, values.back().type);
    }
    const Type* own = value.type->isIntegral() ? value.type : m_.types.intType;
    values.push_back(converted(value, isFixed ? type.underlying : own, *enumerator->type));
    frame.slots[enumerator->symbol->slot] = values.back();
  }
  for (const Type* wide : {m_.types.intType, m_.types.unsignedType, m_.types.differenceType, m_.types.sizeType}) {
    if (isFixed || !holdsAll(*wide, values)) continue;
    type.underlying = wide;
    type.size = type.alignment = wide->alignment;
    type.isSigned = wide->isSigned;
    break;
  }
  for (std::size_t at = 0; at < values.size(); ++at)
    frame.slots[enumeration.enumerators[at]->symbol->slot] = m_.alu.convert(values[at], &type);
}

}  // namespace bankscope::script
