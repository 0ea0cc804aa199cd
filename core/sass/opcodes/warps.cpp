#include "sass/execution.h"
#include "sass/scanning.h"

// What a lane learns of itself and of the others, and the opcodes that steer a warp. block.cpp runs those by their
// role.

namespace bankscope::sass {
namespace {

Words laneNumbers() {
  Words numbers = Words::all(0);
  for (int lane = 0; lane < warpLanes; ++lane) numbers.of[lane] = lane;
  return numbers;
}

Words threadIndex(const Execution& x, char axis) {
  const Dim3 block = x.machine.call.block;
  const auto index = [&](std::uint32_t lane) {
    const std::uint32_t thread = x.warp.number * warpLanes + lane;
    if (axis == 'X') return thread % block.x;
    return axis == 'Y' ? thread / block.x % block.y : thread / block.x / block.y;
  };
  return laneWise(index, laneNumbers());
}

Words specialRegister(const Execution& x, std::string_view name) {
  // The block is taken for the first of its cluster.
  if (name == "SRZ" || name == "SR_CgaCtaId") return Words::all(0);
  consume(name, "SR_");
  if (name == "LANEID") return laneNumbers();
  if (name == "TID.X" || name == "TID.Y" || name == "TID.Z") return threadIndex(x, name.back());
  const Dim3 blockIndex = x.machine.call.blockIndex;
  if (name == "CTAID.X") return Words::all(blockIndex.x);
  if (name == "CTAID.Y") return Words::all(blockIndex.y);
  if (name == "CTAID.Z") return Words::all(blockIndex.z);
  if (name.size() == 6 && name.ends_with("MASK")) {
    const auto mask = [name](std::uint32_t lane) {
      const LaneMask own = LaneMask{1} << lane;
      const LaneMask equal = name[0] == 'E' || name[1] == 'E' ? own : 0;
      return (name[0] == 'L' ? own - 1 : 0) | equal | (name[0] == 'G' ? ~own & ~(own - 1) : 0);
    };
    return laneWise(mask, laneNumbers());
  }
  if (name != "SWINHI") return Words::unknown(cause::hardware);
  Words window = Words::all(sharedWindowWord);
  window.causes = cause::sharedWindow;
  return window;
}

void readSpecial(Execution& x) { x.write(0, specialRegister(x, x.operand(1).text)); }

void readSpecialPair(Execution& x) {
  x.write(0, x.operand(1).text == "SRZ" ? Pairs::all(0) : Pairs::unknown(cause::hardware));
}

/// Whether an opcode that gathers from the lanes can tell which take part.
bool seesAllPartners(const Execution& x) { return x.guard.known() == allLanes && !x.group.hasPartnersElsewhere; }

Words gatheredFrom(const Execution& x, Words value) {
  if (!seesAllPartners(x)) value.forget(allLanes, x.guard.causes | x.whyNotWorkedOut());
  return value;
}

/// A uniform register takes the lowest lane's value, and the predicate says which lanes hold another.
void toUniform(Execution& x) {
  const Words source = x.integer(2);
  const int first = lowestLane(x.lanes());
  Words value = Words::all(source.of[first]);
  value.causes = source.causes;
  if (!hasLane(source.known, first)) value.known = 0;
  if (hasLane(source.halfKnown, first)) value.halfKnown = allLanes;
  x.write(0, laneTest(std::not_equal_to<>(), source, value));
  x.write(1, value);
}

/// The last source holds the lane that bounds each segment, and above it a mask of the bits that number the segments.
void shuffle(Execution& x) {
  const Words source = x.integer(2);
  const Words selector = x.integer(3);
  const Words bounds = x.integer(4);
  Words result = Words::unknown(source.causes | selector.causes | bounds.causes | x.guard.causes);
  Truths inRange = Truths::unknown(selector.causes | bounds.causes);
  for (const int lane : LanesOf(x.lanes() & selector.known & bounds.known)) {
    const int segment = static_cast<int>(bounds.of[lane] >> 8 & 31);
    const int bound = (lane & segment) | (static_cast<int>(bounds.of[lane]) & 31 & ~segment);
    const int by = static_cast<int>(selector.of[lane] & 31);
    int from = (lane & segment) | (by & ~segment);
    if (x.has("UP")) from = lane - by;
    if (x.has("DOWN")) from = lane + by;
    if (x.has("BFLY")) from = lane ^ by;
    const bool isInRange = x.has("UP") ? from >= bound : from <= bound;
    (isInRange ? inRange.on : inRange.off) |= laneBit(lane);
    if (!isInRange) from = lane;
    result.of[lane] = source.of[from];
    if (hasLane(source.known & x.guard.on, from)) result.known |= laneBit(lane);
    if (!hasLane(x.guard.on, from)) result.causes |= x.whyNotWorkedOut();
  }
  x.write(0, inRange);
  x.write(1, result);
}

void vote(Execution& x) {
  const Truths votes = x.truth(2);
  const bool isWhole = seesAllPartners(x) && (x.lanes() & ~votes.known()) == 0;
  const Words ballot = gatheredFrom(x, isWhole ? Words::all(votes.on & x.lanes()) : Words::unknown(votes.causes));
  // One lane that is known to vote so settles it, whatever the others do.
  const auto some = [&](LaneMask lanes) {
    if ((lanes & x.guard.on) != 0) return Truths::where(allLanes);
    return isWhole ? Truths::where(0) : Truths::unknown(ballot.causes);
  };
  Truths outcome = !(some(votes.on) & some(votes.off));
  if (x.has("ANY")) outcome = some(votes.on);
  if (x.has("ALL")) outcome = !some(votes.off);
  x.write(0, ballot);
  x.write(1, outcome);
}

/// For each lane, the lanes that hold what it does.
Words peersOf(const Execution& x, int slot) {
  const Pairs values = x.integer(slot, x.instruction.integerType());
  if (!values.knows(x.lanes())) return Words::unknown(values.causes);
  const auto peers = [&](std::uint64_t own) {
    return laneTest([own](std::uint64_t other) { return other == own; }, values).on & x.lanes();
  };
  return gatheredFrom(x, laneWise(peers, values));
}

void matchAny(Execution& x) { x.write(0, peersOf(x, 1)); }

void matchAll(Execution& x) {
  const Truths allSame = laneTest([&](LaneMask peers) { return peers == x.lanes(); }, peersOf(x, 2));
  x.write(1, select(allSame, Words::all(x.lanes()), Words::all(0)));
  x.write(0, allSame);
}

std::uint32_t reduced(const Execution& x, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t flip = x.has("S32") ? 1U << 31 : 0;
  if (x.has("MIN")) return std::min(a ^ flip, b ^ flip) ^ flip;
  if (x.has("MAX")) return std::max(a ^ flip, b ^ flip) ^ flip;
  if (x.has("SUM")) return a + b;
  if (x.has("XOR")) return a ^ b;
  return x.has("OR") ? a | b : a & b;
}

void reduce(Execution& x) {
  const Words values = x.integer(1);
  std::uint32_t result = values.of[lowestLane(x.lanes())];
  for (const int lane : LanesOf(x.lanes() & (x.lanes() - 1))) result = reduced(x, result, values.of[lane]);
  x.write(0, gatheredFrom(x, values.knows(x.lanes()) ? Words::all(result) : Words::unknown(values.causes)));
}

void elect(Execution& x) {
  const LaneMask candidates = x.guard.on & x.truth(2).on;
  const Words leader = gatheredFrom(x, Words::all(lowestLane(candidates)));
  x.write(0, laneTest(std::equal_to<>(), leader, laneNumbers()));
  x.write(1, leader);
}

/// Reads the count, or the outcome, that the last `BAR.RED` left.
void readReduction(Execution& x) {
  x.write(0, x.warp.reduction);
  x.write(1, laneTest([](std::uint32_t word) { return word != 0; }, x.warp.reduction));
}

/// A function saves the convergence barriers that it needs for itself, and restores them.
void saveBarrier(Execution& x) {
  Words saved = Words::all(0);
  for (const int lane : LanesOf(x.lanes())) {
    LaneMask& members = x.warp.convergence.members(x.operand(1).id, lane);
    saved.of[lane] = x.has("CLEAR") ? std::exchange(members, 0) : members;
  }
  x.write(0, saved);
}

void restoreBarrier(Execution& x) {
  const Words saved = x.integer(1);
  for (const int lane : LanesOf(x.lanes())) {
    x.warp.convergence.members(x.operand(0).id, lane) = hasLane(saved.known, lane) ? saved.of[lane] : 0;
  }
}

/// Grants the registers that a warp asks for.
void succeed(Execution& x) { x.write(0, Truths::where(allLanes)); }

constexpr auto warpRows = std::to_array<Opcode>({
    {"S2R S2UR CS2R.32 CS2UR.32", "", "r=n", readSpecial},
    {"CS2R CS2UR", "", "r=n", readSpecialPair, Role::Compute, twoWords},
    {"R2UR", "BROADCAST", "Pr=i", toUniform},
    {"SHFL", "IDX UP DOWN BFLY", "pr=iii", shuffle},
    {"VOTE VOTEU", "ALL ANY EQ", "Rp=p", vote},
    {"MATCH.ANY", "U64", "r=i", matchAny},
    {"MATCH.ALL", "U64", "Pr=i", matchAll},
    {"REDUX CREDUX", "SUM MIN MAX AND OR XOR U32 S32", "r=i", reduce},
    {"ELECT", "", "pr=P", elect},
    {"B2R.RESULT", "", "rP=", readReduction},
    {"BMOV.32", "CLEAR", "r=b", saveBarrier},
    {"BMOV.32", "", "=bi", restoreBarrier},
    {"USETMAXREG", "*", "P=*", succeed},

    {"BRA", "U ANY DIV CONV", "=PIl", nullptr, Role::Branch},
    {"BRX BRXU", "", "=Pii", nullptr, Role::TableBranch},
    {"CALL.REL", "NOINC", "=PIl", nullptr, Role::Call},
    {"CALL.ABS", "NOINC", "=P*", nullptr, Role::ExternalCall},
    {"RET", "REL ABS NODEC", "=P*", nullptr, Role::Return},
    {"EXIT", "KEEPREFCOUNT", "=P", nullptr, Role::Exit},
    {"BPT.TRAP", "", "=P*", nullptr, Role::Trap},
    {"BSSY", "RECONVERGENT RELIABLE", "=Pbl", nullptr, Role::ConvergenceStart},
    {"BSYNC", "RECONVERGENT RELIABLE", "=Pb", nullptr, Role::ConvergenceWait},
    {"BREAK", "RELIABLE", "=Pb", nullptr, Role::ConvergenceLeave},
    {"WARPSYNC", "ALL COLLECTIVE EXCLUSIVE", "=PIL", nullptr, Role::WarpBarrier},
    {"BAR", "SYNC ARV RED AND OR POPC DEFER_BLOCKING", "=PiIP", nullptr, Role::BlockBarrier},
    {"UCGABAR_ARV UCGABAR_WAIT", "", "=", nullptr, Role::ClusterBarrier},
});

}  // namespace

std::span<const Opcode> warpOpcodes() { return warpRows; }

}  // namespace bankscope::sass
