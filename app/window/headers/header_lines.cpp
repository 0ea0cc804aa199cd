#include "window/headers/header_lines.h"

#include <filesystem>

#include "window/headers/open_headers.h"

namespace bankscope {

std::optional<FileId> fileOf(const Sources& sources, const std::string& path) {
  for (FileId file = 0; file < sources.files.size(); ++file) {
    const std::string& name = sources.files[file].name;
    if (!sources.isScript(file) && (name == path || OpenHeaders::pathOf(name) == path)) return file;
  }
  return std::nullopt;
}

std::vector<Location> wayTo(const Trace& trace, SiteId site, std::optional<RequestId> request) {
  std::vector<Location> way{trace.sites[site].location};
  std::optional<CallId> call = request ? trace.requests[*request].call.get() : std::nullopt;
  if (!call) call = way.front().caller;
  for (; call; call = way.back().caller) way.push_back(trace.sources.calls[*call]);
  return way;
}

std::map<int, std::vector<LineAccess>> accessesByLine(const Reading& reading, FileId file) {
  const Trace& trace = reading.trace;
  std::map<std::pair<SiteId, CallId>, RequestId> costliest;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const std::optional<CallId> call = trace.requests[id].call.get();
    if (!call) continue;
    RequestId& best = costliest.try_emplace({trace.requests[id].site, *call}, id).first->second;
    if (reading.costOf(id).ways > reading.costOf(best).ways) best = id;
  }

  std::map<int, std::vector<LineAccess>> lines;
  const auto add = [&](SiteId site, std::optional<RequestId> request, const SiteVerdict& verdict,
                       std::span<const Location> way) {
    for (const Location& place : way) {
      if (place.file == file && place.line > 0) lines[place.line].push_back({site, request, verdict, place});
    }
  };
  for (SiteId site = 0; site < trace.sites.size(); ++site)
    add(site, reading.report.sites[site].worst, marginVerdictOf(reading, site), wayTo(trace, site, std::nullopt));
  for (const auto& [key, request] : costliest) {
    const std::vector<Location> way = wayTo(trace, key.first, request);
    add(key.first, request, marginVerdictOf(trace.sites[key.first], {.ways = reading.costOf(request).ways}),
        std::span(way).subspan(1));
  }
  return lines;
}

}  // namespace bankscope
