#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sass/listing.h"
#include "sass/operand.h"
#include "trace/float_formats.h"

namespace bankscope::sass {

/// The modifiers that some opcode asks about. Those that change no value need only be in the opcode's row.
inline constexpr auto meaningfulModifiers = std::to_array<std::string_view>(
    {"64",    "128",   "256",       "2",          "4",      "WIDE",   "U8",     "S8", "U16",  "S16",  "U32", "S32",
     "U64",   "S64",   "F16",       "BF16",       "F32",    "F64",    "HI",     "X",  "EX",   "SX32", "L",   "W",
     "SH",    "RELU",  "BF16_V2",   "PAND",       "LT",     "EQ",     "LE",     "GT", "NE",   "GE",   "LTU", "EQU",
     "LEU",   "GTU",   "NEU",       "GEU",        "NUM",    "NAN",    "AND",    "OR", "XOR",  "MIN",  "MAX", "SUM",
     "ADD",   "INC",   "POPC",      "EXCH",       "CAS",    "CAST",   "RZ",     "RM", "RP",   "FTZ",  "SAT", "NTZ",
     "TRUNC", "FLOOR", "CEIL",      "BF",         "B1",     "B2",     "B3",     "UP", "DOWN", "BFLY", "ALL", "ANY",
     "RCP",   "RSQ",   "SQRT",      "EX2",        "LG2",    "RCP64H", "RSQ64H", "2A", "M2",   "M4",   "M8",  "D2",
     "D4",    "D8",    "DIV",       "CONV",       "ARV",    "RED",    "CLEAR",  "S",  "G",    "D",    "32",  "H_AND",
     "ABS",   "T",     "EXCLUSIVE", "COLLECTIVE", "BYPASS", "ZFILL"});

/// One of those. Naming another does not compile.
struct Modifier {
  // NOLINTNEXTLINE(google-explicit-constructor): `has("WIDE")` should read as the listing does.
  consteval Modifier(const char* name) {
    while (meaningfulModifiers.at(bit) != name) ++bit;
  }

  std::size_t bit = 0;
};

/// What a modifier such as `.U16` or `.F32` says of a value.
struct NumberType {
  int bits = 32;
  bool isSigned = true;
  std::optional<FloatFormat> format;
};

/// What the block and the analysis of its flow must know of an opcode, besides its results. The order matters: the
/// roles after `Asynchronous` steer the lanes, and the opcodes of those from `Branch` on have a predicate in their
/// first slot.
enum class Role : std::uint8_t {
  Compute,
  /// It issues a request.
  Shared,
  /// It does so if its pointer leads into shared memory.
  GenericLoad,
  GenericStore,
  LocalStore,
  GlobalStore,
  /// It reads shared memory in a way that has no cost rule.
  Uncosted,
  /// Likewise, but it writes there or orders what others do, out of step with the warp.
  Asynchronous,
  /// It waits for other blocks.
  ClusterBarrier,
  Branch,
  TableBranch,
  Call,
  ExternalCall,
  Return,
  Exit,
  Trap,
  /// BSSY, BSYNC and BREAK.
  ConvergenceStart,
  ConvergenceWait,
  ConvergenceLeave,
  WarpBarrier,
  BlockBarrier,
  /// The table has no row for it.
  Unknown,
};

class Execution;
struct Instruction;

/// 2 for `.64` or `.WIDE`, 4 for `.128`, and otherwise 1.
int wordsByModifier(const Instruction& instruction, int slot);
/// 2 for `.U64` or `.S64`, and otherwise 1.
int wordsOfInteger(const Instruction& instruction, int slot);
constexpr int twoWords(const Instruction& /*instruction*/, int /*slot*/) { return 2; }

/// A row of the table in opcodes/. An instruction takes the first row that fits it.
struct Opcode {
  /// The name, and the modifiers that it must have: "IMAD.WIDE". Several may stand here, with spaces between. A row
  /// also serves for the uniform twin, whose name has a U in front.
  std::string_view names;
  /// The other modifiers that it may have, with spaces between, or "*" for any.
  std::string_view modifiers;
  /// A letter for each slot: the results, "=", and then the sources. A capital marks a slot that may be absent.
  ///
  ///     r  a register             p  a predicate           b  a convergence barrier
  ///     i  an integer's value     f  a float's value       m  an address
  ///     l  a label                n  a name                *  anything more, which gets slots too
  std::string_view operands;
  /// It must write every result. Without one, the results are unknown.
  void (*run)(Execution&) = nullptr;
  Role role = Role::Compute;
  /// How many registers a result fills.
  int (*words)(const Instruction&, int slot) = wordsByModifier;
};

/// The groups of rows, each in its file in opcodes/.
std::span<const Opcode> integerOpcodes();
std::span<const Opcode> floatOpcodes();
std::span<const Opcode> memoryOpcodes();
std::span<const Opcode> globalOpcodes();
std::span<const Opcode> warpOpcodes();
std::span<const Opcode> opaqueOpcodes();

struct Instruction {
  const ListedInstruction* listed = nullptr;
  /// With its modifiers: "IMAD.WIDE.U32".
  std::string_view mnemonic;
  void (*run)(Execution&) = nullptr;
  Role role = Role::Unknown;
  Operand guard{.kind = OperandKind::Predicate, .id = truePredicate};
  /// As the row lays them out.
  std::vector<Operand> slots;
  /// For each slot that is a result, how many registers it fills.
  std::vector<int> resultWords;
  std::bitset<meaningfulModifiers.size()> modifiers;
  /// The modifiers that name types, in their order.
  std::vector<NumberType> types;
  /// The instructions that it may jump to, or call.
  std::vector<std::uint32_t> targets;

  bool has(Modifier modifier) const { return modifiers[modifier.bit]; }
  bool isGuarded() const { return guard.id != truePredicate || guard.inverted; }
  /// The first type of that kind. Without one, it is a signed word, or a float.
  NumberType integerType() const;
  FloatFormat floatType() const;
  /// The first address among the operands. Every opcode that reaches memory has one.
  const Operand& address() const { return *std::ranges::find(slots, OperandKind::Memory, &Operand::kind); }
  /// The bytes that each lane loads or stores.
  int accessBytes() const;
};

/// The instructions point into the kernel.
std::vector<Instruction> decode(const Kernel& kernel);

}  // namespace bankscope::sass
