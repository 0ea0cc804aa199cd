#include <bit>

#include "sass/execution.h"
#include "sass/opcodes/comparison.h"

// Moves, and the arithmetic and logic of integers and predicates.

namespace bankscope::sass {
namespace {

void move(Execution& x) { x.write(0, x.integer(1)); }
void moveWide(Execution& x) { x.write(0, x.wideInteger(1)); }
void selectWord(Execution& x) { x.write(0, select(x.truth(3), x.integer(1), x.integer(2))); }
void selectPair(Execution& x) { x.write(0, select(x.truth(3), x.wideInteger(1), x.wideInteger(2))); }

/// A term of a sum whose carries count. Negating inverts and adds 1, so that `a - 0` carries, as a subtraction that
/// does not borrow must.
Pairs addend(const Words& bits, const Operand& signs) {
  const Word flip = signs.negated || signs.inverted ? ~0U : 0;
  return laneWise([flip, one = Pair{signs.negated}](Word word) { return (word ^ flip) + one; }, bits);
}

Pairs addend(const Execution& x, int slot) { return addend(x.bits(slot), x.operand(slot)); }

Pairs sumOf(const Pairs& a, const Pairs& b) { return laneWise(std::plus<>(), a, b); }

Pairs withCarry(const Execution& x, const Pairs& sum, int slot) {
  return x.isPresent(slot) ? laneWise(std::plus<>(), sum, wordsOf(x.truth(slot))) : sum;
}

bool isWanted(const Execution& x, int predicateSlot) {
  return x.isPresent(predicateSlot) && x.operand(predicateSlot).id != truePredicate;
}

/// The nth of a sum's carries.
void writeCarry(Execution& x, int slot, const Pairs& sum, Pair nth = 1) {
  if (isWanted(x, slot)) x.write(slot, laneTest([nth](Pair total) { return total >> 32 >= nth; }, sum));
}

void addThree(Execution& x) {
  if (!x.has("X") && !isWanted(x, 1) && !isWanted(x, 2)) {
    x.write(0,
            laneWiseUpward([](Word a, Word b, Word c) { return a + b + c; }, x.integer(3), x.integer(4), x.integer(5)));
    return;
  }
  const Pairs sum = withCarry(x, withCarry(x, sumOf(sumOf(addend(x, 3), addend(x, 4)), addend(x, 5)), 6), 7);
  x.write(0, lowWords(sum));
  writeCarry(x, 1, sum);
  writeCarry(x, 2, sum, 2);
}

/// Adds 64 bits to 64 bits, and gives the carry out of them too.
std::pair<Pairs, Truths> wideSum(const Execution& x, const Pairs& first, int slot, int carrySlot) {
  const Operand& signs = x.operand(slot);
  const Pairs low = withCarry(x, sumOf(addend(lowWords(first), {}), addend(x, slot)), carrySlot);
  const Pairs second = addend(x.bits(slot, 1), {.inverted = signs.negated || signs.inverted});
  const Pairs high =
      laneWise([](Pair a, Pair b, Pair below) { return (a >> 32) + b + (below >> 32); }, first, second, low);
  return {pairsOf(lowWords(low), lowWords(high)), laneTest([](Pair total) { return total >> 32 != 0; }, high)};
}

void addWide(Execution& x) {
  const Pairs sum = sumOf(sumOf(x.wideInteger(3), x.wideInteger(4)), x.wideInteger(5));
  x.write(0, withCarry(x, sum, 6));
  for (const int slot : {1, 2}) {
    if (isWanted(x, slot)) x.write(slot, Truths::unknown(x.whyNotWorkedOut()));
  }
}

void multiplyAdd(Execution& x) {
  const Words sum =
      laneWiseUpward([](Word a, Word b, Word c) { return a * b + c; }, x.integer(1), x.integer(2), x.integer(3));
  x.write(0, x.isPresent(4) ? laneWise(std::plus<>(), sum, wordsOf(x.truth(4))) : sum);
}

/// `.WIDE` and `.HI` both add 64 bits to the whole product.
void multiplyAddWide(Execution& x) {
  const NumberType type = x.instruction.integerType();
  const auto [sum, carry] = wideSum(x, laneWise(std::multiplies<>(), x.integer(2, type), x.integer(3, type)), 4, 5);
  if (x.has("HI")) {
    x.write(0, highWords(sum));
  } else {
    x.write(0, sum);
  }
  x.write(1, carry);
}

/// LEA shifts, and then adds. The sign of its first source applies to what the shift gives.
void shiftAdd(Execution& x, const Words& high, int countSlot) {
  const auto shifted = [down = x.has("HI") ? 32 : 0](Word low, Word upper, Word count) {
    return static_cast<Word>((Pair{upper} << 32 | low) << count % 32 >> down);
  };
  const Pairs first = addend(laneWise(shifted, x.bits(2), high, x.bits(countSlot)), x.operand(2));
  const Pairs sum = withCarry(x, sumOf(first, addend(x, 3)), countSlot + 1);
  x.write(0, lowWords(sum));
  writeCarry(x, 1, sum);
}

void shiftAddWord(Execution& x) {
  shiftAdd(x, laneWise([](Word low) { return 0 - (low >> 31); }, x.bits(2)), 4);
}
void shiftAddPair(Execution& x) { shiftAdd(x, x.bits(4), 5); }

void funnelShift(Execution& x) {
  const NumberType type = x.instruction.integerType();
  const bool left = x.has("L");
  const bool high = x.has("HI");
  // Half of the pair cannot reach the result of these two, so it need not be known.
  const Words lower = !left && high ? Words::all(0) : x.integer(1);
  const Words upper = left && !high ? Words::all(0) : x.integer(3);
  const auto shift = [&, wraps = x.has("W")](Word low, Word count, Word top) {
    const Word by = wraps ? count & (type.bits - 1) : std::min<Word>(count, type.bits);
    const Pair pair = Pair{top} << 32 | low;
    const Pair flip = type.isSigned && !left ? 0 - (pair >> 63) : 0;
    const Pair moved = left ? pair << by % 64 : (pair ^ flip) >> by % 64;
    return static_cast<Word>(((by == 64 ? 0 : moved) ^ flip) >> (high ? 32 : 0));
  };
  x.write(0, laneWise(shift, lower, x.integer(2), upper));
}

/// Bit n of the table is the result for the inputs that spell n, the first input being the highest bit.
Word lookUp(Word table, Word a, Word b, Word c) {
  const auto choose = [](Word chooser, Word whenSet, Word whenClear) {
    return (chooser & whenSet) | (~chooser & whenClear);
  };
  const auto entry = [table](int n) { return 0 - (table >> n & 1); };
  return choose(a, choose(b, choose(c, entry(7), entry(6)), choose(c, entry(5), entry(4))),
                choose(b, choose(c, entry(3), entry(2)), choose(c, entry(1), entry(0))));
}

Word knownBits(const Words& value, int lane) {
  if (hasLane(value.known, lane)) return ~0U;
  return hasLane(value.halfKnown, lane) ? 0xffff : 0;
}

LaneMask differInLowHalves(const Words& a, const Words& b) {
  return laneTest([](Word first, Word second) { return ((first ^ second) & 0xffff) != 0; }, usingBits(a, 16),
                  usingBits(b, 16))
      .on;
}

void logic(Execution& x) {
  const auto table = static_cast<Word>(x.operand(5).value);
  const std::array inputs{x.integer(2), x.integer(3), x.integer(4)};
  Words result = laneWiseUpward([table](Word a, Word b, Word c) { return lookUp(table, a, b, c); }, inputs[0],
                                inputs[1], inputs[2]);
  // An unknown input does no harm where the others leave it no say, as in `unknown & 0`.
  if (!result.knows(x.lanes()) && inputs[0].known + Pair{inputs[1].known} + inputs[2].known > allLanes) {
    for (const int lane : LanesOf(x.lanes() & ~result.known)) {
      const auto input = [&](int n, Word guess) {
        const Word guessed = (0 - (guess >> n & 1)) & ~knownBits(inputs[n], lane);
        return (inputs[n].of[lane] & knownBits(inputs[n], lane)) | guessed;
      };
      const auto outcome = [&](Word guess) { return lookUp(table, input(0, guess), input(1, guess), input(2, guess)); };
      result.of[lane] = outcome(0);
      Word guess = 7;
      while (guess > 0 && outcome(guess) == result.of[lane]) --guess;
      if (guess == 0) result.known |= laneBit(lane);
    }
  }
  if (x.isPresent(0)) {
    const Truths isSet = laneTest([](Word word) { return word != 0; }, result);
    x.write(0, x.has("PAND") ? isSet & x.truth(6) : isSet | x.truth(6, false));
  }
  x.write(1, result);
}

Truths lookUp(std::int64_t table, std::span<const Truths> inputs) {
  if (inputs.empty()) return Truths::where((table & 1) != 0 ? allLanes : 0);
  const std::span<const Truths> rest = inputs.subspan(1);
  return select(inputs.front(), lookUp(table >> (1 << rest.size()), rest), lookUp(table, rest));
}

void predicateLogic(Execution& x) {
  const std::array inputs{x.truth(2), x.truth(3), x.truth(4)};
  x.write(0, lookUp(x.operand(5).value, inputs));
  if (isWanted(x, 1)) x.write(1, lookUp(x.operand(6).value, inputs));
}

/// Flips the sign bit of signed numbers, so that they compare as unsigned ones do.
Pairs ordered(const Execution& x, int slot) {
  const NumberType type = x.instruction.integerType();
  return laneWise([flip = Pair{type.isSigned} << 63](Pair number) { return number ^ flip; }, x.integer(slot, type));
}

void compareIntegers(Execution& x) {
  const Pairs a = ordered(x, 2);
  const Pairs b = ordered(x, 3);
  const Relation relation(x);
  Truths outcome = laneTest(relation, a, b);
  const bool isEquality = relation.less == relation.greater;
  if (isEquality && outcome.known() != allLanes)
    (relation.equal ? outcome.off : outcome.on) |= differInLowHalves(x.integer(2), x.integer(3));
  // `.EX` compares the upper words of longer numbers. Where those are equal, the lower ones have decided.
  if (x.has("EX") && isEquality) {
    outcome = relation.equal ? outcome & x.truth(5) : outcome | x.truth(5);
  } else if (x.has("EX")) {
    outcome = select(laneTest(std::equal_to<>(), a, b), x.truth(5), outcome);
  }
  writeOutcome(x, outcome, 4);
}

/// The least where the predicate is on, and else the greatest.
Pairs extreme(const Execution& x, const Pairs& a, const Pairs& b, const Truths& least) {
  const Pair flip = Pair{x.instruction.integerType().isSigned} << 63;
  const Truths isLess = laneTest([flip](Pair first, Pair second) { return (first ^ flip) < (second ^ flip); }, a, b);
  const Pairs chosen = select(isLess ^ least, b, a);
  return x.has("RELU") ? laneWise([](Pair number) { return number >> 63 != 0 ? 0 : number; }, chosen) : chosen;
}

/// The predicates that these may give besides have not been seen in use, so they are left unknown.
template <int Result>
void minOrMax(Execution& x) {
  const NumberType type = x.instruction.integerType();
  const Pairs chosen = extreme(x, x.integer(3, type), x.integer(4, type), x.truth(5));
  for (int slot = 0; slot < 3; ++slot) {
    if (slot != Result && isWanted(x, slot)) x.write(slot, Truths::unknown(x.whyNotWorkedOut()));
  }
  x.write(Result, chosen);
}

void minOrMaxOfThree(Execution& x) {
  const NumberType type = x.instruction.integerType();
  x.write(0,
          extreme(x, extreme(x, x.integer(1, type), x.integer(2, type), x.truth(4)), x.integer(3, type), x.truth(4)));
}

void addThenMinOrMax(Execution& x) {
  const NumberType type = x.instruction.integerType();
  const auto sum = [&type](Word a, Word b) { return extended(a + b, 32, type.isSigned); };
  x.write(0, extreme(x, laneWise(sum, x.integer(1), x.integer(2)), x.integer(3, type), x.truth(4)));
}

/// Writes a function of the sources that follow the result. Speed matters little for the opcodes that use it.
void writeFunction(Execution& x, Word (*function)(const Execution&, Word, Word, Word)) {
  const auto source = [&](std::size_t slot) {
    return slot < x.instruction.slots.size() ? x.integer(static_cast<int>(slot)) : Words::all(0);
  };
  x.write(0, laneWise([&](Word a, Word b, Word c) { return function(x, a, b, c); }, source(1), source(2), source(3)));
}

template <Word (*Function)(const Execution&, Word, Word, Word)>
void each(Execution& x) {
  writeFunction(x, Function);
}

Word absolute(const Execution& /*x*/, Word a, Word /*b*/, Word /*c*/) { return a >> 31 != 0 ? 0 - a : a; }
Word countBits(const Execution& /*x*/, Word a, Word /*b*/, Word /*c*/) { return std::popcount(a); }

Word reverseBits(const Execution& /*x*/, Word a, Word /*b*/, Word /*c*/) {
  Word reversed = 0;
  for (const int bit : LanesOf(a)) reversed |= 1U << (31 - bit);
  return reversed;
}

/// The place of the highest bit that differs from the sign, or with `.SH` its distance from the top.
Word findLeadingOne(const Execution& x, Word a, Word /*b*/, Word /*c*/) {
  const Word bits = x.instruction.integerType().isSigned && a >> 31 != 0 ? ~a : a;
  return x.has("SH") && bits != 0 ? std::countl_zero(bits) : 31 - std::countl_zero(bits);
}

Word bitCount(const Execution& x, Word count) { return x.has("W") ? count % 32 : std::min(count, 32U); }

Word bitMask(const Execution& x, Word first, Word count, Word /*c*/) {
  return static_cast<Word>(((Pair{1} << bitCount(x, count)) - 1) << bitCount(x, first));
}

Word signExtend(const Execution& x, Word a, Word count, Word /*c*/) {
  const auto bits = static_cast<int>(bitCount(x, count));
  return bits == 0 ? 0 : static_cast<Word>(extended(a, bits, x.instruction.integerType().isSigned));
}

Word addDifference(const Execution& x, Word a, Word b, Word c) {
  const Word flip = Word{x.instruction.integerType().isSigned} << 31;
  return c + ((a ^ flip) < (b ^ flip) ? b - a : a - b);
}

/// Four bytes by four bytes, or with `.2A` two halves by the lower or upper two bytes.
Word dotProduct(const Execution& x, Word a, Word b, Word c) {
  const std::vector<NumberType>& types = x.instruction.types;
  const int bits = x.has("2A") ? 16 : 8;
  for (int n = 0; n < 32 / bits; ++n) {
    c += static_cast<Word>(extended(a >> bits * n, bits, types.front().isSigned) *
                           extended(b >> 8 * (x.has("HI") ? n + 2 : n) % 32, 8, types.back().isSigned));
  }
  return c;
}

/// Each digit of the selector picks one of the eight bytes, or with its top bit that byte's sign.
void permute(Execution& x) {
  const Words a = x.integer(1);
  const Words selector = x.integer(2);
  const Words b = x.integer(3);
  Words result = Words::unknown(a.causes | selector.causes | b.causes);
  for (const int lane : LanesOf(x.lanes() & selector.lowHalfKnown() & (a.lowHalfKnown() | b.lowHalfKnown()))) {
    int knownBytes = 4;
    for (int n = 0; n < 4; ++n) {
      const Word digit = selector.of[lane] >> 4 * n;
      const Words& source = (digit & 4) != 0 ? b : a;
      const Word byte = source.of[lane] >> 8 * (digit & 3) & 0xff;
      result.of[lane] |= ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * n;
      if (knownBits(source, lane) >> 8 * (digit & 3) == 0) knownBytes = std::min(knownBytes, n);
    }
    if (knownBytes >= 2) (knownBytes == 4 ? result.known : result.halfKnown) |= laneBit(lane);
  }
  x.write(0, result);
}

/// `PR` stands for P0 to P6, and `UPR` for their uniform twins.
RegisterId firstPredicateOf(const Operand& all) { return all.text == "UPR" ? firstUniformPredicate : 0; }

void predicatesToRegister(Execution& x) {
  const int shift = 8 * (int{x.has("B1")} + 2 * int{x.has("B2")} + 3 * int{x.has("B3")});
  Words result = x.integer(2);
  for (const int n : LanesOf(x.operand(3).value & 0x7f)) {
    const auto insert = [at = n + shift](Word word, Word bit) { return (word & ~(1U << at)) | bit << at; };
    result = laneWise(insert, result, wordsOf(x.warp.predicates[firstPredicateOf(x.operand(1)) + n]));
  }
  x.write(0, result);
}

void registerToPredicates(Execution& x) {
  const int predicates = static_cast<int>(x.instruction.resultWords.size());
  const Words source = x.integer(predicates);
  for (int slot = 0; slot < predicates; ++slot) {
    x.write(slot, laneTest([bit = x.operand(slot).id % 8](Word word) { return (word >> bit & 1) != 0; }, source));
  }
}

constexpr auto integerRows = std::to_array<Opcode>({
    {"MOV.64", "", "r=i", moveWide},
    {"MOV", "", "r=i", move},
    {"SEL.64", "", "r=iip", selectPair},
    {"SEL", "", "r=iip", selectWord},
    {"IADD.64 IADD3.64", "X", "rPP=iiIP", addWide},
    {"IADD IADD3", "X", "rPP=iiIPP", addThree},
    {"VIADD", "U32 S32", "rPP=iiI", addThree},
    {"IMAD.WIDE IMAD.HI IMUL.WIDE IMUL.HI", "U32 X", "rP=iiIP", multiplyAddWide},
    {"IMAD IMUL", "U32 X MOV SHL IADD", "r=iiIP", multiplyAdd},
    {"LEA.HI.SX32", "X", "rP=iiiP", shiftAddWord},
    {"LEA.HI", "X", "rP=iiiiP", shiftAddPair},
    {"LEA", "X", "rP=iiiP", shiftAddWord},
    {"SHF.L SHF.R", "W U32 S32 U64 S64 HI", "r=iii", funnelShift},
    {"LOP3.LUT", "PAND", "Pr=iiiiP", logic},
    {"PLOP3.LUT", "", "pp=pppii", predicateLogic},
    {"ISETP", "LT EQ LE GT NE GE U32 S32 U64 S64 AND OR XOR EX", "pp=iipP", compareIntegers},
    {"IMNMX VIMNMX", "U32 S32 RELU", "rPP=iip", minOrMax<0>},
    {"IMNMX", "U32 S32 U64 S64", "ppr=iipP", minOrMax<2>, Role::Compute, wordsOfInteger},
    {"VIMNMX3", "U32 S32 RELU", "r=iiip", minOrMaxOfThree},
    {"VIADDMNMX", "U32 S32 RELU", "r=iiip", addThenMinOrMax},
    {"IABS", "", "r=i", each<absolute>},
    {"POPC", "", "r=i", each<countBits>},
    {"BREV", "", "r=i", each<reverseBits>},
    {"FLO", "U32 SH", "r=i", each<findLeadingOne>},
    {"BMSK", "W", "r=ii", each<bitMask>},
    {"SGXT", "W U32", "r=ii", each<signExtend>},
    {"VABSDIFF", "U32", "r=iii", each<addDifference>},
    {"IDP.U8 IDP.S8", "4A 2A LO HI U8 S8 U16 S16", "r=iii", each<dotProduct>},
    {"PRMT", "", "r=iii", permute},
    {"P2R UP2UR", "B1 B2 B3", "r=nii", predicatesToRegister},
    // The decoder has put the predicates that the mask names in the place of `PR`.
    {"R2P UR2UP", "", "PPPPPPP=i", registerToPredicates},
});

}  // namespace

std::span<const Opcode> integerOpcodes() { return integerRows; }

}  // namespace bankscope::sass
