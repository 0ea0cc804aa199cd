#include "script/values/alu.h"

// Arithmetic on addresses in global memory. Those are made up, so only what is true of any real ones may be known.

namespace bankscope::script {

Value Alu::onBuffers(Operator op, const Value& a, const Value& b, const Type& operands, const Type* result) {
  const Value& address = a.target.isBuffer() ? a : b;
  const Value& other = a.target.isBuffer() ? b : a;
  const auto bufferOf = [&](const Value& value) { return buffers_[value.target.index() - 1]; };
  const auto isGiven = [&](const Value& value) { return value.target.isBuffer() && bufferOf(value).hasData; };
  const bool isNumber = other.target == ObjectId{};
  const bool isNull = isNumber && other.isUniform() && other.bits == 0;

  const bool moves = isNumber && result->size == 8 && !other.type->isPointer() &&
                     (op == Operator::Add || (op == Operator::Subtract && &address == &a));
  const bool isWithinOne = a.target == b.target && (isComparison(op) || op == Operator::Subtract);
  const bool tellsApart =
      (op == Operator::Equal || op == Operator::NotEqual) && isGiven(address) && (isNull || isGiven(other));
  if (a.mixed || b.mixed || (!moves && !isWithinOne && !tellsApart)) {
    Value unknown =
        Value::unknownOf(result, bufferOf(isGiven(address) && other.target.isBuffer() ? other : address).reason);
    unknown.alike = a.isAlike() && b.isAlike();
    return unknown;
  }
  Value left = a;
  Value right = b;
  left.target = right.target = {};
  Value made = integers(op, left, right, operands, result);
  if (moves) made.target = address.target;
  return made;
}

}  // namespace bankscope::script
