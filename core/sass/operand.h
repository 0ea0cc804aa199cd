#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace bankscope::sass {

/// R0 to R254, RZ, and then the uniform registers. Those are kept for each lane too, which lets an opcode serve for its
/// uniform twin.
using RegisterId = std::uint16_t;
inline constexpr RegisterId stackPointer = 1;
/// A function of the runtime returns its value in this register and the next.
inline constexpr RegisterId returnedValue = 4;
inline constexpr RegisterId zeroRegister = 255;
inline constexpr RegisterId firstUniformRegister = 256;
inline constexpr RegisterId registerCount = 384;

/// The register after the last that a result of that many words fills. Nothing is written to RZ, or past it.
constexpr RegisterId endOfResult(RegisterId first, int words) {
  return static_cast<RegisterId>(std::min<int>(first + words, first <= zeroRegister ? zeroRegister : registerCount));
}

/// P0 to P6, PT, and then the uniform predicates.
inline constexpr RegisterId truePredicate = 7;
inline constexpr RegisterId firstUniformPredicate = 8;
inline constexpr RegisterId predicateCount = 16;

/// B0 to B15, at which lanes that have parted meet again.
inline constexpr RegisterId convergenceBarrierCount = 16;

enum class OperandKind : std::uint8_t {
  Absent,
  Register,
  Predicate,
  /// `R2.SIGN`, which serves as a predicate.
  SignBit,
  ConvergenceBarrier,
  /// `0x10`, which gives the bits themselves.
  Integer,
  /// `0.5` or `+INF`, whose bits depend on the opcode.
  Real,
  /// `c[0x0][R2+0x10]`
  Constant,
  /// `[R2.X4+UR4+0x10]`
  Memory,
  /// `` `(.L_x_3) ``
  Label,
  /// Anything else, such as `SR_TID.X`.
  Name,
};

struct Operand {
  OperandKind kind = OperandKind::Absent;
  /// The register, predicate or barrier. An address has one of each kind of register, and RZ for one that it lacks.
  RegisterId id = zeroRegister;
  RegisterId uniform = zeroRegister;
  std::uint8_t bank = 0;
  /// What an address multiplies its register by.
  std::uint8_t scale = 1;
  /// The address has a register that is marked as 32 bits wide.
  bool narrow = false;
  /// `-R2`, `|R2|`, and `~R2` or `!P0`.
  bool negated = false;
  bool absolute = false;
  bool inverted = false;
  /// How far `.B1` or `.H1` shifts the register down.
  std::uint8_t shift = 0;
  /// For a pair of halves: which half of the register gives the lower one, and which the upper.
  std::uint8_t lowHalf = 0;
  std::uint8_t highHalf = 1;
  /// `.F32`: it holds one float, which stands for both halves.
  bool isFloat = false;
  /// An integer, an address's offset, or the index of the instruction that a label marks.
  std::int64_t value = 0;
  double real = 0;
  /// As it is spelled, or a label's name. It points into the listing.
  std::string_view text;
};

/// What has none of the known forms is a `Name`, which only an opcode that ignores it will take.
Operand parseOperand(std::string_view text);

}  // namespace bankscope::sass
