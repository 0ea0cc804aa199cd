#include "io/json.h"

#include <ostream>

#include <nlohmann/json.hpp>

#include "gpu/saved_measurements.h"
#include "json_forms.h"

namespace bankscope::io {
namespace {

constexpr int reportFormat = 1;

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// A location with no line or column is reported as line 1, column 1.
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

void printJson(std::ostream& stream, const Json& json) {
  stream << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void printJsonLine(std::ostream& stream, const Json& json) {
  stream << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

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

Json jsonOf(const Comparison& comparison) {
  return {{"cycles", protocol::rounded(comparison.measured)},
          {"spread", protocol::rounded(comparison.spread)},
          {"agreement", nameOf(comparison.agreement())}};
}

Json measuredJson(const tl::expected<SiteTiming, std::string>& timing) {
  if (!timing) return {{"measured", nullptr}, {"not_measured", timing.error()}};
  Json json = jsonOf(timing->cycles);
  json["latency"] = timing->latency ? Json(protocol::rounded(*timing->latency)) : Json();
  return {{"measured", std::move(json)}};
}

void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement) {
  const Replay replay = weigh(plan, measurement);
  // `format` is listed here only to come first. The report fills in its value.
  Json json{{"format", nullptr}, {"device", protocol::jsonOf(replay.provenance.device)}};
  json.update(jsonOf(analysis));
  for (SiteId id = 0; id < replay.written.sites.size(); ++id) {
    Json& site = json["sites"][id];
    site.update(measuredJson(replay.written.sites[id]));
    if (replay.written.sites[id]) site["measured"]["compiled"] = jsonOf(replay.compiledAt(id));
  }
  json["measured"] = {{"agreement", replay.agreement ? Json(nameOf(*replay.agreement)) : Json()},
                      {"written", replay.whole ? jsonOf(replay.written.total) : Json()},
                      {"compiled", replay.whole ? jsonOf(replay.compiled.total) : Json()}};
  json["replay"] = replayJson(measurement);
  printJson(stream, json);
}

}  // namespace bankscope::io
