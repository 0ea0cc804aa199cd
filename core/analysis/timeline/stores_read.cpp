#include "analysis/timeline/memory_use.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/hazards/finders.h"
#include "analysis/member_array.h"
#include "analysis/timeline/program_order.h"

namespace bankscope {
namespace {

/// No GPU has this much shared memory, so what lies beyond is out of bounds.
constexpr std::uint32_t mostSharedBytes = 1 << 20;

SharedArray shapeUnder(const Trace& trace, const Site& site, const Request& request) {
  if (site.array) return innermostArrayOf(trace, site, request);
  return {.name = "shared memory", .bytes = static_cast<std::uint32_t>(hazards::endOfMemory(trace) + 3)};
}

/// The bytes of a load whose store has yet to be found.
class WantedBytes {
 public:
  explicit WantedBytes(const Request& load) {
    for (const int lane : LanesOf(servedLanes(load))) {
      const std::size_t end = std::min<std::size_t>(std::size_t{load.address[lane]} + load.bytes, mostSharedBytes);
      wanted_.resize(std::max(wanted_.size(), end));
      for (std::size_t byte = load.address[lane]; byte < end; ++byte) count_ += 1 - std::exchange(wanted_[byte], 1);
    }
  }

  bool isEmpty() const { return count_ == 0; }

  /// Strikes out the bytes that the store writes, and returns whether there were any.
  bool takeFrom(const Request& store) {
    const int before = count_;
    for (const int lane : LanesOf(servedLanes(store))) {
      const std::size_t end = std::min(std::size_t{store.address[lane]} + store.bytes, wanted_.size());
      for (std::size_t byte = store.address[lane]; byte < end; ++byte) count_ -= std::exchange(wanted_[byte], 0);
    }
    return count_ != before;
  }

 private:
  std::vector<std::uint8_t> wanted_;
  int count_ = 0;
};

}  // namespace

std::pair<std::size_t, std::size_t> ArrayUse::elementsAt(Address address, int bytes) const {
  const std::size_t offset = address - shape.base;
  return {std::min(offset / shape.elementBytes, elements.size()),
          std::min((offset + bytes - 1) / shape.elementBytes + 1, elements.size())};
}

std::vector<ArrayUse> arrayUsesOf(const Reading& reading, std::uint32_t interval) {
  const Trace& trace = reading.trace;
  std::map<std::tuple<std::optional<ArrayId>, Address, std::string>, ArrayUse> uses;
  // Requests with one pattern touch the same elements, so a site's repeats of it are skipped.
  std::set<std::pair<SiteId, PatternId>> seen;
  for (const TracedRequest& request : requestsInInterval(trace, interval)) {
    if (!seen.emplace(request.site, request.pattern).second) continue;
    const Site& site = trace.sites[request.site];
    const Request& pattern = trace.patterns[request.pattern];
    SharedArray shape = shapeUnder(trace, site, pattern);
    const auto [entry, isNew] = uses.try_emplace({site.array, shape.base, shape.name});
    ArrayUse& use = entry->second;
    if (isNew) {
      const std::uint32_t elements = std::min(shape.bytes, mostSharedBytes) / shape.elementBytes;
      use = {site.array, std::move(shape), std::vector<ElementUse>(elements)};
    }
    const ElementUse mark{groupOf(pattern.op) != OpGroup::Store, writesMemory(pattern.op),
                          reading.report.costs[request.pattern].conflicts > 0};
    for (const int lane : LanesOf(servedLanes(pattern))) {
      const auto [first, end] = use.elementsAt(pattern.address[lane], pattern.bytes);
      for (std::size_t element = first; element < end; ++element) use.elements[element] |= mark;
    }
  }
  std::vector<ArrayUse> all;
  for (auto& [array, use] : uses) {
    if (!use.elements.empty()) all.push_back(std::move(use));
  }
  return all;
}

StoresRead storesReadBy(const Timeline& timeline, RequestId load) {
  const Trace& trace = timeline.trace();
  const std::optional<ArrayId> array = trace.siteOf(load).array;
  StoresRead read{.isCertain = trace.hasAllBarriers &&
                               (array ? !arraysWithUnseenStores(trace)[*array] : trace.complete) &&
                               std::ranges::none_of(timeline.judged().report.diagnostics, isRaceDiagnostic)};
  WantedBytes wanted(trace.patternOf(load));
  std::vector<bool> isTried(trace.patterns.size());
  for (ColumnId column = timeline.columnOf(load); column-- > 0 && !wanted.isEmpty();) {
    if (!timeline.columns()[column].writes) continue;
    for (const RequestId store : timeline.requestsOf(column)) {
      const TracedRequest& request = trace.requests[store];
      if (isTried[request.pattern]) continue;
      isTried[request.pattern] = true;
      if (!wanted.takeFrom(trace.patterns[request.pattern])) continue;
      read.stores.push_back(store);
      // The atomics of several warps may come in any order.
      read.isCertain &= !request.assumed && groupOf(trace.sites[request.site].op) != OpGroup::Atomic;
    }
  }
  read.readsOtherBytes = !wanted.isEmpty();
  return read;
}

}  // namespace bankscope
