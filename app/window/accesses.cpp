#include "window/accesses.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope {
namespace {

/// Groups the instructions of machine code. Those with no line information stay apart.
std::vector<std::vector<SiteId>> instructionGroups(const Analysis& analysis) {
  constexpr std::uint32_t last = std::numeric_limits<std::uint32_t>::max();
  const Trace& trace = analysis.compiled.trace;
  const Trace& written = analysis.written.trace;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, Op, int, std::uint32_t>, std::vector<SiteId>> groups;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const std::optional<SiteId> owner = analysis.siteMap.ownerOf(id);
    const Sources& sources = owner ? written.sources : trace.sources;
    const Location place = sources.inOwnCode(owner ? written.sites[*owner].location : site.location);
    const std::uint32_t afterScript = place.file ? *place.file + 1 : last;
    const std::uint32_t file = sources.isScript(place.file) ? 0 : afterScript;
    groups[{file, place.file ? place.line : id, owner.value_or(last), site.op, site.bytes, site.array.value_or(last)}]
        .push_back(id);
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

/// Gives a group of instructions the words and the bytes of the source that it comes from.
void nameAfterSource(Access& access, const Analysis& analysis) {
  const Trace& trace = analysis.compiled.trace;
  const Trace& written = analysis.written.trace;
  Site& whole = access.whole;
  whole.location = trace.sources.inOwnCode(whole.location);
  const bool inScript = trace.sources.isScript(whole.location.file);

  // Line information cannot tell two loads of one array on one line apart, so the name lists both.
  std::vector<std::string_view> names;
  std::optional<ByteRange> bytes;
  for (const SiteId origin : analysis.siteMap.originsOf(access.sites.front())) {
    const Site& site = written.sites[origin];
    if (std::ranges::find(names, site.text) == names.end()) names.emplace_back(site.text);
    const std::optional<Location> at = written.sources.inScript(site.location);
    if (!inScript || !at || !at->bytes || at->line != whole.location.line) continue;
    bytes =
        bytes ? ByteRange{std::min(bytes->begin, at->bytes->begin), std::max(bytes->end, at->bytes->end)} : at->bytes;
  }
  whole.location.bytes = bytes || !inScript ? bytes : bytesOfLine(analysis.script.text, whole.location.line);
  if (!names.empty()) {
    whole.text = fmt::format("{}", fmt::join(names, ", "));
  } else if (whole.location.file) {
    const std::string_view array = trace.arrayNameOf(whole);
    whole.text = fmt::format("line {} · {}", whole.location.line, array.empty() ? opcodeOf(whole.text) : array);
  }
}

}  // namespace

Accesses::Accesses(const Analysis& analysis, ReadingKind kind) : indices_(analysis.reading(kind).trace.sites.size()) {
  const Reading& reading = analysis.reading(kind);
  if (reading.trace.reader == Reader::MachineCode) {
    for (std::vector<SiteId>& sites : instructionGroups(analysis)) {
      nameAfterSource(all_.emplace_back(accessOf(reading, std::move(sites))), analysis);
    }
  } else {
    for (SiteId id = 0; id < indices_.size(); ++id) all_.push_back(accessOf(reading, {id}));
  }
  for (int index = 0; index < std::ssize(all_); ++index) {
    for (const SiteId site : all_[index].sites) indices_[site] = index;
  }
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
