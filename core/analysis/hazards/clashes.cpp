#include "analysis/hazards/clashes.h"

#include <bit>
#include <set>
#include <span>
#include <tuple>

#include "analysis/hazards/footprints.h"

namespace bankscope::hazards {
namespace {

/// More than anyone reads, and few enough that each can be explained at leisure.
constexpr std::size_t mostClashes = 200;

/// The lanes of one warp that used a cell in one way. It has lapsed if `request` lies before the barrier that matters.
struct Use {
  /// The latest, plus one, so that 0 is none.
  RequestId request = 0;
  LaneMask lanes = 0;
};

/// What the present barrier interval has done to the smallest piece of memory that any request takes.
struct Cell {
  Use write;
  Use read;
  Use atomic;
  /// Left by an earlier warp, when a later one takes over `read` or `atomic`.
  Use foreignRead;
  Use foreignAtomic;
};

/// Needs the requests of an interval to come warp by warp, so that a request's number tells whose it is.
class ClashFinder {
 public:
  explicit ClashFinder(const Trace& trace) : trace_(trace) {
    int narrowest = 16;
    for (const Site& site : trace.sites) narrowest = std::min(narrowest, site.bytes);
    cellShift_ = std::countr_zero(static_cast<unsigned>(narrowest));
    cells_.resize(endOfArrays(trace) >> cellShift_);
    for (const Request& pattern : trace.patterns) footprints_.push_back(footprintOf(pattern));
  }

  Clashes run(const std::stop_token& stop) {
    const auto count = static_cast<RequestId>(trace_.requests.size());
    for (RequestId begin = 0, end = 0; begin < count && !stop.stop_requested(); begin = end) {
      Footprint written;
      for (; end < count && trace_.requests[end].interval == trace_.requests[begin].interval; ++end) {
        if (groupOf(trace_.siteOf(end).op) != OpGroup::Load) written.include(footprints_[trace_.requests[end].pattern]);
      }
      searchInterval(begin, end, written, stop);
    }
    return std::move(clashes_);
  }

 private:
  void searchInterval(RequestId begin, RequestId end, const Footprint& written, const std::stop_token& stop) {
    intervalStart_ = warpStart_ = warpIntervalStart_ = begin;
    for (current_ = begin; current_ < end && !stop.stop_requested(); ++current_) {
      const TracedRequest& request = trace_.requests[current_];
      if (request.warp != trace_.requests[warpStart_].warp) warpStart_ = warpIntervalStart_ = current_;
      if (request.warpInterval != trace_.requests[warpIntervalStart_].warpInterval) warpIntervalStart_ = current_;
      const Footprint& footprint = footprints_[request.pattern];
      if (footprint.meets(written) && footprint.end >> cellShift_ <= cells_.size() && isEvidence(trace_, request)) {
        visit(request);
      }
    }
  }

  void visit(const TracedRequest& request) {
    const Request& pattern = trace_.patterns[request.pattern];
    const OpGroup group = groupOf(pattern.op);
    for (const int lane : LanesOf(servedLanes(pattern))) {
      lane_ = lane;
      for (Cell& cell : std::span(cells_).subspan(pattern.address[lane] >> cellShift_, pattern.bytes >> cellShift_)) {
        if (group == OpGroup::Load) {
          read(cell);
        } else if (group == OpGroup::Atomic) {
          update(cell);
        } else if (hasLane(request.repeats, lane)) {
          repeat(cell);
        } else {
          write(cell);
        }
      }
    }
  }

  void read(Cell& cell) {
    check(cell, cell.write);
    check(cell, cell.atomic);
    check(cell, cell.foreignAtomic);
    record(cell.read, cell.foreignRead);
  }

  void update(Cell& cell) {
    check(cell, cell.write);
    check(cell, cell.read);
    check(cell, cell.foreignRead);
    record(cell.atomic, cell.foreignAtomic);
  }

  void write(Cell& cell) {
    // Lanes of one store that meet do not rely on lockstep: one of them wins on every GPU.
    if (cell.write.request == current_ + 1) {
      cell.write.lanes |= laneBit(lane_);
      return;
    }
    for (const Use* use : {&cell.write, &cell.read, &cell.foreignRead, &cell.atomic, &cell.foreignAtomic}) {
      check(cell, *use);
    }
    cell.write = {current_ + 1, laneBit(lane_)};
  }

  /// Writing what is there already harms no one, and lets this thread read it without waiting for the others.
  void repeat(Cell& cell) const {
    if (cell.write.request <= intervalStart_) return;
    cell.write = {current_ + 1, laneBit(lane_) | (cell.write.request > warpIntervalStart_ ? cell.write.lanes : 0)};
  }

  void record(Use& use, Use& foreign) const {
    if (use.request > intervalStart_ && use.request <= warpStart_) foreign = use;
    use = {current_ + 1, laneBit(lane_) | (use.request > warpIntervalStart_ ? use.lanes : 0)};
  }

  void check(const Cell& cell, const Use& use) {
    if (use.request <= intervalStart_) return;
    if (use.request <= warpStart_) {
      report(clashes_.acrossWarps, cell, use, use.lanes);
      return;
    }
    const LaneMask others = use.lanes & ~laneBit(lane_);
    const bool wroteItToo = &use == &cell.write && hasLane(use.lanes, lane_);
    if (use.request > warpIntervalStart_ && others != 0 && !wroteItToo) report(clashes_.withinWarps, cell, use, others);
  }

  /// A compare-and-swap loop begins with a plain read, and a volatile read may watch a counter: both are meant.
  bool isMeant(RequestId load, RequestId atomic) const {
    const Site& site = trace_.siteOf(atomic);
    if (groupOf(trace_.siteOf(load).op) != OpGroup::Load || groupOf(site.op) != OpGroup::Atomic) return false;
    return trace_.requests[load].facts.isVolatile || (site.op == Op::AtomicCas && !site.estimate);
  }

  void report(std::vector<Clash>& list, const Cell& cell, const Use& use, LaneMask lanes) {
    const RequestId earlier = use.request - 1;
    const Key key{&list == &clashes_.acrossWarps, trace_.requests[earlier].site, trace_.requests[current_].site};
    if (key == lastKey_ || list.size() == mostClashes) return;
    lastKey_ = key;
    if (!seen_.insert(key).second || isMeant(earlier, current_) || isMeant(current_, earlier)) return;
    const auto byte = static_cast<Address>(&cell - cells_.data()) << cellShift_;
    list.push_back({touchAt(earlier, lanes, byte), {current_, lane_}, byte});
  }

  /// A use gathers lanes over several requests but names only the latest, so look back for the one that fits.
  Touch touchAt(RequestId latest, LaneMask lanes, Address byte) const {
    const OpGroup group = groupOf(trace_.siteOf(latest).op);
    for (RequestId id = latest + 1; id-- > intervalStart_;) {
      const Request& pattern = trace_.patternOf(id);
      if (groupOf(pattern.op) != group) continue;
      for (const int lane : LanesOf(lanes & servedLanes(pattern))) {
        if (byte - pattern.address[lane] < static_cast<Address>(pattern.bytes)) return {id, lane};
      }
    }
    return {latest, lowestLane(lanes)};
  }

  /// Whether it is across warps, and the two sites.
  using Key = std::tuple<bool, SiteId, SiteId>;

  const Trace& trace_;
  int cellShift_ = 0;
  std::vector<Cell> cells_;
  std::vector<Footprint> footprints_;
  RequestId intervalStart_ = 0;
  RequestId warpStart_ = 0;
  RequestId warpIntervalStart_ = 0;
  RequestId current_ = 0;
  int lane_ = 0;
  std::set<Key> seen_;
  std::optional<Key> lastKey_;
  Clashes clashes_;
};

}  // namespace

Clashes findClashes(const Trace& trace, const std::stop_token& stop) { return ClashFinder(trace).run(stop); }

}  // namespace bankscope::hazards
