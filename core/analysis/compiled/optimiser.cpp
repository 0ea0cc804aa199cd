#include "analysis/compiled/optimiser.h"

#include "analysis/compiled/merger.h"
#include "analysis/compiled/redundancy.h"
#include "analysis/compiled/sibling_runs.h"

namespace bankscope::compiled {
namespace {

/// Bounds the memory and the time between two looks at the stop token. No compiler unrolls this far.
constexpr std::size_t longestRun = 1 << 15;

bool noBarrierBetween(const TracedRequest& a, const TracedRequest& b) {
  return a.warp == b.warp && a.interval == b.interval && a.facts.fences == b.facts.fences;
}

/// Each 4-byte word of which any byte is used.
ByteMask usedWords(ByteMask used, int bytes) {
  ByteMask words = 0;
  for (int first = 0; first < bytes; first += 4) {
    if ((used & byteRun(first, 4)) != 0) words |= byteRun(first, 4);
  }
  return words;
}

class Optimiser {
 public:
  Optimiser(const Trace& trace, std::vector<Request>& patterns)
      : trace_(trace),
        placements_(placementsOf(trace)),
        tree_(trace.stretches),
        history_(trace),
        rewriter_(trace.launch.arch, patterns, history_),
        redundancy_(tree_, rewriter_),
        merger_(trace, placements_, rewriter_) {}

  Optimised run(const std::stop_token& stop) {
    Optimised result;
    for (std::size_t next = 0; next < trace_.requests.size() && !stop.stop_requested();) {
      accesses_.clear();
      const TracedRequest& first = trace_.requests[next];
      for (; next < trace_.requests.size() && accesses_.size() < longestRun; ++next) {
        if (!noBarrierBetween(first, trace_.requests[next])) break;
        append(trace_.requests[next]);
      }
      if (accesses_.size() > 1) runPasses();
      for (const Access& access : accesses_) {
        if (!access.removed) result.tally.add(access.site, access.pattern);
      }
    }
    for (SiteId id = 0; id < trace_.sites.size(); ++id) {
      result.sites.push_back({history_.mergedWith(id), history_.noteFor(id)});
    }
    return result;
  }

 private:
  void append(const TracedRequest& request) {
    const Site& site = trace_.sites[request.site];
    const CompilerFacts& facts = request.facts;
    const Placement placement = site.array ? placements_[*site.array] : Placement{.changesUnseen = true};
    const bool writes = writesMemory(site.op);
    const Access access{.place = {placement.allocation, facts.base, facts.offset, site.bytes, facts.alignment},
                        .site = request.site,
                        .pattern = request.pattern,
                        .active = trace_.patterns[request.pattern].active,
                        .stretch = facts.stretch,
                        .jumps = facts.jumps,
                        .op = site.op,
                        .writes = writes,
                        .plain = isLoadOrStore(site.op) && !facts.isVolatile && site.array,
                        .changesUnseen = placement.changesUnseen};
    const ByteMask whole = byteRun(0, site.bytes);
    const bool partlyUsed = (facts.usedBytes & whole) != whole && (facts.usedBytes & whole) != 0;
    if (access.plain && !writes && site.bytes > 4 && partlyUsed) {
      appendNarrowed(access, usedWords(facts.usedBytes, site.bytes));
    } else {
      accesses_.push_back(access);
      if (isCombined(site, access)) rewriter_.combineLanes(accesses_.back());
    }
  }

  /// ptxas reduces a warp's values first where all of them provably go to one counter.
  bool isCombined(const Site& site, const Access& access) const {
    return site.op == Op::Atomic && site.bytes == 4 && !site.estimate && access.place.base == 0 &&
           laneCount(access.active) > 1 && site.array && !trace_.arrays[*site.array].implicit &&
           trace_.launch.arch.generation == Generation::Modern;
  }

  void appendNarrowed(const Access& load, ByteMask used) {
    forEachPiece(used, 0, load.place.bytes, Op::Load, [&](int first, int bytes) {
      accesses_.push_back(bytes == load.place.bytes ? load : rewriter_.narrowed(load, first, bytes));
    });
  }

  void runPasses() {
    markLeftOvers(accesses_, tree_);
    joinArms(accesses_, tree_, rewriter_);
    redundancy_.run(accesses_);
    // 1.x has no wide shared instruction.
    if (trace_.launch.arch.generation == Generation::Tesla) return;
    merger_.run(accesses_, MergeStage::Nvvm);
    merger_.run(accesses_, MergeStage::Ptxas);
  }

  const Trace& trace_;
  std::vector<Placement> placements_;
  StretchTree tree_;
  History history_;
  Rewriter rewriter_;
  RedundancyRemover redundancy_;
  Merger merger_;
  std::vector<Access> accesses_;
};

}  // namespace

Optimised optimise(const Trace& trace, std::vector<Request>& patterns, const std::stop_token& stop) {
  return Optimiser(trace, patterns).run(stop);
}

}  // namespace bankscope::compiled
