#include "analysis/timeline/array_use.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/hazards/finders.h"
#include "analysis/member_array.h"
#include "analysis/timeline/program_order.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

SharedArray shapeUnder(const Trace& trace, const Site& site, const Request& request) {
  if (site.array) return innermostArrayOf(trace, site, request);
  return {.name = "shared memory", .bytes = static_cast<std::uint32_t>(hazards::endOfMemory(trace) + 3)};
}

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
    mayPauseInTightLoop();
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

}  // namespace bankscope
