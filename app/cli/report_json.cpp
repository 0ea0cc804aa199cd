#include "cli/report_json.h"

#include <nlohmann/json.hpp>

namespace bankscope::cli {
namespace {

constexpr int reportFormat = 1;

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json placeJson(std::span<const SourceFile> files, SourceRange range) {
  const LineColumn start = lineColumnAt(files[range.file].text, range.begin);
  return {{"file", files[range.file].name}, {"line", start.line}, {"column", start.column}};
}

Json siteJson(const Trace& trace, const Site& site, const SiteReport& report) {
  Json json = placeJson(trace.files, site.range);
  json["text"] = site.text;
  json["array"] = site.array ? Json(trace.arrays[*site.array].name) : Json();
  json["op"] = nameOf(site.op);
  json["bytes"] = site.bytes;
  json.update(jsonOf(report.written.counts));
  json["ways"] = report.written.ways;
  json["latency"] = valueOrNull(report.latency);
  json["compiled"] = jsonOf(report.compiled.counts);
  json["compiled_note"] = report.compiledNote;
  json["merged_with"] = report.mergedWith;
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

Json jsonOf(std::span<const SourceFile> files, std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    Json json{{"severity", nameOf(each.severity)}, {"code", nameOf(each.code)}, {"message", each.message}};
    json.update(placeJson(files, each.range));
    list.push_back(std::move(json));
  }
  return list;
}

Json jsonOf(const Analysis& analysis) {
  const auto& [trace, outline, report] = analysis;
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
            {"written", totalsJson(report.written)},
            {"compiled", totalsJson(report.compiled)},
            {"sites", Json::array()},
            {"diagnostics", jsonOf(trace.files, report.diagnostics)}};
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    json["sites"].push_back(siteJson(trace, trace.sites[id], report.sites[id]));
  }
  return json;
}

void printReportJson(std::ostream& stream, const Analysis& analysis) { printJson(stream, jsonOf(analysis)); }

Json jsonOf(const Pattern& pattern, const Arch& arch) {
  const Cost cost = costOf(pattern.request, arch);
  Json json{{"id", Json::parse(pattern.id)},
            {"wavefronts", cost.wavefronts},
            {"conflicts", cost.conflicts},
            {"ways", cost.ways},
            {"cycles", cost.cycles}};
  if (isEstimate(pattern.request.op, pattern.request.bytes)) json["estimate"] = true;
  return json;
}

}  // namespace bankscope::cli
