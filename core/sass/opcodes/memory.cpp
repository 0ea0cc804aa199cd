#include "model/phases.h"
#include "sass/opcodes/global.h"
#include "sass/scanning.h"

// Loads, stores and atomics: shared, local and constant, and those through a generic pointer.

namespace bankscope::sass {
namespace {

/// The lanes of an access that go to one kind of memory, and their addresses there.
struct Target {
  Truths lanes;
  Words address;
};

Target targetOf(const Execution& x) { return {x.guard, x.offset(x.instruction.address())}; }

/// Where a generic pointer leads into the window with that upper word.
Truths isInWindow(const Execution& x, std::uint32_t windowWord, Causes window) {
  const Operand& address = x.instruction.address();
  const Words& high = x.registerAt(address.id == zeroRegister || address.narrow ? address.uniform : address.id, 1);
  Truths inside = laneTest([windowWord](std::uint32_t word) { return word == windowWord; }, high);
  if ((high.causes & window) == 0) inside.off |= ~high.known;
  return inside;
}

Target windowTarget(const Execution& x, std::uint32_t windowWord, Causes window) {
  const Truths inside = isInWindow(x, windowWord, window);
  Target target{x.guard & inside, x.offset(x.instruction.address())};
  target.address.forget(~inside.known(), inside.causes);
  return target;
}

Target sharedTarget(const Execution& x) { return windowTarget(x, sharedWindowWord, cause::sharedWindow); }
Target localTarget(const Execution& x) { return windowTarget(x, localWindowWord, cause::localWindow); }
Truths globalLanes(const Execution& x) {
  return x.guard &
         !(isInWindow(x, sharedWindowWord, cause::sharedWindow) | isInWindow(x, localWindowWord, cause::localWindow));
}

/// Records the request, and returns its lanes that have an address.
Request issue(Execution& x, const Target& target, Op op, int bytes) {
  return x.machine.recorder.prepare(x.instruction, x.warp, op, bytes, target.lanes, target.address);
}

/// A value that is stored where it may not be, or only on an assumption, is unknown from then on.
Words storedValue(Execution& x, const Target& target, int slot, int word) {
  Words value = usingBits(x.bits(slot, word), 8 * x.instruction.accessBytes());
  value.forget(~target.lanes.known(), target.lanes.causes);
  x.machine.escaped |= value.causes & cause::windows;
  return value;
}

LoadedWords readShared(Execution& x, const Target& target) {
  const Request request = issue(x, target, Op::Load, x.instruction.accessBytes());
  x.machine.recorder.record(x.instruction, x.warp, request);
  LoadedWords loaded;
  for (int word = 0; word < wordCountOf(x); ++word) {
    loaded[word] = x.machine.shared.load(request, word, x.warp.number);
    if (!loaded[word].knows(~target.lanes.off)) loaded[word].causes |= target.address.causes | x.machine.escaped;
  }
  return loaded;
}

Words plusBytes(const Words& address, std::uint32_t bytes) {
  return laneWise([bytes](std::uint32_t at) { return at + bytes; }, address);
}

LoadedWords readLocal(const Execution& x, const Target& target) {
  LoadedWords loaded;
  for (int word = 0; word < wordCountOf(x); ++word) {
    loaded[word] = x.warp.local.load(plusBytes(target.address, 4 * word), std::min(x.instruction.accessBytes(), 4),
                                     ~target.lanes.off);
  }
  return loaded;
}

/// A store to an unknown address may have gone anywhere.
void forgetIfAstray(Execution& x, const Target& target) {
  if (!target.address.knows(~target.lanes.off)) x.machine.shared.forget(target.address.causes);
}

/// Stores the words of a source, or if there is none, what is unknown for that reason.
void writeShared(Execution& x, const Target& target, Op op, int bytes, std::optional<int> slot, Causes why = 0) {
  const Request request = issue(x, target, op, bytes);
  forgetIfAstray(x, target);
  LaneMask repeats = request.active;
  for (int word = 0; word < (bytes + 3) / 4; ++word) {
    const Words value = slot ? storedValue(x, target, *slot, word) : Words::unknown(why);
    repeats &= x.machine.shared.store(request, word, value, {x.warp.number, x.instruction.listed->pc});
  }
  x.machine.recorder.record(x.instruction, x.warp, request, groupOf(op) == OpGroup::Store ? repeats : 0);
}

void writeLocal(Execution& x, const Target& target, int slot) {
  for (int word = 0; word < wordCountOf(x); ++word) {
    x.warp.local.store(plusBytes(target.address, 4 * word), std::min(x.instruction.accessBytes(), 4), ~target.lanes.off,
                       storedValue(x, target, slot, word));
  }
}

void loadShared(Execution& x) { writeLoaded(x, 0, readShared(x, targetOf(x))); }
void loadLocal(Execution& x) { writeLoaded(x, 0, readLocal(x, targetOf(x))); }
void storeShared(Execution& x) { writeShared(x, targetOf(x), Op::Store, x.instruction.accessBytes(), 1); }
void storeLocal(Execution& x) { writeLocal(x, targetOf(x), 1); }

void loadConstant(Execution& x) {
  LoadedWords loaded;
  for (int word = 0; word < wordCountOf(x); ++word) {
    loaded[word] = x.operand(1).kind == OperandKind::Constant
                       ? x.constant(x.operand(1), word, std::min(x.instruction.accessBytes(), 4))
                       : Words::unknown(cause::constant);
  }
  writeLoaded(x, 0, loaded);
}

void loadGeneric(Execution& x) {
  const Target shared = sharedTarget(x);
  const Target local = localTarget(x);
  LoadedWords loaded = readShared(x, shared);
  const LoadedWords fromLocal = readLocal(x, local);
  const LoadedWords global = readGlobal(x, globalAddressOf(x, x.instruction.address()), globalLanes(x));
  for (int word = 0; word < wordCountOf(x); ++word) {
    const bool isNeverGlobal = (x.lanes() & ~shared.lanes.on & ~local.lanes.on) == 0;
    loaded[word] = select(shared.lanes, loaded[word],
                          select(local.lanes, fromLocal[word], isNeverGlobal ? Words::unknown(0) : global[word]));
  }
  writeLoaded(x, 0, loaded);
}

void storeGeneric(Execution& x) {
  writeShared(x, sharedTarget(x), Op::Store, x.instruction.accessBytes(), 1);
  writeLocal(x, localTarget(x), 1);
  writeGlobal(x, globalLanes(x), 1);
}

/// Tells which kind of memory a generic pointer leads into. No pointer here leads into another block's.
void querySpace(Execution& x) {
  const Truths shared = isInWindow(x, sharedWindowWord, cause::sharedWindow);
  const Truths local = isInWindow(x, localWindowWord, cause::localWindow);
  const Truths unshared = x.has("L") ? local : !(shared | local);
  x.forgetResults(cause::other);
  x.write(0, x.has("S") || x.has("D") ? shared : unshared);
}

Op matrixOp(const Execution& x, Op one, Op two, Op four) {
  if (x.has("4")) return four;
  return x.has("2") ? two : one;
}

int wordsOfMatrices(const Instruction& instruction, int /*slot*/) {
  return 1 + int{instruction.has("2")} + 3 * int{instruction.has("4")};
}

void loadMatrices(Execution& x) {
  const Op op = matrixOp(x, Op::LdmatrixX1, Op::LdmatrixX2, Op::LdmatrixX4);
  x.machine.recorder.record(x.instruction, x.warp, issue(x, targetOf(x), op, widestAccess));
  x.forgetResults(cause::data);
}

void storeMatrices(Execution& x) {
  const Op op = matrixOp(x, Op::StmatrixX1, Op::StmatrixX2, Op::StmatrixX4);
  Target target = targetOf(x);
  target.lanes = target.lanes & Truths::where(addressedLanes(op));
  writeShared(x, target, op, widestAccess, std::nullopt, cause::data);
}

/// A lane whose last predicate is off still writes, though only zeros. With `.ZFILL`, the lowest bits of the global
/// address say how many of the last bytes are zeros.
void copyToShared(Execution& x) {
  const int bytes = x.instruction.accessBytes();
  const Target target = targetOf(x);
  Request request = issue(x, target, Op::CpAsync, bytes);
  forgetIfAstray(x, target);
  Buffers& buffers = x.machine.buffers;
  const Truths reads = target.lanes & x.truth(2);
  const Pairs given = globalAddressOf(x, x.operand(1));
  const Pair lowBits = x.has("ZFILL") ? bytes - 1 : 0;
  const Pairs address = laneWise([lowBits](Pair at) { return at & ~lowBits; }, given);
  if (x.has("BYPASS") && bytes == widestAccess) {
    const LaneMask reading = request.active & ~x.truth(2).off;
    const bool isKnown = (reading & ~x.truth(2).on) == 0 && address.knows(reading);
    if (isKnown) request.source = CopySource::of(reading, address.of);
    if (isEstimate(request))
      x.machine.recorder.reportEstimatedCopy(x.instruction, isKnown ? 0 : address.causes | x.truth(2).causes);
  }
  LoadedWords loaded;
  loaded.fill(Words::unknown(buffers.whyUnknown(address.causes)));
  if (buffers.isTracked()) {
    // The bytes that become zeros may lie past the end of the data.
    const Truths isWhole = laneTest([lowBits](Pair at) { return (at & lowBits) == 0; }, given);
    loaded = readGlobal(x, address, reads & isWhole);
    const Truths isPart = reads & !isWhole;
    const LoadedWords parts = isPart.on != 0 ? readGlobal(x, address, {.off = ~isPart.on}) : loaded;
    for (int index = 0; index < wordCountOf(x); ++index) {
      // These many bytes follow the word.
      const Pair rest = bytes - 4 * (index + 1);
      const Truths isRead = laneTest([&](Pair at) { return (at & lowBits) <= rest; }, given);
      const Truths isZero = laneTest([&](Pair at) { return (at & lowBits) >= rest + 4; }, given);
      Words& word = loaded[index];
      if (isWhole.on != allLanes) {
        word = select(isWhole, word, select(isZero, Words::all(0), parts[index]));
        word.forget(~(isRead.on | isZero.on), cause::data | given.causes);
      }
      word = select(x.truth(2), word, Words::all(0));
      word.forget(~target.lanes.known(), target.lanes.causes);
    }
  }
  for (int word = 0; word < wordCountOf(x); ++word)
    x.machine.shared.store(request, word, loaded[word], {x.warp.number, x.instruction.listed->pc});
  x.machine.recorder.record(x.instruction, x.warp, request);
}

/// The GPU counts a warp's groups of copies on one scoreboard, whichever of its lanes commit and wait.
void commitCopies(Execution& x) { x.machine.recorder.recordCopySync(x.instruction, x.warp, CopySync::Kind::Commit); }

/// `DEPBAR.LE SB0, 0x2` waits until the scoreboard has fallen to 2. A listing does not show which scoreboard counts the
/// copies, so any may be the one.
void waitForCopies(Execution& x) {
  const bool hasCount = x.instruction.slots.size() == 2 && x.operand(1).kind == OperandKind::Integer;
  x.machine.recorder.recordCopySync(x.instruction, x.warp, CopySync::Kind::Wait,
                                    hasCount ? static_cast<std::uint32_t>(x.operand(1).value) : 0);
}

/// The slots are a predicate, the result, the address and the operands. Returns what the atomic replaces.
Words updateShared(Execution& x, const Target& target) {
  const Op plain = x.has("POPC") ? Op::AtomicInc : Op::Atomic;
  const Op op = x.has("CAS") || x.has("CAST") ? Op::AtomicCas : plain;
  AtomicOperands atomic(x);
  if (!atomic.kind || atomic.type.bytes != 4) {
    writeShared(x, target, op, x.instruction.accessBytes(), std::nullopt, cause::order);
    return Words::unknown(cause::order);
  }
  const Request request = issue(x, target, op, 4);
  forgetIfAstray(x, target);
  atomic.operand.forget(~target.lanes.known(), target.lanes.causes);
  const bool isResultUsed = x.isPresent(1) && x.operand(1).id != zeroRegister;
  const Words old = x.machine.shared.update(
      request, [&](int lane) { return atomic.at(lane); }, atomic.operand.causes | atomic.expected.causes, x.warp.number,
      isResultUsed);
  x.machine.recorder.record(x.instruction, x.warp, request);
  return old;
}

/// `.CAST.SPIN` is one round of a loop that ends when it succeeds. How many rounds that takes is not known, so the
/// first is taken to succeed, and its site is an estimate.
void writeAtomicResults(Execution& x, Causes why) {
  x.forgetResults(why | x.machine.escaped);
  if (!x.has("CAST")) return;
  x.write(0, Truths::where(allLanes));
  x.write(1, Pairs::all(1));
}

void atomicShared(Execution& x) {
  const Words old = updateShared(x, targetOf(x));
  writeAtomicResults(x, cause::order);
  if (old.known != 0) x.write(1, old);
}

/// Shared memory has no atomics on floats, and on 64 bits only exchanges. There such an instruction does nothing but
/// turn its predicate off, and the code then goes round a compare-and-swap loop.
void atomicGeneric(Execution& x) {
  const Target shared = sharedTarget(x);
  const bool isExchange = x.has("EXCH") || x.has("CAS") || x.has("CAST");
  const bool isOnIntegers = !contains(x.instruction.mnemonic, ".F") && !contains(x.instruction.mnemonic, ".BF");
  const bool isNative = !x.has("128") && (isExchange || (isOnIntegers && x.instruction.accessBytes() == 4));
  const Truths isDone = isNative ? Truths::where(allLanes) : !isInWindow(x, sharedWindowWord, cause::sharedWindow);
  if (isNative) updateShared(x, shared);
  updateGlobal(x, globalLanes(x));
  writeAtomicResults(x, cause::order);
  x.write(0, isDone);
}

constexpr std::string_view sizes = "U U8 S8 U16 S16 32 64 128";
constexpr std::string_view cachedSizes =
    "E U8 S8 U16 S16 32 64 128 EF EL EU LU NA CONSTANT STRONG WEAK MMIO PRIVATE CTA SM GPU SYS LTC64B LTC128B LTC256B";

constexpr auto memoryRows = std::to_array<Opcode>({
    {"LDS", sizes, "r=m", loadShared, Role::Shared},
    {"STS", sizes, "=mi", storeShared, Role::Shared},
    {"LDSM.16", "M88 MT88 2 4", "r=m", loadMatrices, Role::Shared, wordsOfMatrices},
    {"STSM.16", "M88 MT88 2 4", "=mr", storeMatrices, Role::Shared},
    {"LDGSTS", "E BYPASS ZFILL 32 64 128 LTC64B LTC128B LTC256B", "=mmP", copyToShared, Role::Shared},
    {"LDGDEPBAR", "*", "=*", commitCopies},
    {"DEPBAR", "*", "=*", waitForCopies},
    {"ATOMS.ARRIVE ATOMS.CAS.128 ATOMS.EXCH.128", "*", "r=m*", nullptr, Role::Asynchronous},
    {"ATOMS.POPC.INC", "32", "PR=m", atomicShared, Role::Shared},
    {"ATOMS", "ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN U32 S32 32 64", "PR=miI", atomicShared, Role::Shared},
    {"LDL", cachedSizes, "r=m", loadLocal},
    {"STL", cachedSizes, "=mi", storeLocal, Role::LocalStore},
    {"LDC LDCU", sizes, "r=i", loadConstant},
    {"LD", cachedSizes, "r=m", loadGeneric, Role::GenericLoad},
    {"ST", cachedSizes, "=mi", storeGeneric, Role::GenericStore},
    {"ATOM", "*", "pr=miI", atomicGeneric, Role::GenericStore, wordsOfAccess},
    {"QSPC.E", "S L G D", "pR=m", querySpace},
});

}  // namespace

std::span<const Opcode> memoryOpcodes() { return memoryRows; }

}  // namespace bankscope::sass
