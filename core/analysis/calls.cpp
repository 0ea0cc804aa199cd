#include "analysis/calls.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "model/pausing.h"

namespace bankscope {
namespace {

Location withoutCaller(Location location) {
  location.caller.reset();
  return location;
}

/// Ranks the calls in the order of the source, from 1. Calls that are the same way have the same rank.
std::vector<std::uint32_t> ranksOfCalls(const Sources& sources) {
  using Way = std::pair<Location, Location>;
  std::vector<Way> ways;
  std::map<Way, std::uint32_t> ranks;
  for (const Location& call : sources.calls) {
    // A call is listed after its caller, whose way is therefore known.
    ways.emplace_back(call.caller ? ways[*call.caller].first : call, withoutCaller(call));
    ranks[ways.back()] = 0;
  }
  std::uint32_t next = 0;
  for (auto& [way, rank] : ranks) rank = ++next;
  std::vector<std::uint32_t> ofCalls(ways.size());
  std::ranges::transform(ways, ofCalls.begin(), [&](const Way& way) { return ranks[way]; });
  return ofCalls;
}

}  // namespace

std::vector<std::vector<CallReport>> callReportsOf(const Reading& reading) {
  const Trace& trace = reading.trace;
  std::vector<std::vector<CallReport>> reports(trace.sites.size());
  if (trace.sources.calls.empty()) return reports;

  const std::vector<std::uint32_t> ranks = ranksOfCalls(trace.sources);
  std::vector<std::map<std::uint32_t, CallReport>> ways(trace.sites.size());
  std::unordered_map<std::uint64_t, CallReport*> known;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    mayPauseInTightLoop();
    const TracedRequest& request = trace.requests[id];
    const std::optional<CallId> call =
        request.call.get() ? request.call.get() : trace.sites[request.site].location.caller;
    CallReport*& way = known[std::uint64_t{request.site} << 32 | (call ? *call + 1 : 0)];
    if (way == nullptr) {
      way = &ways[request.site][call ? ranks[*call] : 0];
      if (call) way->calls.push_back(*call);
    }
    const Cost& cost = reading.costOf(id);
    if (way->counts.requests == 0 || cost.isWorseThan(reading.costOf(way->worst))) way->worst = id;
    way->counts.add(cost);
    way->ways = std::max(way->ways, cost.ways);
  }
  for (SiteId site = 0; site < ways.size(); ++site) {
    if (ways[site].empty() || ways[site].rbegin()->first == 0) continue;
    for (auto& [rank, way] : ways[site]) reports[site].push_back(std::move(way));
  }
  return reports;
}

std::vector<Location> chainOf(const Sources& sources, const Location& location) {
  std::vector<Location> chain{location};
  while (const std::optional<CallId> caller = chain.back().caller) chain.push_back(sources.calls[*caller]);
  return chain;
}

Location outermostOf(const Sources& sources, Location location) {
  while (location.caller) location = sources.calls[*location.caller];
  return location;
}

bool isSamePlace(const Location& a, const Location& b) { return withoutCaller(a) == withoutCaller(b); }

std::string callTextOf(const Sources& sources, const Location& call) {
  Location marked = call;
  LineFinder(sources).markLine(marked);
  if (!marked.file || !marked.bytes) return {};
  const std::string_view text = sources.files[*marked.file].text;
  if (marked.bytes->end > text.size()) return {};
  // A call may take a lambda of many lines.
  constexpr std::size_t longest = 200;
  std::string line;
  for (const char c : text.substr(marked.bytes->begin, marked.bytes->end - marked.bytes->begin)) {
    if (line.size() >= longest && !isTrailByte(c)) return line + "…";
    const bool isSpace = c == ' ' || c == '\t' || c == '\r' || c == '\n';
    if (!isSpace || !line.ends_with(' ')) line += isSpace ? ' ' : c;
  }
  return line;
}

bool isInlineAssembly(std::string_view siteText) {
  const std::string_view word = siteText.substr(0, siteText.find_first_of(" ("));
  return word == "asm" || word == "__asm" || word == "__asm__";
}

}  // namespace bankscope
