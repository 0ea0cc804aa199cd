#include "io/report_json.h"

#include <nlohmann/json.hpp>

namespace bankscope::io {
namespace {

constexpr int reportFormat = 1;

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// What stands in no file is put at the script's start.
Json placeJson(const Sources& sources, const Location& location) {
  return {{"file", sources.fileNameOf(location)},
          {"line", std::max(location.line, 1)},
          {"column", std::max(location.column, 1)}};
}

Json siteJson(const Analysis& analysis, SiteId id) {
  const Trace& trace = analysis.written.trace;
  const Site& site = trace.sites[id];
  const SiteReport& report = analysis.written.report.sites[id];
  Json json = placeJson(trace.sources, site.location);
  json["text"] = site.text;
  json["array"] = site.array ? Json(trace.arrays[*site.array].name) : Json();
  json["op"] = nameOf(site.op);
  json["bytes"] = site.bytes;
  json.update(jsonOf(report.counts));
  json["ways"] = report.ways;
  json["latency"] = valueOrNull(report.latency);
  json["compiled"] = jsonOf(analysis.compiledCountsAt(id));
  json["compiled_note"] = analysis.optimisations[id].note;
  json["merged_with"] = analysis.optimisations[id].mergedWith;
  json["unknown_requests"] = site.unknownRequests;
  json["assumed"] = site.assumed;
  json["estimate"] = site.estimate;
  return json;
}

Json totalsJson(const Totals& totals) {
  Json json;
  for (const OpGroup group : allOpGroups) json[std::string(nameOf(group))] = jsonOf(totals[group]);
  return json;
}

}  // namespace

Json jsonOf(const Counts& counts) {
  return {{"requests", counts.requests},
          {"wavefronts", counts.wavefronts},
          {"conflicts", counts.conflicts},
          {"cycles", counts.cycles}};
}

Json jsonOf(const Sources& sources, std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    Json json{{"severity", nameOf(each.severity)}, {"code", nameOf(each.code)}, {"message", each.message}};
    json.update(placeJson(sources, each.location));
    list.push_back(std::move(json));
  }
  return list;
}

Json jsonOf(const Analysis& analysis) {
  const auto& [trace, report] = analysis.written;
  const Launch& launch = trace.launch;
  Json json{{"format", reportFormat},
            {"arch", smName(launch.arch.capability)},
            {"evidence", nameOf(report.evidence)},
            {"kernel", launch.kernel.empty() ? Json() : Json(launch.kernel)},
            {"block", {launch.block.x, launch.block.y, launch.block.z}},
            {"shared_bytes", launch.sharedBytes()},
            {"occupancy",
             {{"blocks", report.occupancy.blocks},
              {"by_shared_memory", valueOrNull(report.occupancy.bySharedMemory)},
              {"by_threads", report.occupancy.byThreads}}},
            {"complete", report.complete},
            {"written", totalsJson(report.totals)},
            {"compiled", totalsJson(analysis.compiled.report.totals)},
            {"sites", Json::array()},
            {"diagnostics", jsonOf(trace.sources, report.diagnostics)}};
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    json["sites"].push_back(siteJson(analysis, id));
  }
  return json;
}

void printReportJson(std::ostream& stream, const Analysis& analysis) { printJson(stream, jsonOf(analysis)); }

}  // namespace bankscope::io
