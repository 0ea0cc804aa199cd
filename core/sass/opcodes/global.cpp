#include "sass/opcodes/global.h"

#include "sass/scanning.h"

// Loads, stores and atomics in global memory.

namespace bankscope::sass {
namespace {

Pairs movedBy(const Pairs& address, std::uint64_t bytes) {
  return laneWise([bytes](Pair at) { return at + bytes; }, address);
}

LaneMask certainOf(const Execution& x, const Truths& lanes) { return lanes.on & ~x.warp.assumed; }

/// The causes of an address, for when its value is not needed.
Causes causesOfAddress(const Execution& x, const Operand& address) {
  return x.registerAt(address.id).causes | x.registerAt(address.uniform).causes;
}

/// An access of 32 bytes fills two runs of registers, and one with a further predicate may not happen.
bool isPlainAccess(const Execution& x, std::size_t slots) {
  return !x.has("256") && x.instruction.slots.size() == slots;
}

void stopAtFault(Execution& x) {
  if (const std::optional<Diagnostic>& fault = x.machine.buffers.fault())
    x.machine.recorder.stop(*fault, &x.instruction);
}

/// For an access whose values are not followed.
void noteAddressesOf(Execution& x, const Truths& lanes) {
  if (!x.machine.buffers.isTracked()) return;
  x.machine.buffers.noteAddresses(globalAddressOf(x, x.instruction.address()), x.instruction.accessBytes(), ~lanes.off,
                                  x.warp.number);
}

void loadFromGlobal(Execution& x) {
  const Operand& address = x.instruction.address();
  Buffers& buffers = x.machine.buffers;
  if (!buffers.isTracked() || !isPlainAccess(x, 4) || x.isPresent(2)) {
    noteAddressesOf(x, x.guard);
    x.forgetResults(buffers.whyUnknown(causesOfAddress(x, address)) | x.machine.escaped);
    return;
  }
  writeLoaded(x, 1, readGlobal(x, globalAddressOf(x, address), x.guard));
  x.write(0, Truths::unknown(cause::other));
}

void storeToGlobal(Execution& x) {
  for (int word = 0; word < wordCountOf(x); ++word)
    x.machine.escaped |= x.registerAt(x.operand(1).id, word).causes & cause::windows;
  if (isPlainAccess(x, 2)) {
    writeGlobal(x, x.guard, 1);
  } else {
    noteAddressesOf(x, x.guard);
    x.machine.buffers.forget(causesOfAddress(x, x.instruction.address()), x.warp.number);
  }
}

/// Other blocks may come first, so the result is never known.
void atomicOnGlobal(Execution& x) {
  updateGlobal(x, x.guard);
  x.forgetResults(cause::order | x.machine.escaped);
}

constexpr auto globalRows = std::to_array<Opcode>({
    {"LDG", "*", "PrR=m*", loadFromGlobal, Role::Compute, wordsOfAccess},
    {"LDGMC", "*", "PrR=m*", loadGlobal, Role::Compute, wordsOfAccess},
    {"ATOMG", "*", "PrR=m*", atomicOnGlobal, Role::GlobalStore, wordsOfAccess},
    {"STG", "*", "=mr*", storeToGlobal, Role::GlobalStore},
    {"RED REDG", "*", "=m*", atomicOnGlobal, Role::GlobalStore},
});

}  // namespace

std::span<const Opcode> globalOpcodes() { return globalRows; }

int wordsOfAccess(const Instruction& instruction, int /*slot*/) {
  if (instruction.has("256") || contains(instruction.mnemonic, "32x4") || contains(instruction.mnemonic, "16x8"))
    return 4;
  if (contains(instruction.mnemonic, "32x2") || contains(instruction.mnemonic, "16x4")) return 2;
  return (instruction.accessBytes() + 3) / 4;
}

void writeLoaded(Execution& x, int slot, const LoadedWords& loaded) {
  const NumberType type = x.instruction.integerType();
  const auto widen = [&](Word word) { return static_cast<Word>(extended(word, type.bits, type.isSigned)); };
  for (int word = 0; word < wordCountOf(x); ++word)
    x.write(slot, type.bits >= 32 ? loaded[word] : laneWise(widen, loaded[word]), word);
}

Pairs globalAddressOf(const Execution& x, const Operand& address) {
  const Words& low = x.registerAt(address.id);
  const Pairs own = pairsOf(low, address.narrow ? Words::all(0) : x.registerAt(address.id, 1));
  const Pairs uniform = pairsOf(x.registerAt(address.uniform), x.registerAt(address.uniform, 1));
  return laneWise([rest = address.value](Pair a, Pair b) { return a + b + rest; }, own, uniform);
}

LoadedWords readGlobal(Execution& x, const Pairs& address, const Truths& lanes) {
  LoadedWords loaded;
  for (int word = 0; word < wordCountOf(x); ++word) {
    loaded[word] = x.machine.buffers.load(movedBy(address, 4 * static_cast<std::uint64_t>(word)),
                                          std::min(x.instruction.accessBytes(), 4), ~lanes.off, certainOf(x, lanes),
                                          x.warp.number);
    if (!loaded[word].knows(~lanes.off)) loaded[word].causes |= x.machine.escaped;
  }
  stopAtFault(x);
  return loaded;
}

void writeGlobal(Execution& x, const Truths& lanes, int slot) {
  if (!x.machine.buffers.isTracked()) return;
  const Pairs address = globalAddressOf(x, x.instruction.address());
  const int bytes = std::min(x.instruction.accessBytes(), 4);
  for (int word = 0; word < wordCountOf(x); ++word) {
    Words value = usingBits(x.bits(slot, word), 8 * bytes);
    // A pointer here is not the one that a GPU would store. Marks alone do not tell one, since they cling to a register
    // that only some lanes overwrite.
    if (wordCountOf(x) > 1 && (value.causes & (cause::buffers | cause::windows)) != 0) value.known = 0;
    x.machine.buffers.store(movedBy(address, 4 * static_cast<std::uint64_t>(word)), bytes, value, ~lanes.off,
                            certainOf(x, lanes), x.warp.number);
  }
}

void updateGlobal(Execution& x, const Truths& lanes) {
  Buffers& buffers = x.machine.buffers;
  if (!buffers.isTracked()) return;
  const Pairs address = globalAddressOf(x, x.instruction.address());
  const AtomicOperands atomic(x);
  if (!atomic.kind) {
    noteAddressesOf(x, lanes);
    if (lanes.off != allLanes) buffers.forget(address.causes, x.warp.number);
    return;
  }
  buffers.update(
      address, static_cast<int>(atomic.type.bytes), [&](int lane) { return atomic.at(lane); }, ~lanes.off,
      certainOf(x, lanes), x.warp.number);
}

AtomicOperands::AtomicOperands(const Execution& x) : operand(Pairs::all(1)), expected(Pairs::all(0)) {
  using enum ScalarType::Kind;
  const std::string_view mnemonic = x.instruction.mnemonic;
  const bool isReal = x.has("F32") || x.has("F64");
  type = {x.has("S32") || x.has("S64") ? Signed : Unsigned, static_cast<std::uint32_t>(x.instruction.accessBytes())};
  if (isReal) type.kind = Float;
  // `POPC.INC` adds 1 for each lane, and has no operand.
  if (x.has("POPC")) {
    kind = AtomicKind::Add;
    return;
  }
  const int first = static_cast<int>(&x.instruction.address() - x.instruction.slots.data()) + 1;
  const int last = first + (x.has("CAS") ? 1 : 0);
  const bool isVector = contains(mnemonic, "x") || (contains(mnemonic, "F16") && !isReal);
  if (isVector || type.bytes < 4 || type.bytes > 8 || std::cmp_greater_equal(last, x.instruction.slots.size()) ||
      !x.isPresent(last))
    return;
  for (std::string_view rest = mnemonic; !rest.empty() && !kind;) kind = atomicKindNamed(takeUntil(rest, "."));
  const auto valueOf = [&](int slot) {
    return pairsOf(x.bits(slot), type.bytes == 8 ? x.bits(slot, 1) : Words::all(0));
  };
  operand = valueOf(last);
  if (last != first) expected = valueOf(first);
}

std::optional<AtomicUpdate> AtomicOperands::at(int lane) const {
  if (!kind || !hasLane(operand.known & expected.known, lane)) return std::nullopt;
  return AtomicUpdate{*kind, type, operand.of[lane], expected.of[lane]};
}

}  // namespace bankscope::sass
