#include "figure/choice.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "edit/site_tracking.h"
#include "edit/text_edit.h"

namespace bankscope {
namespace {

/// Returns 0 for a site that no line of the script leads to.
int lineOf(const Trace& trace, const Site& site) {
  return trace.sources.inScript(site.location).value_or(Location{}).line;
}

/// A load that the compiler merged into a load on another line can still be found by its own line.
bool isOnLine(const Analysis& analysis, ReadingKind reading, SiteId site, int line) {
  const Trace& trace = analysis.reading(reading).trace;
  const Trace& written = analysis.written.trace;
  if (lineOf(trace, trace.sites[site]) == line) return true;
  return reading == ReadingKind::Compiled && std::ranges::any_of(analysis.siteMap.originsOf(site), [&](SiteId origin) {
           return lineOf(written, written.sites[origin]) == line;
         });
}

/// Returns, for each site of the choice's reading, whether the choice matches it.
std::vector<bool> chosenSites(const Analysis& analysis, const RequestChoice& choice) {
  std::vector<bool> chosen(analysis.reading(choice.reading).trace.sites.size(), !choice.site);
  if (choice.site) {
    for (const SiteId site : sitesNumbered(analysis, choice.reading, *choice.site)) chosen[site] = true;
  }
  for (SiteId site = 0; choice.line && site < chosen.size(); ++site) {
    chosen[site] = chosen[site] && isOnLine(analysis, choice.reading, site, *choice.line);
  }
  return chosen;
}

/// Finds a site again where one of the two analyses has only machine code. It takes a site of the same kind that the
/// same line of the script leads to: the same instruction if that is still there, and otherwise the costliest.
std::optional<SiteId> siteOnSameLine(const Analysis& after, ReadingKind afterKind, const Analysis& before,
                                     ReadingKind beforeKind, SiteId site) {
  const Trace& then = before.reading(beforeKind).trace;
  const Site& wanted = then.sites[site];
  int line = lineOf(then, wanted);
  if (const std::string& text = before.script.text; line > 0) {
    std::uint32_t start = 0;
    for (int passed = 1; passed < line; ++passed) start = nextLineAt(text, start);
    line = lineColumnAt(after.script.text, positionAfter(editsBetween(text, after.script.text), start)).line;
  }
  const auto& [trace, report] = after.reading(afterKind);
  const auto rankOf = [&](SiteId id) { return std::pair(trace.sites[id].pc == wanted.pc, report.sites[id].ways); };
  std::optional<SiteId> best;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& now = trace.sites[id];
    if (groupOf(now.op) != groupOf(wanted.op) || lineOf(trace, now) != line) continue;
    if (!best || rankOf(id) > rankOf(*best)) best = id;
  }
  return best;
}

std::string whyNoSite(const Analysis& analysis, const RequestChoice& choice) {
  if (choice.reading == ReadingKind::Written && !analysis.hasWritten()) return "only the machine code has a count";
  const Trace& trace = (analysis.hasWritten() ? analysis.written : analysis.compiled).trace;
  if (trace.sites.empty()) return "the script has no shared access to draw";
  if (choice.reading == ReadingKind::Compiled && analysis.hasWritten() &&
      costliestRequest(analysis, {.line = choice.line, .site = choice.site})) {
    return "as compiled there is no request there: the optimiser does without it";
  }
  if (!choice.line) {
    return fmt::format("there is no site {}: they go from 0 to {}", choice.site.value_or(0), trace.sites.size() - 1);
  }
  std::vector<int> lines;
  for (const Site& site : trace.sites) {
    const int line = lineOf(trace, site);
    if (line > 0 && std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  }
  if (lines.empty() && analysis.isExact())
    return "no line of the script leads to a shared access: choose one by its site";
  if (lines.empty()) return "all shared accesses are in included files: choose one by its site";
  return fmt::format("line {} has no shared access: try {}", *choice.line, fmt::join(lines, ", "));
}

std::string whyNoRequest(const Trace& trace, const RequestChoice& choice, int steps) {
  if (choice.warp && (*choice.warp < 0 || *choice.warp >= trace.launch.warps())) {
    return fmt::format("there is no warp {}: they go from 0 to {}", *choice.warp, trace.launch.warps() - 1);
  }
  if (choice.step && steps > 0)
    return fmt::format("there is no step {}: they go from 0 to {}", *choice.step, steps - 1);
  if (choice.warp) return fmt::format("warp {} issues no request there", *choice.warp);
  return "no request was analysed there, so there is nothing to draw";
}

std::optional<RequestId> costliestAt(const Reading& reading, const std::vector<bool>& sites) {
  std::vector<RequestId> worst;
  for (SiteId site = 0; site < sites.size(); ++site) {
    if (sites[site] && reading.report.sites[site].worst) worst.push_back(*reading.report.sites[site].worst);
  }
  if (worst.empty()) return std::nullopt;
  std::ranges::sort(worst);
  return std::ranges::min(worst,
                          [&](RequestId a, RequestId b) { return reading.costOf(a).isWorseThan(reading.costOf(b)); });
}

}  // namespace

tl::expected<RequestId, std::string> costliestRequest(const Analysis& analysis, const RequestChoice& choice) {
  const Reading& reading = analysis.reading(choice.reading);
  const Trace& trace = reading.trace;
  const std::vector<bool> sites = chosenSites(analysis, choice);
  if (std::ranges::find(sites, true) == sites.end()) return tl::unexpected(whyNoSite(analysis, choice));

  // The report knows each site's costliest, which saves going through millions of requests.
  if (!choice.warp && !choice.step) {
    if (const std::optional<RequestId> known = costliestAt(reading, sites)) return *known;
  }

  const auto warps = static_cast<std::size_t>(trace.launch.warps());
  std::vector<int> issued(sites.size() * warps);
  std::optional<RequestId> costliest;
  int steps = 0;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    if (!sites[request.site] || (choice.warp && std::cmp_not_equal(*choice.warp, request.warp))) continue;
    const int step = issued[(choice.site ? 0 : request.site) * warps + request.warp]++;
    steps = std::max(steps, step + 1);
    if (step != choice.step.value_or(step)) continue;
    if (!costliest || reading.costOf(id).isWorseThan(reading.costOf(*costliest))) costliest = id;
  }
  if (!costliest) return tl::unexpected(whyNoRequest(trace, choice, steps));
  return *costliest;
}

int siteNumberOf(const Analysis& analysis, ReadingKind reading, SiteId site) {
  if (reading == ReadingKind::Written) return static_cast<int>(site);
  return static_cast<int>(analysis.siteMap.ownerOf(site).value_or(analysis.written.trace.sites.size() + site));
}

std::vector<SiteId> sitesNumbered(const Analysis& analysis, ReadingKind reading, int number) {
  const std::size_t written = analysis.written.trace.sites.size();
  const auto site = static_cast<SiteId>(number);
  if (reading == ReadingKind::Written) return site < written ? std::vector{site} : std::vector<SiteId>{};
  if (site < written) return {analysis.siteMap.compiledFrom(site).begin(), analysis.siteMap.compiledFrom(site).end()};
  const SiteId own = site - written;
  if (own < analysis.compiled.trace.sites.size() && !analysis.siteMap.ownerOf(own)) return {own};
  return {};
}

RequestChoice choiceOf(const Analysis& analysis, ReadingKind reading, RequestId request) {
  const std::span<const TracedRequest> requests = analysis.reading(reading).trace.requests;
  const TracedRequest& chosen = requests[request];
  RequestChoice choice{.reading = reading, .site = siteNumberOf(analysis, reading, chosen.site), .warp = chosen.warp};
  const std::vector<bool> sites = chosenSites(analysis, choice);
  choice.step = std::ranges::count_if(requests.first(request), [&](const TracedRequest& earlier) {
    return earlier.warp == chosen.warp && sites[earlier.site];
  });
  return choice;
}

RequestChoice shortestChoiceOf(const Analysis& analysis, ReadingKind reading, RequestId request) {
  const RequestChoice exact = choiceOf(analysis, reading, request);
  for (const std::optional<int> site : {std::optional<int>(), exact.site}) {
    const RequestChoice choice{.reading = reading, .site = site};
    if (costliestRequest(analysis, choice) == request) return choice;
  }
  return exact;
}

RequestChoice choiceAfterEdit(const Analysis& after, const Analysis& before, RequestChoice choice,
                              std::optional<ReadingKind> reading) {
  RequestChoice same{.reading = reading.value_or(choice.reading)};
  if (!choice.site) return same;
  const Trace& written = before.written.trace;
  if (after.hasWritten() && std::cmp_less(*choice.site, written.sites.size())) {
    same.site = sameSiteIn(after.written.trace, written, *choice.site);
  } else if (const std::vector<SiteId> sites = sitesNumbered(before, choice.reading, *choice.site); !sites.empty()) {
    const std::optional<SiteId> site = siteOnSameLine(after, same.reading, before, choice.reading, sites.front());
    if (site) same.site = siteNumberOf(after, same.reading, *site);
  }
  if (!same.site) return same;
  same.warp = choice.warp;
  // The two readings count a site's steps differently.
  if (same.reading == choice.reading) same.step = choice.step;
  return same;
}

RequestId requestHelpedBy(const Reading& before, const Reading& after, std::optional<RequestId> preferred) {
  const auto gain = [&](RequestId id) { return before.costOf(id).wavefronts - after.costOf(id).wavefronts; };
  if (preferred && gain(*preferred) > 0) return *preferred;
  const auto requests = static_cast<RequestId>(before.trace.requests.size());
  return std::ranges::max(std::views::iota(RequestId{0}, requests), {}, gain);
}

}  // namespace bankscope
