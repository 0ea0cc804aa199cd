#include "figure/choice.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope {
namespace {

/// 0 for a site in an included file.
int lineOf(const Trace& trace, const Site& site) { return site.range.file == 0 ? trace.startOf(site.range).line : 0; }

std::vector<bool> chosenSites(const Trace& trace, const RequestChoice& choice) {
  std::vector<bool> chosen(trace.sites.size());
  for (std::size_t site = 0; site < chosen.size(); ++site) {
    chosen[site] = (!choice.site || std::cmp_equal(*choice.site, site)) &&
                   (!choice.line || *choice.line == lineOf(trace, trace.sites[site]));
  }
  return chosen;
}

std::string whyNoSite(const Trace& trace, const RequestChoice& choice) {
  if (trace.sites.empty()) return "the script has no shared access to draw";
  if (!choice.line) {
    return fmt::format("there is no site {}: they go from 0 to {}", choice.site.value_or(0), trace.sites.size() - 1);
  }
  std::vector<int> lines;
  for (const Site& site : trace.sites) {
    const int line = lineOf(trace, site);
    if (line > 0 && std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  }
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

}  // namespace

tl::expected<RequestId, std::string> costliestRequest(const Analysis& analysis, const RequestChoice& choice) {
  const Trace& trace = analysis.trace;
  const std::vector<bool> sites = chosenSites(trace, choice);
  if (std::ranges::find(sites, true) == sites.end()) return tl::unexpected(whyNoSite(trace, choice));

  const auto warps = static_cast<std::size_t>(trace.launch.warps());
  std::vector<int> issued(sites.size() * warps);
  std::optional<RequestId> costliest;
  int steps = 0;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    if (!sites[request.site] || (choice.warp && std::cmp_not_equal(*choice.warp, request.warp))) continue;
    const int step = issued[request.site * warps + request.warp]++;
    steps = std::max(steps, step + 1);
    if (step != choice.step.value_or(step)) continue;
    if (!costliest || analysis.costOf(id).isWorseThan(analysis.costOf(*costliest))) costliest = id;
  }
  if (!costliest) return tl::unexpected(whyNoRequest(trace, choice, steps));
  return *costliest;
}

RequestChoice choiceOf(const Trace& trace, RequestId request) {
  const TracedRequest& chosen = trace.requests[request];
  const auto step = std::ranges::count_if(std::span(trace.requests).first(request), [&](const TracedRequest& earlier) {
    return earlier.site == chosen.site && earlier.warp == chosen.warp;
  });
  return {.site = static_cast<int>(chosen.site), .warp = chosen.warp, .step = static_cast<int>(step)};
}

RequestChoice shortestChoiceOf(const Analysis& analysis, RequestId request) {
  const RequestChoice exact = choiceOf(analysis.trace, request);
  for (const RequestChoice& choice : {RequestChoice{}, RequestChoice{.site = exact.site}}) {
    if (costliestRequest(analysis, choice) == request) return choice;
  }
  return exact;
}

RequestId requestHelpedBy(const Analysis& before, const Analysis& after, std::optional<RequestId> preferred) {
  const auto gain = [&](RequestId id) { return before.costOf(id).wavefronts - after.costOf(id).wavefronts; };
  if (preferred && gain(*preferred) > 0) return *preferred;
  const auto requests = static_cast<RequestId>(before.trace.requests.size());
  return std::ranges::max(std::views::iota(RequestId{0}, requests), {}, gain);
}

}  // namespace bankscope
