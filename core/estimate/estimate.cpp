#include "estimate/estimate.h"

#include "estimate/control_flow.h"
#include "estimate/emitter.h"
#include "estimate/merger.h"
#include "estimate/redundancy.h"
#include "estimate/unrolled_rounds.h"
#include "model/pausing.h"

namespace bankscope::estimate {
namespace {

/// The most instructions that are optimised together. It bounds the memory used, and the time between two checks of the
/// stop token. No compiler unrolls this far.
constexpr std::size_t longestRun = 1 << 15;

/// Widens a mask of used bytes to whole 4-byte words.
ByteMask usedWords(ByteMask used, int bytes) {
  ByteMask words = 0;
  for (int first = 0; first < bytes; first += 4) {
    if ((used & byteRun(first, 4)) != 0) words |= byteRun(first, 4);
  }
  return words;
}

class Optimiser {
 public:
  Optimiser(const Trace& trace, const CompilerFacts& facts)
      : trace_(trace),
        facts_(facts.requests),
        patterns_(trace.patterns),
        placements_(placementsOf(trace)),
        tree_(facts.regions),
        log_(trace),
        rewriter_(trace.launch.arch, patterns_, log_),
        redundancy_(tree_, rewriter_),
        merger_(trace, placements_, rewriter_),
        emitter_(trace, patterns_) {}

  Estimate run(const std::stop_token& stop) && {
    for (RequestId next = 0; next < trace_.requests.size() && !shouldStop(stop);) {
      instructions_.clear();
      const RequestId first = next;
      for (; next < trace_.requests.size() && instructions_.size() < longestRun && noBarrierBetween(first, next);
           ++next) {
        append(next);
      }
      if (instructions_.size() > 1) runPasses();
      for (const Instruction& instruction : instructions_) {
        if (!instruction.removed) emitter_.emit(instruction);
      }
    }
    auto [trace, siteMap] = std::move(emitter_).finish(log_);
    Estimate result{.trace = std::move(trace), .siteMap = std::move(siteMap)};
    for (SiteId id = 0; id < trace_.sites.size(); ++id) {
      result.optimisations.push_back({log_.mergedWith(id), log_.noteFor(id)});
    }
    return result;
  }

 private:
  bool noBarrierBetween(RequestId a, RequestId b) const {
    const TracedRequest& first = trace_.requests[a];
    const TracedRequest& second = trace_.requests[b];
    return first.warp == second.warp && first.interval == second.interval && facts_[a].fences == facts_[b].fences;
  }

  void append(RequestId id) {
    const TracedRequest& request = trace_.requests[id];
    const Site& site = trace_.sites[request.site];
    const RequestFacts& facts = facts_[id];
    const ArrayPlacement placement = site.array ? placements_[*site.array] : ArrayPlacement{.changesUnseen = true};
    const bool writes = writesMemory(site.op);
    const Instruction instruction{
        .memory = {placement.allocation, facts.base, facts.offset, site.bytes, facts.alignment},
        .request = id,
        .site = request.site,
        .pattern = request.pattern,
        .active = trace_.patterns[request.pattern].active,
        .region = facts.region,
        .jumps = facts.jumps,
        .op = site.op,
        .writes = writes,
        .plain = isLoadOrStore(site.op) && !request.isVolatile && site.array,
        .changesUnseen = placement.changesUnseen};
    const ByteMask whole = byteRun(0, site.bytes);
    const bool partlyUsed = (facts.usedBytes & whole) != whole && (facts.usedBytes & whole) != 0;
    if (instruction.plain && !writes && site.bytes > 4 && partlyUsed) {
      appendNarrowed(instruction, usedWords(facts.usedBytes, site.bytes));
    } else {
      instructions_.push_back(instruction);
      if (isCombined(facts.combining, instruction.active)) rewriter_.combineLanes(instructions_.back());
    }
  }

  bool isCombined(Combining combining, LaneMask active) const {
    if (trace_.launch.arch.generation != Generation::Modern || laneCount(active) < 2) return false;
    return combining == Combining::Always || (combining == Combining::InFullWarps && active == allLanes);
  }

  void appendNarrowed(const Instruction& load, ByteMask used) {
    forEachPiece(used, 0, load.memory.bytes, Op::Load, [&](int first, int bytes) {
      instructions_.push_back(bytes == load.memory.bytes ? load : rewriter_.narrowed(load, first, bytes));
    });
  }

  void runPasses() {
    markRemainders(instructions_, tree_);
    joinArms(instructions_, tree_, rewriter_);
    redundancy_.run(instructions_);
    // Compute capability 1.x has no wide shared-memory instruction to merge into.
    if (trace_.launch.arch.generation == Generation::Tesla) return;
    merger_.run(instructions_, MergeStage::Nvvm);
    merger_.run(instructions_, MergeStage::Ptxas);
    regroupUnrolledRounds(instructions_, tree_, rewriter_);
  }

  const Trace& trace_;
  std::span<const RequestFacts> facts_;
  std::vector<Request> patterns_;
  std::vector<ArrayPlacement> placements_;
  RegionTree tree_;
  OptimisationLog log_;
  Rewriter rewriter_;
  RedundancyRemover redundancy_;
  Merger merger_;
  Emitter emitter_;
  std::vector<Instruction> instructions_;
};

}  // namespace

}  // namespace bankscope::estimate

bankscope::Estimate bankscope::estimateCompiled(const Trace& written, const CompilerFacts& facts,
                                                const std::stop_token& stop) {
  return estimate::Optimiser(written, facts).run(stop);
}
