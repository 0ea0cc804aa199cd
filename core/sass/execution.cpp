#include "sass/execution.h"

#include <cmath>

namespace bankscope::sass {
namespace {

/// Applies an operand's `-` or `~`.
template <class T>
auto signOf(const Operand& operand) {
  return [one = T{operand.negated}](T bits) -> T { return ~bits + one; };
}

}  // namespace

inline Words Execution::ownValueOf(RegisterId first, int word) const {
  Words value = registerAt(first, word);
  if ((value.causes & cause::premises) != 0 && (warp.onPremises[first + word] & group.lanes) == 0)
    value.causes &= ~cause::premises;
  return value;
}

Words Execution::offset(const Operand& address) const {
  const auto sum = [scale = address.scale, rest = static_cast<std::uint32_t>(address.value)](
                       std::uint32_t own, std::uint32_t uniform) { return own * scale + uniform + rest; };
  Words offsets = laneWise(sum, registerAt(address.id), registerAt(address.uniform));
  if ((offsets.causes & cause::premises) != 0)
    offsets.causes = ownValueOf(address.id).causes | ownValueOf(address.uniform).causes;
  return offsets;
}

Words Execution::constant(const Operand& operand, int word, int bytes) const {
  if (operand.id == zeroRegister && operand.uniform == zeroRegister) {
    const Constants::Value read =
        machine.constants.read(operand.bank, static_cast<std::uint32_t>(operand.value) + 4 * word, bytes);
    Words same = Words::all(read.bits);
    same.known = read.isKnown ? allLanes : 0;
    same.halfKnown = read.isHalfKnown ? allLanes : 0;
    same.causes = read.causes;
    return same;
  }
  const Words offsets = offset(operand);
  Words value = Words::unknown(offsets.causes);
  for (const int lane : LanesOf(lanes() & offsets.known)) {
    const Constants::Value read = machine.constants.read(operand.bank, offsets.of[lane] + 4 * word, bytes);
    value.of[lane] = read.bits;
    value.known |= read.isKnown ? laneBit(lane) : 0;
    value.causes |= read.causes;
  }
  return value;
}

Words Execution::bits(int slot, int word) const {
  const Operand& source = operand(slot);
  if (source.kind == OperandKind::Register && source.shift == 0) return ownValueOf(source.id, word);
  const auto selected = [&](const Words& whole) {
    if (source.shift == 0) return whole;
    return laneWise([shift = source.shift](std::uint32_t all) { return all >> shift; }, whole);
  };
  switch (source.kind) {
    case OperandKind::Register:
      return selected(registerAt(source.id, word));
    case OperandKind::Constant:
      return selected(constant(source, word, 4));
    case OperandKind::Real:
      // A listing shows no NaN's bits.
      if (std::isnan(source.real)) return Words::unknown(machine.reasons.ofInstruction(*instruction.listed));
      return Words::all(static_cast<std::uint32_t>(encodeFloat({source.real}, floatFormat)));
    default:
      return Words::all(static_cast<std::uint32_t>(source.value >> (word == 0 ? 0 : 32)));
  }
}

Pairs Execution::wideBits(int slot) const { return pairsOf(bits(slot), bits(slot, 1)); }

Words Execution::integer(int slot) const {
  const Operand& source = operand(slot);
  return source.negated || source.inverted ? laneWiseUpward(signOf<Word>(source), bits(slot)) : bits(slot);
}

Pairs Execution::wideInteger(int slot) const {
  const Operand& source = operand(slot);
  return source.negated || source.inverted ? laneWise(signOf<Pair>(source), wideBits(slot)) : wideBits(slot);
}

Pairs Execution::integer(int slot, NumberType type) const {
  if (type.bits == 64) return wideInteger(slot);
  return laneWise([&type](std::uint32_t word) { return extended(word, type.bits, type.isSigned); },
                  usingBits(integer(slot), type.bits));
}

Truths Execution::truthOf(const Operand& operand) const {
  const bool isSign = operand.kind == OperandKind::SignBit;
  Truths truths = isSign ? laneTest([](std::uint32_t word) { return word >> 31 != 0; }, registerAt(operand.id))
                         : warp.predicates[operand.id];
  if (!isSign && (warp.predicatesOnPremises[operand.id] & group.lanes) == 0) truths.causes &= ~cause::premises;
  return operand.inverted ? !truths : truths;
}

Truths Execution::truth(int slot, bool ifAbsent) const {
  return isPresent(slot) ? truthOf(operand(slot)) : Truths::where(ifAbsent ? allLanes : 0);
}

void Execution::write(int slot, const Words& value, int word) {
  const RegisterId first = operand(slot).id;
  if (first == zeroRegister || first + word == zeroRegister) return;
  Words& target = warp.registers[first + word];
  const LaneMask alive = warp.convergence.alive();
  const Causes causes = value.knows(lanes()) ? value.causes & cause::marks : value.causes;
  LaneMask& onPremises = warp.onPremises[first + word];
  onPremises = (onPremises & ~guard.on) | ((causes & cause::premises) != 0 ? lanes() : 0);
  if (guard.known() != allLanes) {
    onPremises |= (guard.causes & cause::premises) != 0 ? lanes() : 0;
    writeUnderUnknownGuard(first + word, value);
    return;
  }
  if (!warp.guarded.empty()) warp.dropGuarded(OperandKind::Register, first + word);
  if (guard.on == alive) {
    if (value.lowHalfKnown() != 0) target.of = value.of;
    target.known = value.known;
    target.halfKnown = value.halfKnown;
    target.causes = causes;
    return;
  }
  const Causes kept = target.knows(alive & ~guard.on) ? target.causes & cause::marks : target.causes;
  target = select(guard, value, target);
  target.causes = causes | kept;
}

void Execution::writeUnderUnknownGuard(RegisterId id, const Words& value) {
  GuardedValue ifRun{id, instruction.guard.id, instruction.guard.inverted,
                     select(Truths::where(lanes()), value, registerAt(id))};
  warp.registers[id] = select(guard, value, warp.registers[id]);
  warp.dropGuarded(OperandKind::Register, id);
  warp.guarded.push_back(ifRun);
}

const Words& Execution::guardedRegister(RegisterId id) const {
  for (const GuardedValue& each : warp.guarded) {
    if (each.id == id && each.predicate == instruction.guard.id && each.inverted == instruction.guard.inverted)
      return each.value;
  }
  return warp.registers[id];
}

void Execution::write(int slot, const Pairs& value) {
  write(slot, lowWords(value));
  if (instruction.resultWords[slot] > 1) write(slot, highWords(value), 1);
}

void Execution::write(int slot, const Truths& value) {
  if (operand(slot).kind != OperandKind::Predicate || operand(slot).id == truePredicate) return;
  Truths& target = warp.predicates[operand(slot).id];
  const LaneMask alive = warp.convergence.alive();
  const auto doubt = [](const Truths& truths, LaneMask lanes) {
    return (lanes & ~truths.known()) != 0 ? truths.causes & ~(cause::windows | cause::buffers)
                                          : truths.causes & cause::premises;
  };
  const Causes kept = guard.on == alive ? 0 : doubt(target, alive & ~guard.on);
  const Causes causes = doubt(value, lanes()) | kept | doubt(guard, alive);
  LaneMask& onPremises = warp.predicatesOnPremises[operand(slot).id];
  onPremises = (onPremises & ~guard.on) | (((value.causes | guard.causes) & cause::premises) != 0 ? group.lanes : 0);
  if (!warp.guarded.empty()) warp.dropGuarded(OperandKind::Predicate, operand(slot).id);
  target = select(guard, value, target);
  target.causes = causes;
}

void Execution::forgetResults(Causes why) {
  if (guard.known() != allLanes) why |= guard.causes;
  for (std::size_t slot = 0; slot < instruction.resultWords.size(); ++slot) {
    forgetResult(warp, instruction.slots[slot], instruction.resultWords[slot], lanes(), why);
  }
}

Causes Execution::whyNotWorkedOut() const {
  Causes causes = 0;
  for (const Operand& source : std::span(instruction.slots).subspan(instruction.resultWords.size())) {
    if (source.kind == OperandKind::Register) causes |= registerAt(source.id).causes;
  }
  return (causes & cause::data) != 0 ? causes : causes | machine.reasons.ofInstruction(*instruction.listed);
}

void forgetResult(Warp& warp, const Operand& result, int words, LaneMask lanes, Causes why) {
  const bool isWhole = (warp.convergence.alive() & ~lanes) == 0;
  if (result.kind == OperandKind::Predicate && result.id != truePredicate) {
    Truths& target = warp.predicates[result.id];
    target = {target.on & ~lanes, target.off & ~lanes, (isWhole ? 0 : target.causes) | why};
    warp.dropGuarded(OperandKind::Predicate, result.id);
  }
  if (result.kind != OperandKind::Register) return;
  for (RegisterId id = result.id; id < endOfResult(result.id, words); ++id) {
    if (isWhole) warp.registers[id].causes = 0;
    warp.registers[id].forget(lanes, why);
    warp.dropGuarded(OperandKind::Register, id);
  }
}

}  // namespace bankscope::sass
