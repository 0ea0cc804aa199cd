#include "analysis/timeline/timeline.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "analysis/instruction_calls.h"
#include "analysis/timeline/program_order.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

/// Returns the innermost iteration that holds both. An iteration is listed after the one around it.
OptionalId commonIteration(const Trace& trace, OptionalId first, OptionalId second) {
  std::optional<IterationId> a = first.get();
  std::optional<IterationId> b = second.get();
  while (a && b && *a != *b) {
    std::optional<IterationId>& inner = *a > *b ? a : b;
    inner = trace.iterations[*inner].outer;
  }
  return OptionalId(a && b ? a : std::nullopt);
}

OptionalId outermostIteration(const Trace& trace, OptionalId inner) {
  std::optional<IterationId> id = inner.get();
  while (id && trace.iterations[*id].outer) id = trace.iterations[*id].outer;
  return OptionalId(id);
}

Location lineOnly(const Location& location) { return {.file = location.file, .line = location.line}; }

/// Lists a request's line in the user's code, and then those of the calls that lead there. `chains` is empty, or has
/// these for each site.
std::vector<Location> linesLeadingTo(const Trace& trace, RequestId request,
                                     std::span<const std::vector<Location>> chains) {
  const Sources& sources = trace.sources;
  std::vector<Location> lines;
  if (!chains.empty())
    std::ranges::transform(chains[trace.requests[request].site], std::back_inserter(lines), lineOnly);
  if (!lines.empty()) return lines;
  for (Location at = sources.inOwnCode(trace.locationOf(request));; at = sources.inOwnCode(sources.calls[*at.caller])) {
    lines.push_back(lineOnly(at));
    if (!at.caller) return lines;
  }
}

std::uint64_t mixedIn(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29);
}

}  // namespace

Timeline::Timeline(std::shared_ptr<const Reading> reading, std::shared_ptr<const Reading> written)
    : reading_(std::move(reading)), written_(std::move(written)), columnOf_(trace().requests.size()) {
  order_.reserve(trace().requests.size());
  forEachInProgramOrder(trace(), [this](std::span<const RequestId> requests) { addColumn(requests); });
  assignLines();
  borrowLoops();
  assignLabels();

  // The source knows where a barrier can be typed, so its races are the better ones.
  for (const TimelineRace& race : written_ ? racesOf(*written_) : std::vector<TimelineRace>{}) {
    if (std::optional<TimelineRace> same = sameRaceIn(trace(), written_->trace, race)) races_.push_back(*same);
  }
  if (races_.empty()) races_ = racesOf(*reading_);
  for (TimelineRace& race : races_) {
    if (columnOf(race.later) < columnOf(race.earlier)) std::swap(race.earlier, race.later);
    const ColumnId barrier = columnOf(race.barrierBefore);
    std::erase_if(race.alsoBefore,
                  [&](RequestId each) { return columnOf(each) == 0 || followsBarrier(columnOf(each)); });
    if (barrier <= columnOf(race.earlier) || barrier > columnOf(race.later)) race.barrierBefore = race.later;
    race.needsBarrier &= columnOf(race.earlier) != columnOf(race.later);
  }
  folds_ = foldsIn(signatures());

  constexpr std::size_t longInterval = 10'000;
  for (std::size_t first = 0, count = 0; first < trace().requests.size(); first += count) {
    const std::uint32_t interval = trace().requests[first].interval;
    count = requestsInInterval(trace(), interval).size();
    if (count >= longInterval) usesOfLongIntervals_[interval] = arrayUsesOf(*reading_, interval);
    mayPauseInTightLoop();
  }
}

std::vector<ArrayUse> Timeline::arrayUsesIn(std::uint32_t interval) const {
  const auto known = usesOfLongIntervals_.find(interval);
  return known != usesOfLongIntervals_.end() ? known->second : arrayUsesOf(*reading_, interval);
}

void Timeline::addColumn(std::span<const RequestId> requests) {
  mayPauseInTightLoop();
  const TracedRequest& leader = trace().requests[requests.front()];
  TimelineColumn column{.first = static_cast<std::uint32_t>(order_.size()),
                        .interval = leader.interval,
                        .iteration = leader.iteration,
                        .writes = writesMemory(trace().sites[leader.site].op)};
  for (const RequestId id : requests) {
    const TracedRequest& request = trace().requests[id];
    const Cost& cost = reading_->costOf(id);
    column.warps |= WarpMask{1} << request.warp;
    if (cost.conflicts > 0) column.conflictingWarps |= WarpMask{1} << request.warp;
    column.wavefronts = std::max(column.wavefronts, cost.wavefronts);
    if (request.iteration != column.iteration)
      column.iteration = commonIteration(trace(), column.iteration, request.iteration);
    columnOf_[id] = static_cast<ColumnId>(columns_.size());
    order_.push_back(id);
  }
  columns_.push_back(column);
}

void Timeline::assignLines() {
  const bool knowsCalls = written_ && trace().reader == Reader::MachineCode;
  const auto chains = knowsCalls ? chainsOfInstructions(*written_, *reading_, siteMapByLine(written_->trace, trace()))
                                 : std::vector<std::vector<Location>>();
  const auto linesOf = [&](RequestId request) { return linesLeadingTo(trace(), request, chains); };
  const auto keyOf = [&](const TimelineColumn& column) {
    const TracedRequest& request = trace().requests[order_[column.first]];
    return std::pair(request.site, request.call.get());
  };
  std::map<std::pair<SiteId, std::optional<CallId>>, std::optional<std::uint32_t>> lineOfAccess;
  std::map<Location, std::set<Location>> callers;
  for (const TimelineColumn& column : columns_) {
    if (!lineOfAccess.try_emplace(keyOf(column)).second) continue;
    const std::vector<Location> chain = linesOf(order_[column.first]);
    for (std::size_t at = 1; at < chain.size(); ++at) callers[chain[at - 1]].insert(chain[at]);
  }

  std::map<std::pair<Location, SiteId>, std::uint32_t> numbers;
  const auto numberOf = [&](RequestId request) {
    const std::vector<Location> chain = linesOf(request);
    const Location at =
        *std::find_if(chain.begin(), chain.end() - 1, [&](const Location& each) { return callers[each].size() <= 1; });
    const auto [entry, isNew] = numbers.try_emplace({at, at.file ? 0 : trace().requests[request].site}, lines_.size());
    if (isNew) lines_.push_back({.location = at, .worst = request});
    return entry->second;
  };
  for (ColumnId id = 0; id < columns_.size(); ++id) {
    std::optional<std::uint32_t>& number = lineOfAccess[keyOf(columns_[id])];
    if (!number) number = numberOf(order_[columns_[id].first]);
    columns_[id].line = *number;
    TimelineLine& line = lines_[*number];
    for (const RequestId request : requestsOf(id)) {
      line.counts.add(reading_->costOf(request));
      if (reading_->costOf(request).isWorseThan(reading_->costOf(line.worst))) line.worst = request;
    }
  }
}

/// Machine code has no loop variables. But where it passes the same barriers as the source, each interval has the
/// values that it has there.
void Timeline::borrowLoops() {
  if (!written_ || trace().reader != Reader::MachineCode || !written_->report.complete) return;
  const Trace& source = written_->trace;
  if (source.requests.empty() || source.requests.back().interval != trace().requests.back().interval) return;
  borrowsLoops_ = true;
  OptionalId common;
  for (ColumnId id = 0; id < columns_.size(); ++id) {
    if (id == 0 || followsBarrier(id)) {
      const std::span<const TracedRequest> requests = requestsInInterval(source, columns_[id].interval);
      common = requests.empty() ? OptionalId() : requests.front().iteration;
      for (const TracedRequest& request : requests) common = commonIteration(source, common, request.iteration);
    }
    columns_[id].iteration = common;
  }
}

/// An interval that lies in one iteration is labelled with that. Any other has a label for each round of its outermost
/// loops.
void Timeline::assignLabels() {
  for (ColumnId first = 0; first < columns_.size();) {
    const std::span interval = std::span(columns_).subspan(first, intervalAround(first).second - first);
    OptionalId common = interval.front().iteration;
    for (const TimelineColumn& column : interval) common = commonIteration(loops(), common, column.iteration);
    for (TimelineColumn& column : interval)
      column.label = common.get() ? common : outermostIteration(loops(), column.iteration);
    first += interval.size();
  }
}

std::vector<std::uint64_t> Timeline::signatures() const {
  std::vector<std::uint64_t> all(columns_.size());
  for (ColumnId id = 0; id < columns_.size(); ++id) {
    const TimelineColumn& column = columns_[id];
    // A loop's last round may end in a barrier that no request follows.
    const bool endsInterval = id + 1 == columns_.size() || followsBarrier(id + 1);
    const Site& site = trace().siteOf(order_[column.first]);
    std::uint64_t hash = mixedIn(mixedIn(1, column.line), column.warps);
    hash = mixedIn(mixedIn(hash, static_cast<std::uint64_t>(site.op)), site.bytes);
    hash = mixedIn(hash, site.array.value_or(~ArrayId{0}));
    for (const RequestId request : requestsOf(id)) {
      const Cost& cost = reading_->costOf(request);
      hash = mixedIn(hash, cost.wavefronts * 1024 + cost.conflicts);
    }
    all[id] = hash << 1 | (endsInterval ? barrierFollows : 0);
  }
  // A race must stay in sight, so its columns are like no others.
  for (const TimelineRace& race : races_) {
    for (const RequestId request : {race.earlier, race.later, race.barrierBefore})
      all[columnOf(request)] = mixedIn(all[columnOf(request)], request + 1);
  }
  return all;
}

std::span<const RequestId> Timeline::requestsOf(ColumnId column) const {
  return std::span(order_).subspan(columns_[column].first, std::popcount(columns_[column].warps));
}

RequestId Timeline::requestNear(ColumnId column, int warp) const {
  return std::ranges::min(requestsOf(column), {},
                          [&](RequestId id) { return std::abs(trace().requests[id].warp - warp); });
}

std::pair<ColumnId, ColumnId> Timeline::intervalAround(ColumnId column) const {
  const auto found = std::ranges::equal_range(columns_, columns_[column].interval, {}, &TimelineColumn::interval);
  return {found.begin() - columns_.begin(), found.end() - columns_.begin()};
}

}  // namespace bankscope
