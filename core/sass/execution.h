#pragma once

#include "sass/constants.h"
#include "sass/instruction.h"
#include "sass/reasons.h"
#include "sass/recorder.h"
#include "sass/shared_memory.h"
#include "sass/warp.h"

namespace bankscope::sass {

/// What the warps of a block have in common.
struct Machine {
  Machine(const Listing& listing, const Kernel& kernel, const KernelCall& kernelCall, std::span<const Instruction> code)
      : call(kernelCall),
        reasons(kernel, call),
        buffers(listing, kernel, call, reasons),
        constants(listing, kernel, call, reasons, buffers),
        shared(call.trustsAtomicResults),
        recorder(listing, kernel, call, code, reasons) {}

  const KernelCall& call;
  Reasons reasons;
  Buffers buffers;
  Constants constants;
  SharedMemory shared;
  Recorder recorder;
  /// The windows of the pointers that were stored to memory. An unknown value from memory may be such a pointer.
  Causes escaped = 0;
  /// Why threads were let go before their last barriers, if any were.
  Causes leftEarly = 0;
};

/// One instruction, as one group of lanes runs it. An opcode reads its sources and writes its results through this, by
/// the numbers of their slots. Sources must be read before results are written, since a register may be both.
class Execution {
 public:
  Execution(const Instruction& running, const LaneGroup& runners, Warp& ofWarp, Machine& ofBlock)
      : instruction(running), group(runners), warp(ofWarp), machine(ofBlock), guard(truthOf(instruction.guard)) {
    guard.on &= group.lanes;
    guard.off |= ~group.lanes;
  }

  bool has(Modifier modifier) const { return instruction.has(modifier); }
  const Operand& operand(int slot) const { return instruction.slots[slot]; }
  bool isPresent(int slot) const { return operand(slot).kind != OperandKind::Absent; }
  /// The lanes that run it, or may.
  LaneMask lanes() const { return ~guard.off; }

  /// The bits of a source, without its signs. With `word`, those of a later register of a wide operand.
  Words bits(int slot, int word = 0) const;
  Pairs wideBits(int slot) const;
  /// A source as an integer, with its `-` or `~` applied. An absent one is 0.
  Words integer(int slot) const;
  Pairs wideInteger(int slot) const;
  /// A source of that type, widened to 64 bits.
  Pairs integer(int slot, NumberType type) const;
  Truths truth(int slot, bool ifAbsent = true) const;
  /// The offset that an address or a constant's brackets come to.
  Words offset(const Operand& address) const;
  Words constant(const Operand& operand, int word, int bytes) const;
  const Words& registerAt(RegisterId first, int word = 0) const {
    const RegisterId id = first == zeroRegister ? first : first + word;
    return warp.guarded.empty() ? warp.registers[id] : guardedRegister(id);
  }

  /// A result in an absent slot is dropped.
  void write(int slot, const Words& value, int word = 0);
  void write(int slot, const Pairs& value);
  void write(int slot, const Truths& value);
  void forgetResults(Causes why);
  /// Why the results are unknown where they are not worked out: because a source is, or else because of that.
  Causes whyNotWorkedOut() const;

  const Instruction& instruction;
  const LaneGroup& group;
  Warp& warp;
  Machine& machine;
  /// It is off for every lane outside the group.
  Truths guard;

 private:
  Truths truthOf(const Operand& operand) const;
  /// A register, without the marks that only lanes outside the group have earned.
  Words ownValueOf(RegisterId first, int word = 0) const;
  void writeUnderUnknownGuard(RegisterId id, const Words& value);
  const Words& guardedRegister(RegisterId id) const;
};

/// For a load whose data no setting can give, as from a texture.
inline void loadGlobal(Execution& x) { x.forgetResults(cause::data | x.machine.escaped); }

/// Makes a result unknown in those lanes.
void forgetResult(Warp& warp, const Operand& result, int words, LaneMask lanes, Causes why);

}  // namespace bankscope::sass
