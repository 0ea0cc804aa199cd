#include <algorithm>
#include <limits>
#include <span>

#include "analysis/hazards/finders.h"
#include "model/pausing.h"

// races.cpp takes an asynchronous copy for a store at the point where it is issued. But the copy may write at any time
// until its thread has waited for it, so this file looks at what happens to its bytes until then.

namespace bankscope::hazards {
namespace {

/// A copy moves aligned words, so whatever touches a part of a word meets the copy to it.
constexpr Address wordBytes = 4;
constexpr Address pageBytes = 256;

/// The latest copy to one word.
struct Flight {
  LaneAccess copy;
  const CopySync* landing = nullptr;
  /// From this interval on, every thread may use the word.
  std::uint32_t safeFrom = 0;
};

class CopyRaceFinder {
 public:
  CopyRaceFinder(const Trace& trace, const CopyLandings& landings, RaceLog& log)
      : trace_(trace),
        landings_(landings),
        log_(log),
        words_(endOfMemory(trace) / wordBytes + 1),
        pagesSafeFrom_(words_.size() * wordBytes / pageBytes + 1) {
    for (const Request& pattern : trace.patterns) footprints_.push_back(footprintOf(pattern));
  }

  void run(const std::stop_token& stop) {
    for (RequestId id = 0; id < trace_.requests.size() && !shouldStopInTightLoop(stop); ++id) {
      const TracedRequest& request = trace_.requests[id];
      const Footprint& footprint = footprints_[request.pattern];
      if (footprint.end > words_.size() * wordBytes || footprint.end == 0 || !isCertain(trace_, request)) continue;
      if (std::ranges::max(pagesOf(footprint)) > request.interval) check(id);
      if (trace_.siteOf(id).op == Op::CpAsync) launch(id);
    }
  }

 private:
  std::span<std::uint32_t> pagesOf(const Footprint& footprint) {
    const std::size_t first = footprint.begin / pageBytes;
    return std::span(pagesSafeFrom_).subspan(first, (footprint.end - 1) / pageBytes + 1 - first);
  }

  std::span<Flight> wordsOf(const Request& pattern, int lane) {
    return std::span(words_).subspan(pattern.address[lane] / wordBytes, (pattern.bytes + wordBytes - 1) / wordBytes);
  }

  void launch(RequestId id) {
    const Request& pattern = trace_.patternOf(id);
    for (const int lane : LanesOf(pattern.active)) {
      const CopySync* landing = landings_.landingOf(id, lane);
      const std::uint32_t safeFrom =
          landing != nullptr ? landing->interval + 1 : std::numeric_limits<std::uint32_t>::max();
      std::ranges::fill(wordsOf(pattern, lane), Flight{{id, lane}, landing, safeFrom});
      std::uint32_t& page = pagesSafeFrom_[pattern.address[lane] / pageBytes];
      page = std::max(page, safeFrom);
    }
  }

  void check(RequestId id) {
    const Request& pattern = trace_.patternOf(id);
    for (const int lane : LanesOf(servedLanes(pattern))) {
      for (const Flight& flight : wordsOf(pattern, lane)) {
        if (flight.safeFrom <= trace_.requests[id].interval) continue;
        const std::optional<RaceScope> scope = scopeOf(flight, {id, lane});
        if (!scope || !log_.isNews(*scope, flight.copy.request, id)) continue;
        const auto word = static_cast<Address>(&flight - words_.data()) * wordBytes;
        log_.add(*scope, {flight.copy, {id, lane}, std::max(word, pattern.address[lane])});
      }
    }
  }

  /// The kind of race, if any, with a copy that had not landed at the last block barrier.
  std::optional<RaceScope> scopeOf(const Flight& flight, LaneAccess access) const {
    const TracedRequest& copy = trace_.requests[flight.copy.request];
    const TracedRequest& request = trace_.requests[access.request];
    // Two copies that are issued side by side are left to races.cpp, which knows when stores may meet.
    if (copy.interval == request.interval && trace_.siteOf(access.request).op == Op::CpAsync) return std::nullopt;
    if (copy.warp != request.warp || flight.landing == nullptr || flight.landing->position > access.request)
      return RaceScope::Block;
    const bool isOrdered = flight.copy.lane == access.lane || flight.landing->warpInterval < request.warpInterval;
    return isOrdered ? std::nullopt : std::optional(RaceScope::Warp);
  }

  const Trace& trace_;
  const CopyLandings& landings_;
  RaceLog& log_;
  std::vector<Flight> words_;
  /// The latest `safeFrom` in each page. Most requests lie in pages that are safe, so their lanes need no check.
  std::vector<std::uint32_t> pagesSafeFrom_;
  std::vector<Footprint> footprints_;
};

}  // namespace

void findCopyRaces(const Trace& trace, const CopyLandings& landings, RaceLog& log, const std::stop_token& stop) {
  if (std::ranges::count(trace.sites, Op::CpAsync, &Site::op) > 0) CopyRaceFinder(trace, landings, log).run(stop);
}

}  // namespace bankscope::hazards
