
#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "analysis/hazards/finders.h"

namespace bankscope::hazards {
namespace {

/// Says for each site whether its reads are worth checking: its array is stored to, and the addresses of all those
/// stores are known. A site with no array may reach any array.
std::vector<bool> sitesToWatch(const Trace& trace) {
  std::vector<bool> stored(trace.arrays.size());
  std::vector<bool> doubtful = arraysWithUnseenStores(trace);
  bool anyStored = false;
  bool anyDoubtful = std::ranges::find(doubtful, true) != doubtful.end();
  for (const Site& site : trace.sites) {
    if (!writesMemory(site.op)) continue;
    const bool inDoubt = site.assumed || site.faulty || site.unknownRequests > 0;
    anyStored = true;
    anyDoubtful = anyDoubtful || inDoubt;
    if (site.array) stored[*site.array] = true;
    if (site.array && inDoubt) doubtful[*site.array] = true;
    if (!site.array && inDoubt) doubtful.assign(doubtful.size(), true);
  }
  std::vector<bool> watched;
  watched.reserve(trace.sites.size());
  for (const Site& site : trace.sites) {
    const bool known = site.array ? stored[*site.array] && !doubtful[*site.array] : anyStored && !anyDoubtful;
    watched.push_back(known && !site.assumed && groupOf(site.op) != OpGroup::Store);
  }
  return watched;
}

class WrittenBytes {
 public:
  explicit WrittenBytes(Address end) : written_(end) {}

  void write(const Request& request) {
    for (const int lane : LanesOf(servedLanes(request))) std::ranges::fill(bytesOf(request, lane), 1);
  }

  /// Returns the first lane that reads an unwritten byte, and that byte.
  std::optional<std::pair<int, Address>> firstGap(const Request& request) {
    for (const int lane : LanesOf(servedLanes(request))) {
      const std::span<std::uint8_t> bytes = bytesOf(request, lane);
      const auto gap = std::ranges::find(bytes, 0);
      if (gap != bytes.end()) return std::pair(lane, request.address[lane] + (gap - bytes.begin()));
    }
    return std::nullopt;
  }

 private:
  std::span<std::uint8_t> bytesOf(const Request& request, int lane) {
    if (std::uint64_t{request.address[lane]} + request.bytes > written_.size()) return {};
    return std::span(written_).subspan(request.address[lane], request.bytes);
  }

  std::vector<std::uint8_t> written_;
};

}  // namespace

std::vector<Hazard> findUnwrittenReads(const Trace& trace) {
  std::vector<bool> watched = sitesToWatch(trace);
  WrittenBytes memory(endOfMemory(trace));
  // A written byte stays written, so a pattern whose bytes are all written need not be checked again.
  std::vector<bool> settled(trace.patterns.size());
  std::vector<Hazard> notes;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    if (settled[request.pattern]) continue;
    const Request& pattern = trace.patterns[request.pattern];
    if (watched[request.site] && isCertain(trace, request)) {
      const auto gap = memory.firstGap(pattern);
      settled[request.pattern] = !gap;
      if (gap) {
        watched[request.site] = false;
        notes.push_back({request.site, Severity::Note, DiagnosticCode::Uninitialized,
                         fmt::format("{} reads {}, which nothing has written", threadNameOf(trace, {id, gap->first}),
                                     elementNameOf(trace, id, gap->second))});
      }
    }
    if (writesMemory(pattern.op)) {
      memory.write(pattern);
      settled[request.pattern] = true;
    }
  }
  return notes;
}

}  // namespace bankscope::hazards
