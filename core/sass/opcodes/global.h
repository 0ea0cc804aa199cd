#pragma once

#include "sass/execution.h"

// What the opcodes of shared and generic memory need of those for global memory.

namespace bankscope::sass {

/// Up to 16 bytes for each lane.
using LoadedWords = std::array<Words, 4>;

inline int wordCountOf(const Execution& x) { return (x.instruction.accessBytes() + 3) / 4; }
int wordsOfAccess(const Instruction& instruction, int slot);
/// Writes a load's results, and widens one of one or two bytes.
void writeLoaded(Execution& x, int slot, const LoadedWords& loaded);

/// The 64-bit address that an operand comes to.
Pairs globalAddressOf(const Execution& x, const Operand& address);

/// These are for those of the instruction's lanes that go to global memory, or may.
LoadedWords readGlobal(Execution& x, const Pairs& address, const Truths& lanes);
void writeGlobal(Execution& x, const Truths& lanes, int slot);
void updateGlobal(Execution& x, const Truths& lanes);

/// One atomic instruction. Its operands follow its address.
struct AtomicOperands {
  /// There is none for an operation whose result is not worked out.
  std::optional<AtomicKind> kind;
  ScalarType type;
  Pairs operand;
  Pairs expected;

  explicit AtomicOperands(const Execution& x);
  std::optional<AtomicUpdate> at(int lane) const;
};

}  // namespace bankscope::sass
