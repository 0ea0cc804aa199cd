#include "replay/plan.h"

#include <algorithm>
#include <tuple>

#include "analysis/summary.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

/// An FNV-1a hash that takes each number as four bytes, lowest first. Saved measurements hold it, so it can never
/// change.
class Fingerprint {
 public:
  void add(const Request& request) {
    addWithoutSource(request);
    if (!request.source) return;
    addNumber(request.source->lanes);
    for (const std::uint32_t offset : request.source->offset) addNumber(offset);
  }
  void addWithoutSource(const Request& request) {
    for (const char letter : nameOf(request.op)) addByte(letter);
    addNumber(request.bytes);
    addNumber(request.active);
    for (const Address address : request.address) addNumber(address);
  }

  std::uint64_t value() const { return value_; }

 private:
  void addByte(std::uint8_t byte) { value_ = (value_ ^ byte) * 0x100000001B3U; }
  void addNumber(std::uint32_t number) {
    for (int shift = 0; shift < 32; shift += 8) addByte(number >> shift);
  }

  std::uint64_t value_ = 0xCBF29CE484222325U;
};

auto sharedSideOf(const Request& request) {
  return std::tie(request.op, request.bytes, request.active, request.address);
}

bool isListedBefore(const Request& a, const Request& b) {
  mayPauseInTightLoop();
  if (a.op != b.op) return nameOf(a.op) < nameOf(b.op);
  if (const auto order = sharedSideOf(a) <=> sharedSideOf(b); order != 0) return order < 0;
  return b.source && (!a.source || *a.source < *b.source);
}

std::string whySkipped(const Site& site, const SiteReport& report) {
  if (site.faulty) return "out of bounds or misaligned";
  if (report.uses.empty()) return whyUncounted(site);
  return {};
}

/// Plans each site of a reading. The uses still index the trace's patterns, until `planReplay` renumbers them.
std::vector<PlannedSite> plannedSitesOf(const Reading& reading, bool& whole) {
  std::vector<PlannedSite> sites;
  for (SiteId id = 0; id < reading.trace.sites.size(); ++id) {
    const SiteReport& site = reading.report.sites[id];
    PlannedSite& planned = sites.emplace_back(PlannedSite{.skipped = whySkipped(reading.trace.sites[id], site)});
    if (planned.skipped.empty()) {
      planned.uses = site.uses;
    } else if (!site.uses.empty()) {
      whole = false;
    }
  }
  return sites;
}

/// A planned site's reference to a pattern. `number` is overwritten with the pattern's index in the plan.
struct PatternReference {
  const Request* request;
  const Cost* cost;
  PatternId* number;
};

void addReferences(std::vector<PatternReference>& references, std::vector<PlannedSite>& sites, const Reading& reading) {
  for (PlannedSite& site : sites) {
    for (PatternUse& use : site.uses) {
      references.push_back({&reading.trace.patterns[use.pattern], &reading.report.costs[use.pattern], &use.pattern});
    }
  }
}

}  // namespace

std::optional<std::size_t> ReplayPlan::indexOf(const Request& request) const {
  const auto found = std::ranges::lower_bound(requests, request, isListedBefore);
  if (found == requests.end() || *found != request) return std::nullopt;
  return found - requests.begin();
}

ReplayPlan planReplay(const Analysis& analysis) {
  ReplayPlan plan{.arch = analysis.launch().arch, .siteMap = analysis.siteMap, .leading = analysis.leadingKind()};
  plan.written = plannedSitesOf(analysis.written, plan.whole);
  plan.compiled = plannedSitesOf(analysis.compiled, plan.whole);

  std::vector<PatternReference> references;
  addReferences(references, plan.written, analysis.written);
  addReferences(references, plan.compiled, analysis.compiled);
  std::ranges::sort(references, isListedBefore,
                    [](const PatternReference& each) -> const Request& { return *each.request; });
  Fingerprint fingerprint;
  Fingerprint sourceless;
  std::size_t sourcelessCount = 0;
  for (const PatternReference& each : references) {
    mayPauseInTightLoop();
    if (plan.requests.empty() || plan.requests.back() != *each.request) {
      if (plan.requests.empty() || sharedSideOf(plan.requests.back()) != sharedSideOf(*each.request)) {
        sourceless.addWithoutSource(*each.request);
        ++sourcelessCount;
      }
      plan.sourcelessIndices.push_back(sourcelessCount - 1);
      plan.requests.push_back(*each.request);
      plan.costs.push_back(*each.cost);
      fingerprint.add(*each.request);
    }
    *each.number = plan.requests.size() - 1;
  }
  plan.fingerprint = fingerprint.value();
  plan.sourcelessFingerprint = sourceless.value();
  return plan;
}

Request conflictFreeTwin(const Request& load) {
  // Every GPU that can be measured has the default one's phases.
  const bool paired = phaseRulesFor(load, defaultArch()).paired();
  Request twin{.op = load.op, .bytes = load.bytes};
  for (int lane : LanesOf(load.active)) twin.place(lane, paired ? 0 : lane * std::max(load.bytes, 4));
  return twin;
}

}  // namespace bankscope
