
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "analysis/hazards/finders.h"
#include "model/pausing.h"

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

/// A bit for each byte. An access is aligned, so its bits lie within one chunk.
class WrittenBytes {
 public:
  explicit WrittenBytes(Address end) : end_(end), chunks_(end / chunkBytes + 1) {}

  void write(const Request& request) {
    for (const int lane : LanesOf(servedLanes(request))) {
      const Address address = request.address[lane];
      if (holds(address, request.bytes)) chunks_[address / chunkBytes] |= bitsOf(address, request.bytes);
    }
  }

  /// Returns the first lane that reads an unwritten byte, and that byte.
  std::optional<std::pair<int, Address>> firstGap(const Request& request) const {
    for (const int lane : LanesOf(servedLanes(request))) {
      const Address address = request.address[lane];
      if (!holds(address, request.bytes)) continue;
      const std::uint32_t gaps = bitsOf(address, request.bytes) & ~chunks_[address / chunkBytes];
      if (gaps != 0) return std::pair(lane, address / chunkBytes * chunkBytes + std::countr_zero(gaps));
    }
    return std::nullopt;
  }

 private:
  static constexpr Address chunkBytes = 32;

  static std::uint32_t bitsOf(Address address, int bytes) { return ((1U << bytes) - 1) << address % chunkBytes; }
  bool holds(Address address, int bytes) const { return std::uint64_t{address} + bytes <= end_; }

  Address end_;
  std::vector<std::uint32_t> chunks_;
};

}  // namespace

std::vector<Hazard> findUnwrittenReads(const Trace& trace) {
  std::vector<bool> watched = sitesToWatch(trace);
  WrittenBytes memory(endOfMemory(trace));
  // A written byte stays written, so a pattern whose bytes are all written need not be checked again.
  std::vector<bool> settled(trace.patterns.size());
  std::vector<Hazard> notes;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    mayPauseInTightLoop();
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
