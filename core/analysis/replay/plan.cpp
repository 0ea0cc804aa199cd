#include "analysis/replay/plan.h"

#include <algorithm>
#include <tuple>

#include "analysis/summary.h"

namespace bankscope {
namespace {

/// FNV-1a, over each number's four bytes from the lowest. Saved results hold it, so it can never change.
class Fingerprint {
 public:
  void add(const Request& request) {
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

bool comesBefore(const Request& a, const Request& b) {
  if (a.op != b.op) return nameOf(a.op) < nameOf(b.op);
  return std::tie(a.bytes, a.active, a.address) < std::tie(b.bytes, b.active, b.address);
}

std::string whySkipped(const Site& site, const SiteReport& report) {
  if (site.faulty) return "out of bounds or misaligned";
  if (report.written.uses.empty()) return whyUncounted(site);
  return {};
}

/// Those of the report's patterns that the sites use, in the plan's order.
std::vector<PatternId> patternsUsedBy(const std::vector<PlannedSite>& sites, const Report& report) {
  std::vector<bool> used(report.patterns.size());
  for (const PlannedSite& site : sites) {
    for (const PatternUse& use : site.written) used[use.pattern] = true;
    for (const PatternUse& use : site.compiled) used[use.pattern] = true;
  }
  std::vector<PatternId> patterns;
  for (PatternId id = 0; id < used.size(); ++id) {
    if (used[id]) patterns.push_back(id);
  }
  std::ranges::sort(patterns, comesBefore, [&](PatternId id) -> const Request& { return report.patterns[id]; });
  return patterns;
}

}  // namespace

std::optional<std::size_t> ReplayPlan::indexOf(const Request& request) const {
  const auto found = std::ranges::lower_bound(requests, request, comesBefore);
  if (found == requests.end() || *found != request) return std::nullopt;
  return found - requests.begin();
}

ReplayPlan planReplay(const Trace& trace, const Report& report) {
  ReplayPlan plan{.arch = trace.launch.arch};
  for (SiteId id = 0; id < report.sites.size(); ++id) {
    const SiteReport& site = report.sites[id];
    PlannedSite planned{.skipped = whySkipped(trace.sites[id], site)};
    if (planned.skipped.empty()) {
      planned.written = site.written.uses;
      planned.compiled = site.compiled.uses;
    } else if (!site.written.uses.empty()) {
      plan.whole = false;
    }
    plan.sites.push_back(std::move(planned));
  }

  std::vector<PatternId> placeOf(report.patterns.size());
  Fingerprint fingerprint;
  for (const PatternId id : patternsUsedBy(plan.sites, report)) {
    const Request& request = report.patterns[id];
    if (plan.requests.empty() || plan.requests.back() != request) {
      plan.requests.push_back(request);
      plan.costs.push_back(report.costs[id]);
      fingerprint.add(request);
    }
    placeOf[id] = plan.requests.size() - 1;
  }
  plan.fingerprint = fingerprint.value();
  // Until here the uses have indexed the report's patterns.
  for (PlannedSite& site : plan.sites) {
    for (PatternUse& use : site.written) use.pattern = placeOf[use.pattern];
    for (PatternUse& use : site.compiled) use.pattern = placeOf[use.pattern];
  }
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
