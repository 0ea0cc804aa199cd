#include <bit>

#include "sass/execution.h"
#include "sass/scanning.h"

// Opcodes whose results are not worked out. All that matters is which registers they overwrite, and whether they reach
// shared memory.

namespace bankscope::sass {
namespace {

/// The modifier after the name, which for a matrix product is its shape.
std::string_view shapeOf(const Instruction& instruction) {
  std::string_view modifiers = instruction.mnemonic;
  while (!modifiers.empty() && (modifiers[0] < '0' || modifiers[0] > '9')) takeUntil(modifiers, ".");
  return takeUntil(modifiers, ".");
}

int accumulatorBits(const Instruction& instruction) {
  if (instruction.mnemonic.starts_with('D')) return 64;
  return instruction.mnemonic.starts_with('I') || instruction.floatType() != halfFormat ? 32 : 16;
}

/// A warp holds 16 × 8 sums, or 8 × 8.
int wordsOfWarpProduct(const Instruction& instruction, int /*slot*/) {
  const int rows = shapeOf(instruction).starts_with("16") ? 16 : 8;
  return std::max(2, rows * 8 / warpLanes * accumulatorBits(instruction) / 32);
}

/// Four warps hold 64 × N sums.
int wordsOfGroupProduct(const Instruction& instruction, int /*slot*/) {
  std::string_view shape = shapeOf(instruction);
  takeUntil(shape, "x");
  const std::int64_t columns = std::clamp<std::int64_t>(numberAt(takeUntil(shape, "x")).value_or(256), 8, 256);
  return static_cast<int>(columns) / 2 * accumulatorBits(instruction) / 32;
}

/// A load from tensor memory repeats its shape `.xN` times.
int wordsOfTensorLoad(const Instruction& instruction, int /*slot*/) {
  std::string_view modifiers = instruction.mnemonic;
  takeUntil(modifiers, ".x");
  const std::int64_t times = std::clamp<std::int64_t>(numberAt(takeUntil(modifiers, ".")).value_or(1), 1, 128);
  const int words =
      1 + int{contains(instruction.mnemonic, "128bit")} + 3 * int{contains(instruction.mnemonic, "256bit")};
  return static_cast<int>(times) * words;
}

/// The second register takes a texel's first two components, and the first register the others. A mask after the
/// texture's shape may leave some out.
int wordsOfTexel(const Instruction& instruction, int slot) {
  const Operand& last = instruction.slots.back();
  const int components = last.kind == OperandKind::Integer ? std::popcount(static_cast<Word>(last.value) & 0xf) : 4;
  return slot == 2 ? std::min(components, 2) : std::max(components - 2, 0);
}

int fourWords(const Instruction& /*instruction*/, int /*slot*/) { return 4; }

/// No warp waits for an mbarrier here, since nothing that it could learn by waiting is known anyway.
void testPhase(Execution& x) { x.write(0, Truths::where(allLanes)); }

constexpr auto opaqueRows = std::to_array<Opcode>({
    {"NOP YIELD MEMBAR FENCE ERRBAR CGAERRBAR CCTL CCTLL CCTLT NANOSLEEP PMTRIG ENDCOLLECTIVE WARPGROUP "
     "WARPGROUPSET ACQBULK ACQSHMINIT PREEXIT UTMACMDFLUSH UTMACCTL UTMAPF UBLKPF USETSHMSZ UVIRTCOUNT STTM UTCSHIFT "
     "SUST "
     "SURED",
     "*", "=*"},

    // These are the forms of one word that the rows of other files leave out.
    {"MUFU", "SIN COS TANH EX2 RCP RSQ LG2 SQRT F16 BF16 BF16_V2 PACKED", "r=f"},
    {"FMUL FFMA", "FMZ RZ RM RP SAT", "r=ffF"},
    {"F2FP F2IP", "*", "r=fFF"},
    {"I2I I2IP VABSDIFF4 PRMT VIADD VHMNMX", "*", "r=fFFP"},
    {"VIMNMX VIMNMX3 VIADDMNMX", "U16x2 S16x2 U8x4 S8x4 RELU", "rPP=iiIp"},
    {"MOVM", "*", "r=r"},
    {"FADD2 FMUL2 FFMA2 LEPC", "*", "r=*", nullptr, Role::Compute, twoWords},

    {"HMMA IMMA BMMA DMMA QMMA OMMA", "*", "r=*", nullptr, Role::Compute, wordsOfWarpProduct},
    {"LDTM", "*", "r=*", nullptr, Role::Compute, wordsOfTensorLoad},
    {"UTCATOMSWS", "*", "PR=*"},
    {"TEX TLD TLD4 TXD", "*", "Prr=*", loadGlobal, Role::Compute, wordsOfTexel},
    {"SULD.D", "*", "Pr=*", loadGlobal},
    {"SULD.P", "*", "Pr=*", loadGlobal, Role::Compute, fourWords},

    {"HGMMA IGMMA QGMMA BGMMA", "*", "r=*", nullptr, Role::Uncosted, wordsOfGroupProduct},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCCP UTMASTG UTMAREDG UBLKCP.G UBLKRED.G", "*", "=*", nullptr, Role::Uncosted},
    {"SYNCS.PHASECHK", "*", "p=m*", testPhase, Role::Asynchronous},
    {"SYNCS", "*", "R=*", nullptr, Role::Asynchronous, twoWords},
    {"UBLKCP UBLKRED UTMALDG ARRIVES STAS REDAS UTCBAR UGETNEXTWORKID", "*", "=*", nullptr, Role::Asynchronous},
});

}  // namespace

std::span<const Opcode> opaqueOpcodes() { return opaqueRows; }

}  // namespace bankscope::sass
