#include <cmath>

#include "sass/execution.h"
#include "sass/opcodes/comparison.h"

// Floats, doubles and pairs of halves. Integer division goes through them too.

namespace bankscope::sass {
namespace {

Rounding roundingOf(const Execution& x) {
  if (x.has("RZ") || x.has("TRUNC")) return Rounding::TowardZero;
  if (x.has("RM") || x.has("FLOOR")) return Rounding::Down;
  return x.has("RP") || x.has("CEIL") ? Rounding::Up : Rounding::Nearest;
}

/// What an opcode computes in, by the first letter of its name.
FloatFormat formatOf(const Execution& x) {
  const std::string_view name = x.instruction.mnemonic;
  if (name.starts_with('H')) return x.has("BF16_V2") ? bfloatFormat : halfFormat;
  return name.starts_with('D') ? doubleFormat : floatFormat;
}

/// A source with its signs applied. Of a pair of halves it gives the lower, or with `half` at 1 the upper.
Reals real(const Execution& x, int slot, FloatFormat format, int half = 0) {
  const Operand& source = x.operand(slot);
  if (source.isFloat && format != floatFormat) {
    // How the GPU rounds it is not documented, so it is known only where it needs no rounding.
    Reals wide = real(x, slot, floatFormat);
    const auto isHeld = [format](double value) { return decodeFloat(encodeFloat({value}, format), format) == value; };
    if (const LaneMask rounded = laneTest(isHeld, wide).off) wide.forget(rounded, x.whyNotWorkedOut());
    return wide;
  }
  if (source.kind == OperandKind::Real) return Reals::all(decodeFloat(encodeFloat({source.real}, format), format));
  const int shift = format.bits() == 16 ? 16 * (half == 0 ? source.lowHalf : source.highHalf) : 0;
  const auto decode = [&, flushes = x.has("FTZ")](std::uint64_t bits) {
    const double value = decodeFloat(bits >> shift, format);
    const double kept = flushes ? flushed(value, format) : value;
    const double magnitude = source.absolute ? std::abs(kept) : kept;
    return source.negated ? -magnitude : magnitude;
  };
  return laneWise(decode, format == doubleFormat ? x.wideBits(slot) : pairsOf(x.bits(slot), Words::all(0)));
}

/// Rounds to a format, and applies `.FTZ`, `.SAT` and `.RELU`.
std::uint64_t finished(const Execution& x, Unrounded value, FloatFormat format, Rounding rounding) {
  const std::uint64_t bits = encodeFloat(value, format, rounding);
  if (!x.has("FTZ") && !x.has("SAT") && !x.has("RELU")) return bits;
  double result = decodeFloat(bits, format);
  if (x.has("FTZ")) result = flushed(result, format);
  if (x.has("SAT")) result = result > 0 ? std::min(result, 1.0) : 0;
  if (x.has("RELU") && result <= 0) result = 0;
  return encodeFloat({result}, format);
}

/// A function of up to three numbers that may have no answer, which leaves that lane unknown.
using RealFunction = std::optional<std::uint64_t> (*)(const Execution&, double, double, double);

Pairs applied(const Execution& x, RealFunction function, const Reals& a, const Reals& b = Reals::all(0),
              const Reals& c = Reals::all(0)) {
  Pairs result = Pairs::unknown(a.causes | b.causes | c.causes);
  for (const int lane : LanesOf(x.lanes() & a.known & b.known & c.known)) {
    const std::optional<std::uint64_t> bits = function(x, a.of[lane], b.of[lane], c.of[lane]);
    result.of[lane] = bits.value_or(0);
    result.known |= bits ? laneBit(lane) : 0;
    if (!bits) result.causes |= x.machine.reasons.ofInstruction(*x.instruction.listed);
  }
  return result;
}

/// Most arithmetic in a kernel is on data. This settles that without decoding anything.
bool forgetsForLackOfSource(Execution& x) {
  for (std::size_t slot = x.instruction.resultWords.size(); slot < x.instruction.slots.size(); ++slot) {
    const Operand& source = x.instruction.slots[slot];
    if (source.kind != OperandKind::Register || (x.registerAt(source.id).known & x.lanes()) != 0) continue;
    x.forgetResults(x.registerAt(source.id).causes);
    return true;
  }
  return false;
}

/// Writes one number, or for an opcode of halves the two that it works out side by side.
void writeNumbers(Execution& x, Pairs (*compute)(const Execution&, FloatFormat, int half)) {
  if (forgetsForLackOfSource(x)) return;
  const FloatFormat format = formatOf(x);
  const Pairs low = compute(x, format, 0);
  if (format.bits() > 16 || x.has("F32")) {
    x.write(0, low);
  } else {
    x.write(0, laneWise([](std::uint64_t l, std::uint64_t h) { return h << 16 | l; }, low, compute(x, format, 1)));
  }
}

template <Pairs (*Compute)(const Execution&, FloatFormat, int)>
void numbers(Execution& x) {
  writeNumbers(x, Compute);
}

std::optional<std::uint64_t> multiplyAddReals(const Execution& x, double a, double b, double c) {
  const Rounding rounding = roundingOf(x);
  const std::optional<Unrounded> sum = fusedMultiplyAdd(a, b, c, rounding);
  if (!sum) return std::nullopt;
  return finished(x, *sum, x.has("F32") ? floatFormat : formatOf(x), rounding);
}

Pairs realSum(const Execution& x, FloatFormat format, int half) {
  return applied(x, multiplyAddReals, real(x, 1, format, half), Reals::all(1), real(x, 2, format, half));
}

Pairs realProduct(const Execution& x, FloatFormat format, int half) {
  const int scale = int{x.has("M2")} + 2 * int{x.has("M4")} + 3 * int{x.has("M8")} - int{x.has("D2")} -
                    2 * int{x.has("D4")} - 3 * int{x.has("D8")};
  const Reals a = laneWise([scale](double value) { return std::ldexp(value, scale); }, real(x, 1, format, half));
  // This is the zero that leaves the sign of any product as it is.
  const Reals nothing = Reals::all(roundingOf(x) == Rounding::Down ? 0.0 : -0.0);
  return applied(x, multiplyAddReals, a, real(x, 2, format, half), nothing);
}

Pairs realFused(const Execution& x, FloatFormat format, int half) {
  return applied(x, multiplyAddReals, real(x, 1, format, half), real(x, 2, format, half), real(x, 3, format, half));
}

/// A NaN is passed over, except with `.NAN`, and -0 is less than 0.
Reals realExtreme(const Execution& x, const Reals& a, const Reals& b, const Truths& least) {
  const auto choose = [keepsNan = x.has("NAN")](double first, double second, std::uint32_t isLeast) {
    if (std::isnan(first) || std::isnan(second)) return std::isnan(first) == keepsNan ? first : second;
    const bool isLess = first < second || (first == second && std::signbit(first));
    return isLess == (isLeast != 0) ? first : second;
  };
  return laneWise(choose, a, b, wordsOf(least));
}

Pairs realMinOrMax(const Execution& x, FloatFormat format, int half) {
  Reals chosen = realExtreme(x, real(x, 1, format, half), real(x, 2, format, half), x.truth(4));
  if (x.isPresent(3)) chosen = realExtreme(x, chosen, real(x, 3, format, half), x.truth(4));
  return laneWise([format](double value) { return encodeFloat({value}, format); }, chosen);
}

Truths realOutcome(const Execution& x, int firstSlot, int half = 0) {
  return laneTest(Relation(x), real(x, firstSlot, formatOf(x), half), real(x, firstSlot + 1, formatOf(x), half));
}

/// With `.BF` the outcome is the number 1, and otherwise every bit.
Pairs realSet(const Execution& x, FloatFormat format, int half) {
  const std::uint64_t yes = x.has("BF") ? encodeFloat({1}, format) : extended(~0U, format.bits(), false);
  return select(joined(x, realOutcome(x, 1, half), x.truth(3)), Pairs::all(yes), Pairs::all(0));
}

void compareReals(Execution& x) { writeOutcome(x, realOutcome(x, 2), 4); }

void compareHalves(Execution& x) {
  const Truths low = joined(x, realOutcome(x, 2, 0), x.truth(4));
  const Truths high = joined(x, realOutcome(x, 2, 1), x.truth(4));
  x.write(0, low);
  x.write(1, high);
}

/// Says whether the first double is the one to take, and whether the choice is a NaN that must be made quiet.
void chooseDouble(Execution& x) {
  const Reals a = real(x, 2, doubleFormat);
  const Reals b = real(x, 3, doubleFormat);
  const Truths other = x.truth(4);
  // Only the plain case is modelled, with no NaN and no zeros of both signs.
  const Truths isPlain = laneTest(
      [](double p, double q) { return p < q || p > q || (p == q && std::signbit(p) == std::signbit(q)); }, a, b);
  const Truths doubt = Truths::unknown((isPlain.off & x.lanes()) != 0 ? x.whyNotWorkedOut() : 0);
  const Truths takesFirst = laneTest([least = x.has("MIN")](double p, double q) { return (p < q) == least; }, a, b);
  x.write(0, joined(x, select(isPlain, takesFirst, doubt), other));
  x.write(1, joined(x, select(isPlain, Truths::where(0), doubt), other));
}

/// It also moves the words of doubles, so it must keep every bit.
void selectFloat(Execution& x) {
  const auto source = [&](int slot) {
    const std::uint32_t kept = x.operand(slot).absolute ? 0x7fffffff : ~0U;
    const std::uint32_t flipped = x.operand(slot).negated ? 0x80000000 : 0;
    return laneWise([=](std::uint32_t bits) { return (bits & kept) ^ flipped; }, x.bits(slot));
  };
  x.write(0, select(x.truth(3), source(1), source(2)));
}

/// Whether a division needs its slow path. Both paths give the same quotient, so the bounds need only be safe.
void checkDivision(Execution& x) {
  const auto isExtreme = [](double value) { return !std::isnormal(value) || std::abs(std::ilogb(value)) > 60; };
  x.write(0, laneTest([&](double a, double b) { return isExtreme(a) || isExtreme(b); }, real(x, 1, floatFormat),
                      real(x, 2, floatFormat)));
}

/// The GPU's own result may differ in the last bit. For a division or a root, the code that follows corrects that.
/// Nothing corrects a power or a logarithm, so those are known only where they are exact.
std::optional<std::uint64_t> specialFunction(const Execution& x, double a, double /*b*/, double /*c*/) {
  const bool isWide = x.has("RCP64H") || x.has("RSQ64H");
  const double input = flushed(a, isWide ? doubleFormat : floatFormat);
  std::optional<double> result;
  if (x.has("RCP") || x.has("RCP64H")) result = 1 / input;
  if (x.has("RSQ") || x.has("RSQ64H")) result = 1 / std::sqrt(input);
  if (x.has("SQRT")) result = std::sqrt(input);
  if (x.has("EX2") && input == std::trunc(input)) result = std::exp2(input);
  if (x.has("LG2") && input == std::exp2(std::logb(input))) result = std::logb(input);
  if (!result) return std::nullopt;
  if (isWide) return encodeFloat({flushed(*result, doubleFormat)}, doubleFormat) >> 32;
  return encodeFloat({flushed(*result, floatFormat)}, floatFormat);
}

void special(Execution& x) { x.write(0, applied(x, specialFunction, real(x, 1, floatFormat))); }

/// These take and give only the upper word of a double.
void specialWide(Execution& x) {
  const Operand& source = x.operand(1);
  const auto decode = [&](std::uint32_t high) {
    const double value = decodeFloat(std::uint64_t{high} << 32, doubleFormat);
    return (source.absolute ? std::abs(value) : value) * (source.negated ? -1 : 1);
  };
  x.write(0, applied(x, specialFunction,
                     source.kind == OperandKind::Real ? Reals::all(source.real) : laneWise(decode, x.bits(1))));
}

void integerToReal(Execution& x) {
  const NumberType type = x.instruction.integerType();
  const auto convert = [&, format = x.instruction.floatType(), rounding = roundingOf(x)](std::uint64_t number) {
    return encodeFloat(unroundedInteger(number, type.isSigned), format, rounding);
  };
  x.write(0, laneWise(convert, x.integer(1, type)));
}

/// What is out of range becomes the nearest integer that is in it.
std::optional<std::uint64_t> toInteger(const Execution& x, double a, double /*b*/, double /*c*/) {
  if (std::isnan(a)) return x.has("NTZ") ? std::optional(0) : std::nullopt;
  const NumberType type = x.instruction.integerType();
  const double whole = roundedToInteger(a, roundingOf(x));
  const int valueBits = type.bits - int{type.isSigned};
  const std::uint64_t greatest = extended(~std::uint64_t{0}, valueBits, false);
  if (whole >= std::ldexp(1, valueBits)) return greatest;
  if (whole >= 0) return static_cast<std::uint64_t>(whole);
  if (!type.isSigned) return 0;
  return whole <= -std::ldexp(1, valueBits) ? ~greatest : 0 - static_cast<std::uint64_t>(-whole);
}

void realToInteger(Execution& x) { x.write(0, applied(x, toInteger, real(x, 1, x.instruction.floatType()))); }

std::optional<std::uint64_t> toFirstType(const Execution& x, double a, double /*b*/, double /*c*/) {
  return finished(x, {a}, x.instruction.floatType(), roundingOf(x));
}

void realToReal(Execution& x) { x.write(0, applied(x, toFirstType, real(x, 1, *x.instruction.types.back().format))); }

std::optional<std::uint64_t> toWhole(const Execution& x, double a, double /*b*/, double /*c*/) {
  return encodeFloat({roundedToInteger(a, roundingOf(x))}, x.instruction.floatType());
}

void roundReal(Execution& x) { x.write(0, applied(x, toWhole, real(x, 1, x.instruction.floatType()))); }

std::optional<std::uint64_t> toHalves(const Execution& x, double high, double low, double /*c*/) {
  const FloatFormat format = x.has("BF16") ? bfloatFormat : halfFormat;
  return finished(x, {high}, format, roundingOf(x)) << 16 | finished(x, {low}, format, roundingOf(x));
}

void packHalves(Execution& x) {
  if (!forgetsForLackOfSource(x)) x.write(0, applied(x, toHalves, real(x, 1, floatFormat), real(x, 2, floatFormat)));
}

int wordsOfFloat(const Instruction& instruction, int /*slot*/) {
  return instruction.floatType() == doubleFormat ? 2 : 1;
}

constexpr std::string_view arithmetic = "RZ RM RP FTZ SAT";
constexpr std::string_view halfArithmetic = "MMA BF16_V2 FTZ SAT RELU";
constexpr std::string_view relations = "LT EQ LE GT NE GE LTU EQU LEU GTU NEU GEU NUM NAN AND OR XOR FTZ BF BF16_V2";

constexpr auto floatRows = std::to_array<Opcode>({
    {"FADD", arithmetic, "r=ff", numbers<realSum>},
    {"FMUL", "RZ RM RP FTZ SAT M2 M4 M8 D2 D4 D8", "r=ff", numbers<realProduct>},
    {"FFMA", arithmetic, "r=fff", numbers<realFused>},
    {"DADD", arithmetic, "r=ff", numbers<realSum>, Role::Compute, twoWords},
    {"DMUL", arithmetic, "r=ff", numbers<realProduct>, Role::Compute, twoWords},
    {"DFMA", arithmetic, "r=fff", numbers<realFused>, Role::Compute, twoWords},
    {"HADD2 HADD2.F32", halfArithmetic, "r=ff", numbers<realSum>},
    {"HMUL2", halfArithmetic, "r=ff", numbers<realProduct>},
    {"HFMA2", halfArithmetic, "r=fff", numbers<realFused>},
    {"FMNMX FMNMX3 HMNMX2", "FTZ NAN BF16_V2", "r=ffFp", numbers<realMinOrMax>},
    {"FSET HSET2", relations, "r=ffp", numbers<realSet>},
    {"DSETP.MIN DSETP.MAX", "AND OR XOR", "pp=ffp", chooseDouble},
    {"FSETP DSETP", relations, "pp=ffp", compareReals},
    {"HSETP2", relations, "pp=ffp", compareHalves},
    {"FSEL", "", "r=ffp", selectFloat},
    {"FCHK", "", "p=ff", checkDivision},
    {"MUFU.RCP MUFU.RSQ MUFU.SQRT MUFU.EX2 MUFU.LG2", "", "r=f", special},
    {"MUFU.RCP64H MUFU.RSQ64H", "", "r=f", specialWide},
    {"I2F I2FP", "F16 BF16 F32 F64 U8 S8 U16 S16 U32 S32 U64 S64 RZ RM RP", "r=i", integerToReal, Role::Compute,
     wordsOfFloat},
    {"F2I", "F16 BF16 F32 F64 U8 S8 U16 S16 U32 S32 U64 S64 FTZ NTZ TRUNC FLOOR CEIL", "r=f", realToInteger,
     Role::Compute, wordsOfInteger},
    {"F2F.F32 F2F.F64", "F16 BF16 F32 F64 RZ RM RP FTZ", "r=f", realToReal, Role::Compute, wordsOfFloat},
    {"FRND", "F16 BF16 F64 FTZ TRUNC FLOOR CEIL", "r=f", roundReal, Role::Compute, wordsOfFloat},
    {"F2FP.PACK_AB", "F16 BF16 F32 RZ RELU", "r=ff", packHalves},
});

}  // namespace

std::span<const Opcode> floatOpcodes() { return floatRows; }

}  // namespace bankscope::sass
