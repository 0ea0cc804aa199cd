#include "window/accesses.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/calls.h"
#include "analysis/instruction_calls.h"

namespace bankscope {
namespace {

using Chains = std::vector<std::vector<Location>>;
using CallReports = std::vector<std::vector<CallReport>>;

constexpr std::uint32_t sortsLast = std::numeric_limits<std::uint32_t>::max();
constexpr CallId noCall = std::numeric_limits<CallId>::max();

/// In the order of places, the script comes first, and what has no file last.
using PlaceKey = std::tuple<std::uint32_t, int, int>;

PlaceKey placeKeyOf(const Sources& sources, const Location& place) {
  const std::uint32_t afterScript = place.file ? *place.file + 1 : sortsLast;
  return {sources.isScript(place.file) ? 0 : afterScript, place.line, place.column};
}

/// Groups the instructions of machine code. Those with no line information stay apart.
std::vector<std::vector<SiteId>> instructionGroups(const Analysis& analysis, const Chains& chains) {
  const Trace& trace = analysis.compiled.trace;
  std::map<std::tuple<PlaceKey, PlaceKey, PlaceKey, std::uint32_t, Op, int, std::uint32_t>, std::vector<SiteId>> groups;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const std::vector<Location>& chain = chains[id];
    const PlaceKey own = chain.front().file ? placeKeyOf(trace.sources, chain.front()) : PlaceKey(sortsLast, id, 0);
    const PlaceKey outer = chain.size() > 1 ? placeKeyOf(trace.sources, chain.back()) : own;
    const PlaceKey inner = chain.size() > 1 ? placeKeyOf(trace.sources, chain[1]) : own;
    const std::uint32_t owner = analysis.siteMap.ownerOf(id).value_or(sortsLast);
    groups[{outer, inner, own, owner, site.op, site.bytes, site.array.value_or(sortsLast)}].push_back(id);
  }
  std::vector<std::vector<SiteId>> ordered;
  ordered.reserve(groups.size());
  for (auto& [key, sites] : groups) ordered.push_back(std::move(sites));
  return ordered;
}

Access accessOf(const Reading& reading, std::vector<SiteId> sites) {
  Access access{.costliest = sites.front(), .whole = reading.trace.sites[sites.front()]};
  access.whole.unknownRequests = 0;
  const auto weightOf = [&](SiteId id) {
    const SiteReport& report = reading.report.sites[id];
    return std::pair(report.ways, reading.trace.sites[id].unknownRequests > 0);
  };
  for (const SiteId id : sites) {
    const Site& site = reading.trace.sites[id];
    access.whole.assumed |= site.assumed;
    access.whole.estimate |= site.estimate;
    access.whole.isDataDependent |= site.isDataDependent;
    access.whole.faulty |= site.faulty;
    access.whole.unknownRequests += site.unknownRequests;
    access.report.counts += reading.report.sites[id].counts;
    access.report.ways = std::max(access.report.ways, reading.report.sites[id].ways);
    if (weightOf(id) > weightOf(access.costliest)) access.costliest = id;
  }
  access.sites = std::move(sites);
  return access;
}

/// The chain of a site of the source, or of the estimate, as one way reaches it.
std::vector<Location> chainBy(const Trace& trace, SiteId site, const CallReport& way) {
  Location location = trace.sites[site].location;
  if (!way.calls.empty()) location.caller = way.calls.front();
  return chainOf(trace.sources, location);
}

/// Gives a group of instructions the words and the bytes of the source that it comes from.
void nameAfterSource(Access& access, const Analysis& analysis, LineFinder& lines) {
  const Trace& trace = analysis.compiled.trace;
  Location& own = access.chain.front();

  // Line information cannot tell two loads of one array on one line apart, so the name lists both.
  std::vector<std::string_view> names;
  for (const SiteId origin : analysis.siteMap.originsOf(access.sites.front())) {
    const Site& site = analysis.written.trace.sites[origin];
    if (std::ranges::find(names, site.text) == names.end()) names.emplace_back(site.text);
    if (!site.location.bytes || !isSameLine(site.location, own)) continue;
    const ByteRange bytes = *site.location.bytes;
    const ByteRange before = own.bytes.value_or(bytes);
    own.bytes = ByteRange{std::min(before.begin, bytes.begin), std::max(before.end, bytes.end)};
  }
  lines.complete(own);
  for (Location& place : access.chain) lines.markLine(place);

  Site& whole = access.whole;
  whole.location = own;
  if (!names.empty()) {
    whole.text = fmt::format("{}", fmt::join(names, ", "));
  } else if (whole.location.file) {
    const std::string_view array = trace.arrayNameOf(whole);
    const std::string code = whole.location.bytes ? " · " + callTextOf(trace.sources, whole.location) : "";
    whole.text = std::string(array.empty() ? opcodeOf(whole.text) : array) + code;
  }
}

/// An access with the calls that its requests name.
struct FoundAccess {
  Access access;
  std::vector<CallId> calls;
};

std::vector<FoundAccess> accessesOfInstructions(const Analysis& analysis) {
  const Chains chains = chainsOfInstructions(analysis.written, analysis.compiled, analysis.siteMap);
  LineFinder lines(analysis.compiled.trace.sources);
  std::vector<FoundAccess> found;
  for (std::vector<SiteId>& sites : instructionGroups(analysis, chains)) {
    found.push_back({accessOf(analysis.compiled, std::move(sites))});
    Access& access = found.back().access;
    access.chain = chains[access.sites.front()];
    nameAfterSource(access, analysis, lines);
  }
  return found;
}

std::vector<FoundAccess> accessesOfSites(const Reading& reading) {
  const CallReports calls = callReportsOf(reading);
  std::vector<FoundAccess> found;
  for (SiteId id = 0; id < calls.size(); ++id) {
    Access access = accessOf(reading, {id});
    access.chain = {access.whole.location};
    access.sharesSite = calls[id].size() > 1;
    if (calls[id].empty()) found.push_back({access});
    for (const CallReport& way : calls[id]) {
      access.chain = chainBy(reading.trace, id, way);
      access.report = {.counts = way.counts, .ways = way.ways, .worst = way.worst};
      found.push_back({access, way.calls});
    }
  }
  return found;
}

void findTellingPlaces(const Sources& sources, std::span<Access> accesses) {
  const auto placeOf = [&](const Location& each) { return placeKeyOf(sources, each); };
  struct Callers {
    std::set<PlaceKey> inner;
    std::set<PlaceKey> outer;
  };
  std::map<PlaceKey, Callers> callers;
  for (const Access& access : accesses) {
    if (!access.isCalled()) continue;
    Callers& own = callers[placeOf(access.chain.front())];
    own.inner.insert(placeOf(access.chain[1]));
    own.outer.insert(placeOf(access.chain.back()));
  }
  for (Access& access : accesses) {
    if (!access.isCalled()) continue;
    const Callers& own = callers[placeOf(access.chain.front())];
    if (own.inner.size() > 1 || isInlineAssembly(access.whole.text)) access.telling = 1;
    if (own.outer.size() > own.inner.size()) access.telling = access.chain.size() - 1;
  }
}

/// Whether the calls of an access as written are among the places that lead to some compiled requests.
bool leadsTo(const Access& access, std::span<const Location> compiled) {
  const auto isAmong = [&](const Location& call) {
    return std::ranges::any_of(compiled, [&](const Location& each) {
      return isSameLine(each, call) && (!each.bytes || each.bytes == call.bytes);
    });
  };
  return access.isCalled() && isAmong(access.chain[1]) && isAmong(access.chain.back());
}

/// Some requests as compiled, with the chain that leads to them.
struct CompiledPart {
  std::vector<Location> chain;
  Counts counts;
};

/// Returns the parts of each site as compiled.
std::vector<std::vector<CompiledPart>> compiledPartsOf(const Analysis& analysis) {
  const auto& [trace, report] = analysis.compiled;
  std::vector<std::vector<CompiledPart>> parts(trace.sites.size());
  if (analysis.isExact()) {
    const Chains chains = chainsOfInstructions(analysis.written, analysis.compiled, analysis.siteMap);
    for (SiteId id = 0; id < parts.size(); ++id) parts[id].push_back({chains[id], report.sites[id].counts});
    return parts;
  }
  const CallReports calls = callReportsOf(analysis.compiled);
  for (SiteId id = 0; id < parts.size(); ++id) {
    if (calls[id].empty()) parts[id].push_back({{}, report.sites[id].counts});
    for (const CallReport& way : calls[id]) parts[id].push_back({chainBy(trace, id, way), way.counts});
  }
  return parts;
}

/// Shares out a site as compiled among the accesses of its owner. Returns false if some of it fits no single one.
bool shareOut(std::span<const CompiledPart> parts, std::span<const Access> all, std::span<const std::size_t> sharing,
              std::span<std::optional<Counts>> counts) {
  for (const CompiledPart& part : parts) {
    if (part.counts.requests == 0) continue;
    const auto fits = [&](std::size_t index) { return leadsTo(all[index], part.chain); };
    if (std::ranges::count_if(sharing, fits) != 1) return false;
    *counts[*std::ranges::find_if(sharing, fits)] += part.counts;
  }
  return true;
}

}  // namespace

std::optional<Location> Access::placeIn(FileId file) const {
  for (std::size_t step = 0; step < chain.size(); ++step) {
    const Location& place = chain[(telling + step) % chain.size()];
    if (place.file == file) return place;
  }
  return std::nullopt;
}

Accesses::Accesses(const Analysis& analysis, ReadingKind kind)
    : indices_(analysis.reading(kind).trace.sites.size(), -1) {
  const Reading& reading = analysis.reading(kind);
  std::vector<FoundAccess> found =
      reading.trace.reader == Reader::MachineCode ? accessesOfInstructions(analysis) : accessesOfSites(reading);
  if (std::ranges::any_of(found, [](const FoundAccess& each) { return each.access.isCalled(); })) {
    std::ranges::stable_sort(found, {}, [&](const FoundAccess& each) {
      return placeKeyOf(reading.trace.sources, each.access.chain.back());
    });
  }
  for (auto& [access, calls] : found) {
    const int index = static_cast<int>(all_.size());
    for (const SiteId site : access.sites) {
      if (indices_[site] < 0 || access.report.ways > of(site).report.ways) indices_[site] = index;
    }
    if (access.sharesSite && calls.empty()) byCall_[{access.costliest, noCall}] = index;
    for (const CallId call : calls) {
      if (access.sharesSite) byCall_[{access.costliest, call}] = index;
    }
    all_.push_back(std::move(access));
  }
  findTellingPlaces(reading.trace.sources, all_);
}

int Accesses::indexOf(const Trace& trace, SiteId site, std::optional<RequestId> request) const {
  const auto found =
      request ? byCall_.find({site, trace.requests[*request].call.get().value_or(noCall)}) : byCall_.end();
  return found == byCall_.end() ? indices_[site] : found->second;
}

std::vector<std::optional<Counts>> compiledCountsOf(const Analysis& analysis, const Accesses& written) {
  std::vector<std::optional<Counts>> counts;
  std::map<SiteId, std::vector<std::size_t>> shared;
  for (const Access& access : written.all()) {
    if (access.sharesSite) shared[access.costliest].push_back(counts.size());
    counts.emplace_back(access.sharesSite ? Counts{} : analysis.compiledCountsAt(access.costliest));
  }
  if (shared.empty()) return counts;
  const std::vector<std::vector<CompiledPart>> parts = compiledPartsOf(analysis);
  for (const auto& [site, sharing] : shared) {
    bool fits = true;
    for (const SiteId compiled : analysis.siteMap.ownedBy(site))
      fits &= shareOut(parts[compiled], written.all(), sharing, counts);
    if (fits) continue;
    for (const std::size_t index : sharing) counts[index].reset();
  }
  return counts;
}

std::optional<ByteRange> bytesOfLine(std::string_view text, int line) {
  std::uint32_t start = 0;
  for (int passed = 1; passed < line && start < text.size(); ++passed) start = nextLineAt(text, start);
  const std::string_view code = line > 0 && start < text.size() ? trimmed(lineAt(text, start)) : "";
  if (code.empty()) return std::nullopt;
  const auto begin = static_cast<std::uint32_t>(code.data() - text.data());
  return ByteRange{begin, begin + static_cast<std::uint32_t>(code.size())};
}

std::string_view opcodeOf(std::string_view instruction) {
  if (instruction.starts_with('@'))
    instruction = trimmed(instruction.substr(std::min(instruction.find(' '), instruction.size())));
  return instruction.substr(0, instruction.find(' '));
}

}  // namespace bankscope
