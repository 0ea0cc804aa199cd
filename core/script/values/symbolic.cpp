#include "script/values/symbolic.h"

#include "script/values/scalar_ops.h"
#include "trace/bytes.h"

namespace bankscope::script {
namespace {

std::uint64_t fingerprint(const Symbolic& value) { return splitMix(value.base + splitMix(value.offset)); }
std::uint64_t widened(std::uint32_t offset) { return static_cast<std::uint64_t>(static_cast<std::int32_t>(offset)); }
std::uint32_t lowBits(int count) { return count >= 32 ? ~0U : (1U << count) - 1; }

Symbolic made(std::uint64_t base, std::uint32_t offset, int zeros) {
  return {base, offset, static_cast<std::uint8_t>(base == 0 ? 32 : std::clamp(zeros, 0, 32))};
}

Symbolic sum(const Symbolic& a, const Symbolic& b) {
  return made(a.base + b.base, a.offset + b.offset, std::min(a.zeros, b.zeros));
}

Symbolic scaled(const Symbolic& a, std::uint32_t factor) {
  return made(a.base * widened(factor), a.offset * factor, a.zeros + std::countr_zero(factor));
}

Symbolic product(const Symbolic& a, const Symbolic& b) {
  if (a.isConstant()) return scaled(b, a.offset);
  if (b.isConstant()) return scaled(a, b.offset);
  return made(splitMix(fingerprint(a) + fingerprint(b)), 0, a.lowZeros() + b.lowZeros());
}

/// If the value is unsigned, the part of the offset below the base's lowest bit can be shifted by itself: `(8 * x + 4)
/// >> 2` is `(8 * x >> 2) + 1`.
Symbolic shiftedRight(const Symbolic& a, int bits, bool isSigned) {
  if (bits == 0) return a;
  if (const std::uint32_t low = a.offset & lowBits(a.zeros); low != 0 && !isSigned) {
    return sum(shiftedRight({a.base, a.offset - low, a.zeros}, bits, false), Symbolic::constant(low >> bits));
  }
  return made(opaque(static_cast<std::uint64_t>(Operator::ShiftRight), a, Symbolic::constant(bits)).base, 0,
              a.lowZeros() - bits);
}

/// A compiler sees through `&`, `|` and `^` only if a constant lies wholly within the base's zero bits, as in `(4 * x)
/// | 1`.
Symbolic bitwise(Operator op, const Symbolic& a, const Symbolic& b) {
  if (a.isConstant()) return bitwise(op, b, a);
  if (b.isConstant() && b.offset <= lowBits(a.zeros)) {
    const auto offset = static_cast<std::uint32_t>(integerResult(op, a.offset, b.offset, false));
    return op == Operator::And ? Symbolic::constant(offset) : made(a.base, offset, a.zeros);
  }
  const int zeros = op == Operator::And ? std::max(a.lowZeros(), b.lowZeros()) : std::min(a.lowZeros(), b.lowZeros());
  return made(splitMix(fingerprint(a) + fingerprint(b) + static_cast<std::uint64_t>(op)), 0, zeros);
}

}  // namespace

Symbolic Symbolic::fresh(std::uint64_t number, int zeros) { return made(splitMix(~number), 0, std::min(zeros, 16)); }

Symbolic opaque(std::uint64_t function, const Symbolic& a, const Symbolic& b) {
  return made(splitMix(fingerprint(a) + splitMix(fingerprint(b) + function)), 0, 0);
}

Symbolic combined(Operator op, const Symbolic& a, const Symbolic& b, bool isSigned) {
  if (op == Operator::Add) return sum(a, b);
  if (op == Operator::Subtract) return sum(a, scaled(b, ~0U));
  if (op == Operator::Multiply) return product(a, b);
  if (a.isConstant() && b.isConstant()) {
    return Symbolic::constant(isSigned ? integerResult(op, widened(a.offset), widened(b.offset), true)
                                       : integerResult(op, a.offset, b.offset, false));
  }
  const bool smallShift = b.isConstant() && b.offset < 32;
  const bool powerOfTwo = b.isConstant() && std::has_single_bit(b.offset);
  switch (op) {
    case Operator::ShiftLeft:
      if (smallShift) return scaled(a, 1U << b.offset);
      return made(opaque(static_cast<std::uint64_t>(op), a, b).base, 0, a.lowZeros());
    case Operator::ShiftRight:
      if (smallShift) return shiftedRight(a, static_cast<int>(b.offset), isSigned);
      break;
    case Operator::Divide:
      if (powerOfTwo) return shiftedRight(a, std::countr_zero(b.offset), isSigned);
      break;
    case Operator::Remainder:
      if (powerOfTwo) return bitwise(Operator::And, a, Symbolic::constant(b.offset - 1));
      return made(opaque(static_cast<std::uint64_t>(op), a, b).base, 0, std::min(a.lowZeros(), b.lowZeros()));
    case Operator::And:
    case Operator::Or:
    case Operator::Xor:
      return bitwise(op, a, b);
    default:
      break;
  }
  return opaque(static_cast<std::uint64_t>(op), a, b);
}

}  // namespace bankscope::script
