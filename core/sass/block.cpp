#include <algorithm>

#include <fmt/format.h>

#include "model/pausing.h"
#include "sass/barriers.h"
#include "sass/execution.h"
#include "sass/run.h"
#include "sass/unknown_branches.h"
#include "trace/numbers.h"

namespace bankscope::sass {
namespace {

/// A warp that has run this long lets the others have a turn, in case it is waiting for one of them.
constexpr int turnLength = 1 << 14;

std::optional<std::string> whyNotLaunched(const Arch& arch, const Kernel& kernel, const KernelCall& call) {
  const Dim3 block = call.block;
  const std::uint32_t most = arch.capacity.blockThreads;
  if (block.volume() == 0 || std::max({block.x, block.y, block.z}) > most || block.volume() > most) {
    return fmt::format("a block has 1 to {} threads", grouped(most));
  }
  if (kernel.requiredBlock && block != *kernel.requiredBlock) {
    return fmt::format("the kernel was compiled for a block of {} threads", shapeText(*kernel.requiredBlock));
  }
  if (kernel.largestBlock && block.volume() > kernel.largestBlock->volume()) {
    return fmt::format("the kernel was compiled for at most {} threads", kernel.largestBlock->volume());
  }
  return std::nullopt;
}

/// A launch that would fail has none.
std::vector<Warp> warpsOf(const Arch& arch, const Kernel& kernel, const KernelCall& call, Recorder& recorder) {
  std::vector<Warp> warps;
  if (const std::optional<std::string> why = whyNotLaunched(arch, kernel, call)) {
    recorder.stop(DiagnosticCode::Setting, nullptr, fmt::format("this launch would fail: {}", *why));
    return warps;
  }
  const auto threads = static_cast<int>(call.block.volume());
  for (int first = 0; first < threads; first += warpLanes)
    warps.emplace_back(first / warpLanes, laneRun(0, threads - first));
  return warps;
}

/// Runs the warps of one block in turn, each until it must wait, and steers their lanes.
class Block {
 public:
  Block(const Listing& listing, const Kernel& kernel, const KernelCall& call)
      : listing_(listing),
        code_(decode(kernel)),
        machine_(listing, kernel, call, code_),
        warps_(warpsOf(listing.arch, kernel, call, machine_.recorder)),
        barriers_(warps_, machine_),
        unknownBranches_(listing, code_, machine_, barriers_, warps_.size()),
        hasRun_(code_.size()) {}

  KernelRun run(const std::stop_token& stop) {
    const auto isAlive = [](const Warp& warp) { return warp.convergence.alive() != 0; };
    if (const std::optional<Diagnostic>& fault = machine_.buffers.fault()) recorder().stop(*fault, nullptr);
    while (!recorder().isStopped() && !isOrderMisjudged() && std::ranges::any_of(warps_, isAlive)) {
      const std::int64_t before = turns_;
      for (Warp& warp : warps_) {
        if (isAlive(warp) && !barriers_.holds(warp)) takeTurn(warp);
        if (shouldStop(stop)) recorder().stop(DiagnosticCode::Limit, nullptr, "the run was cancelled");
      }
      if (turns_ == before) barriers_.breakDeadlock();
    }
    const Causes ofAddresses = recorder().unknownAddressCauses() | machine_.buffers.unknownAddressCauses();
    if (machine_.call.findsFootprints) recorder().needs(ofAddresses);
    KernelRun result = std::move(recorder()).finish(machine_.buffers.memory());
    result.instructions = instructions_;
    result.hasRun = std::move(hasRun_);
    if (machine_.call.findsFootprints) {
      result.buffers = machine_.buffers.used();
      result.addressData = machine_.reasons.buffersIn(ofAddresses);
    }
    return result;
  }

  bool isOrderMisjudged() const { return machine_.shared.isOrderMisjudged(); }
  bool hasReadData() { return machine_.buffers.memory().isDataRead(); }

 private:
  Recorder& recorder() { return machine_.recorder; }

  void takeTurn(Warp& warp) {
    ++turns_;
    const std::int64_t end = instructions_ + turnLength;
    while (std::optional<LaneGroup> group = warp.convergence.take()) {
      while (group->lanes != 0) {
        if (recorder().isStopped() || !canRun(*group)) return;
        if (instructions_ == end) {
          warp.convergence.putLast(*group);
          return;
        }
        step(warp, *group);
      }
    }
    barriers_.arrive(warp);
  }

  bool canRun(const LaneGroup& group) {
    if (group.at >= code_.size()) {
      recorder().stop(DiagnosticCode::Syntax, nullptr, "the code runs past the end of the kernel");
    } else if (instructions_ + unknownBranches_.effort() >= limits::instructions) {
      recorder().stop(
          DiagnosticCode::Limit, &code_[group.at],
          fmt::format(
              "the block runs more than {} million instructions; if this loop does end, give it a smaller bound{}",
              limits::instructions / 1'000'000, machine_.call.adviceOnLimit));
    }
    return !recorder().isStopped();
  }

  /// Runs one instruction. The group is left with the lanes that go on to run next, which may be none.
  void step(Warp& warp, LaneGroup& group) {
    if ((group.lanes & warp.assumed) != 0) unknownBranches_.arrive(warp, group.lanes, group.at);
    ++instructions_;
    const Instruction& instruction = code_[group.at];
    Execution x(instruction, group, warp, machine_);
    if (instruction.role == Role::Branch && (x.has("DIV") || x.has("CONV"))) x.guard = convergenceTest(x);
    const bool isBranch = instruction.role == Role::Branch || instruction.role == Role::Exit;
    if (isBranch && (x.guard.causes & cause::premises) != 0 && x.guard.known() == allLanes)
      unknownBranches_.notePremises(x);
    if (x.lanes() != 0) hasRun_[group.at] = true;
    if (x.lanes() != 0 && instruction.role > Role::Asynchronous) {
      steer(x, group);
      return;
    }
    ++group.at;
    if (x.lanes() == 0) return;
    if (instruction.role >= Role::Uncosted) recorder().recordUncosted(instruction);
    // A bulk copy out of shared memory may write any buffer.
    if (instruction.role == Role::Uncosted && instruction.resultWords.empty()) machine_.buffers.forget(0, warp.number);
    if (instruction.role == Role::Asynchronous)
      barriers_.loseOrder(instruction, "the block uses mbarriers or bulk copies");
    if (instruction.run != nullptr) {
      instruction.run(x);
    } else if (!instruction.resultWords.empty()) {
      x.forgetResults(x.whyNotWorkedOut());
    }
  }

  void steer(Execution& x, LaneGroup& group) {
    const Role role = x.instruction.role;
    if (role == Role::Unknown) {
      stopAt(x, fmt::format("{} is not an instruction that Bankscope knows", quoted(*x.instruction.listed)));
      return;
    }
    if (role == Role::ClusterBarrier) {
      barriers_.loseOrder(x.instruction, "the block waits for others of its cluster");
      ++group.at;
      return;
    }
    x.guard = x.guard & x.truth(0);
    if (role >= Role::ConvergenceStart) {
      synchronise(x, group);
      return;
    }
    // `.ANY` takes all lanes or none.
    if (role == Role::Branch && x.has("ANY") && x.guard.on != 0) x.guard = Truths::where(x.group.lanes);
    const bool isIndirect = role == Role::TableBranch || (role == Role::Call && x.isPresent(1));
    const Words offset = isIndirect ? x.integer(1) : Words::all(0);
    const LaneMask unknown = x.lanes() & ~(x.guard.on & offset.known);
    std::optional<std::uint32_t> assumedWay;
    if (unknown != 0) {
      const Causes causes = x.guard.causes | offset.causes;
      if (const Region* region = unknownBranches_.skip(x, causes)) {
        leave(x, group, *region);
        return;
      }
      assumedWay = unknownBranches_.assume(x, unknown, causes);
    }
    const bool fallsThrough = assumedWay == group.at + 1 && role != Role::Call && role != Role::ExternalCall;
    const LaneMask taking = fallsThrough ? x.lanes() & ~unknown : x.lanes();
    const LaneGroup staying{.at = group.at + 1, .lanes = group.lanes & ~taking};
    if (taking != 0) jump(x, taking, offset, assumedWay.value_or(0));
    group = staying;
  }

  /// Takes the group to the end of a region that it has skipped.
  void leave(Execution& x, LaneGroup& group, const Region& region) {
    if (region.end == Region::End::Join) {
      group.at = region.join;
    } else if (region.end == Region::End::Return) {
      returnFrom(x, std::exchange(group.lanes, 0));
    } else {
      x.warp.convergence.exit(std::exchange(group.lanes, 0));
    }
  }

  /// `.DIV` jumps if the lanes of its mask are not all here with their guard on, and `.CONV` if they are. The guard
  /// decides nothing else: it is off in lanes that have another mask, and those must go the same way.
  static Truths convergenceTest(const Execution& x) {
    const auto isTogether = [&](LaneMask mask) { return (mask & x.warp.convergence.alive()) == x.guard.on; };
    Truths together = laneTest(isTogether, x.isPresent(1) ? x.integer(1) : Words::all(allLanes));
    if (x.guard.known() != allLanes) together = Truths::unknown(x.guard.causes);
    return (x.has("CONV") ? together : !together) & Truths::where(x.group.lanes);
  }

  /// Sends those lanes where the instruction leads.
  void jump(Execution& x, LaneMask lanes, const Words& offset, std::uint32_t assumedWay) {
    Convergence& convergence = x.warp.convergence;
    switch (x.instruction.role) {
      case Role::Exit:
        convergence.exit(lanes);
        break;
      case Role::Return:
        returnFrom(x, lanes);
        break;
      case Role::Trap:
        stopAt(x, fmt::format("{} reaches a trap, as after a failed assertion", threadOf(x, lanes)));
        break;
      case Role::ExternalCall:
        if (!callsOnlyTheRuntime(listing_, x.instruction)) {
          stopAt(x, "the kernel calls a function that lies outside it, as it does when built with -G or -rdc");
        }
        forgetResult(x.warp, {.kind = OperandKind::Register, .id = returnedValue}, 2, lanes, cause::data);
        convergence.put({x.group.at + 1, lanes});
        break;
      case Role::Branch:
        if (x.instruction.targets.front() == x.group.at && !x.instruction.isGuarded()) {
          recorder().stop(DiagnosticCode::Limit, &x.instruction,
                          fmt::format("{} never leaves this loop", threadOf(x, lanes)));
        }
        convergence.put({x.instruction.targets.front(), lanes});
        break;
      default:
        jumpIndirectly(x, lanes, offset, assumedWay);
    }
  }

  /// A call counts its offset from its label, and a jump through a table from the next instruction.
  void jumpIndirectly(Execution& x, LaneMask lanes, const Words& offset, std::uint32_t assumedWay) {
    const bool isCall = x.instruction.role == Role::Call;
    const auto base = static_cast<std::uint32_t>(isCall ? x.instruction.targets.front() * instructionBytes
                                                        : (x.group.at + 1) * instructionBytes + x.operand(2).value);
    std::array<std::uint32_t, warpLanes> targets{};
    for (const int lane : LanesOf(lanes)) {
      targets[lane] = hasLane(offset.known, lane) ? (base + offset.of[lane]) / instructionBytes : assumedWay;
      if (!isCall) continue;
      x.warp.returns[lane].push_back(x.group.at + 1);
      if (x.warp.returns[lane].size() > limits::callDepth) {
        recorder().stop(DiagnosticCode::Limit, &x.instruction,
                        fmt::format("calls nest more than {} deep", limits::callDepth));
      }
    }
    if (isCall && !offset.knows(lanes)) {
      stopAt(x,
             fmt::format("which function is called here depends on {}", machine_.reasons.explanationOf(offset.causes)));
    }
    scatter(x.warp, lanes, targets);
  }

  void returnFrom(Execution& x, LaneMask lanes) {
    if ((lanes & x.warp.assumed) != 0) unknownBranches_.arrive(x.warp, lanes, static_cast<std::uint32_t>(code_.size()));
    std::array<std::uint32_t, warpLanes> targets{};
    for (const int lane : LanesOf(lanes)) {
      std::vector<std::uint32_t>& returns = x.warp.returns[lane];
      if (returns.empty()) {
        stopAt(x, "this returns from a function that was not called");
        return;
      }
      targets[lane] = returns.back();
      returns.pop_back();
    }
    scatter(x.warp, lanes, targets);
  }

  /// Makes a group of the lanes of each target.
  static void scatter(Warp& warp, LaneMask lanes, const std::array<std::uint32_t, warpLanes>& targets) {
    while (lanes != 0) {
      LaneGroup group{.at = targets[lowestLane(lanes)]};
      for (const int lane : LanesOf(lanes)) group.lanes |= targets[lane] == group.at ? laneBit(lane) : 0;
      warp.convergence.put(group);
      lanes &= ~group.lanes;
    }
  }

  /// Runs an instruction at which lanes wait for each other, or arrange to.
  void synchronise(Execution& x, LaneGroup& group) {
    Convergence& convergence = x.warp.convergence;
    const Role role = x.instruction.role;
    const LaneGroup passing{.at = ++group.at, .lanes = x.guard.on};
    if (role == Role::BlockBarrier && x.lanes() != x.guard.on) {
      barriers_.loseOrder(x.instruction, "a barrier lies under a branch whose way is not known");
    }
    if (passing.lanes == 0) return;
    if (role == Role::ConvergenceStart) {
      for (const int lane : LanesOf(passing.lanes)) convergence.members(x.operand(1).id, lane) = passing.lanes;
      return;
    }
    if (role == Role::ConvergenceLeave) {
      convergence.leave(x.operand(1).id, passing.lanes);
      return;
    }
    if (role == Role::ConvergenceWait) {
      convergence.waitAtConvergence(passing, x.operand(1).id);
    } else if (role == Role::WarpBarrier) {
      waitForWarp(x, passing);
    } else {
      barriers_.approach(x);
      convergence.waitForBlock(passing);
    }
    group.lanes &= ~passing.lanes;
  }

  /// Lanes with different masks pass a plain WARPSYNC together. After an exclusive or collective one each mask's lanes
  /// run alone, so that a vote sees only them.
  static void waitForWarp(Execution& x, LaneGroup passing) {
    const Words masks = x.isPresent(1) ? x.integer(1) : Words::all(allLanes);
    const bool parts = x.has("EXCLUSIVE") || x.has("COLLECTIVE");
    while (passing.lanes != 0) {
      const int first = lowestLane(passing.lanes);
      const auto isSame = [&](LaneMask mask) { return mask == masks.of[first]; };
      LaneGroup part{
          .at = passing.at, .lanes = passing.lanes, .hasPartnersElsewhere = parts && !masks.knows(passing.lanes)};
      if (parts && !part.hasPartnersElsewhere) part.lanes &= laneTest(isSame, masks).on;
      LaneMask others = 0;
      for (const int lane : LanesOf(part.lanes & masks.known)) others |= masks.of[lane];
      x.warp.convergence.waitForLanes(part, others);
      passing.lanes &= ~part.lanes;
    }
  }

  std::string threadOf(const Execution& x, LaneMask lanes) const {
    return threadName(machine_.call.block, x.warp.number * warpLanes + lowestLane(lanes));
  }

  void stopAt(const Execution& x, std::string_view why) {
    recorder().stop(DiagnosticCode::Unsupported, &x.instruction, fmt::format("{}, so the run stops here", why));
  }

  const Listing& listing_;
  std::vector<Instruction> code_;
  Machine machine_;
  std::vector<Warp> warps_;
  BlockBarriers barriers_;
  UnknownBranches unknownBranches_;
  std::vector<bool> hasRun_;
  std::int64_t instructions_ = 0;
  std::int64_t turns_ = 0;
};

}  // namespace

Argument Argument::of(std::int64_t value, std::string name) {
  Argument argument{.name = std::move(name)};
  for (int byte = 0; byte < 8; ++byte) argument.bytes.emplace_back(value >> 8 * byte);
  return argument;
}

KernelRun runKernel(const Listing& listing, const Kernel& kernel, const KernelCall& call, const std::stop_token& stop) {
  std::optional<Block> block(std::in_place, listing, kernel, call);
  KernelRun run = block->run(stop);
  const bool isMisjudged = block->isOrderMisjudged();
  const bool hasReadData = block->hasReadData() && !call.findsFootprints;
  block.reset();
  if (!isMisjudged && (!hasReadData || outcomeOf(run.trace.diagnostics) == Outcome::Broken)) return run;

  KernelCall again = call;
  again.trustsAtomicResults &= !isMisjudged;
  again.hidesData |= !isMisjudged;
  if (isMisjudged) return runKernel(listing, kernel, again, stop);
  markDataDependence(run.trace.sites, runKernel(listing, kernel, again, stop).trace);
  if (const auto note = run.trace.complete ? noteOnIdleData(run.trace.sites, call.data) : std::nullopt)
    LineFinder(run.trace.sources).complete(run.trace.diagnostics.emplace_back(*note).location);
  return run;
}

}  // namespace bankscope::sass
