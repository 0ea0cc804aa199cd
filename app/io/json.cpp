#include "io/json.h"

#include <map>
#include <ostream>

#include <nlohmann/json.hpp>

#include "analysis/calls.h"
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

/// Adds the keys that only some sites and instructions have.
void addSpecialKeys(Json& json, const Site& site, const Counts& counts) {
  if (site.isDataDependent) json["data_dependent"] = true;
  if (isWideCopy(site.op, site.bytes) && (counts.sectors > 0 || !site.estimate)) json["sectors"] = counts.sectors;
}

/// Lists the calls in the kernel itself. Each has the sum of all the ways that start there.
Json callsJson(const Sources& sources, std::span<const CallReport> ways) {
  std::map<Location, CallReport> calls;
  for (const CallReport& way : ways) {
    if (way.calls.empty()) continue;
    CallReport& sum = calls[outermostOf(sources, sources.calls[way.calls.front()])];
    sum.counts += way.counts;
    sum.ways = std::max(sum.ways, way.ways);
  }
  Json list = Json::array();
  for (const auto& [place, sum] : calls) {
    Json& call = list.emplace_back(placeJson(sources, place));
    call.update(jsonOf(sum.counts));
    call["ways"] = sum.ways;
  }
  return list;
}

Json siteJson(const Analysis& analysis, SiteId id, std::span<const CallReport> calls) {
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
  addSpecialKeys(json, site, report.counts);
  if (!calls.empty()) json["calls"] = callsJson(trace.sources, calls);
  return json;
}

/// The innermost place comes first. There is none without line information.
Json locationsJson(const Sources& sources, Location location) {
  Json list = Json::array();
  for (; location.file; location = location.caller ? sources.calls[*location.caller] : Location{})
    list.push_back({{"file", sources.fileNameOf(location)}, {"line", location.line}});
  return list;
}

Json instructionJson(const Reading& compiled, SiteId id) {
  const Trace& trace = compiled.trace;
  const Site& site = trace.sites[id];
  Json json{{"pc", valueOrNull(site.pc)},
            {"text", site.text},
            {"array", site.array ? Json(trace.arrays[*site.array].name) : Json()},
            {"op", nameOf(site.op)},
            {"bytes", site.bytes}};
  json.update(jsonOf(compiled.report.sites[id].counts));
  json["ways"] = compiled.report.sites[id].ways;
  json["unknown_requests"] = site.unknownRequests;
  json["assumed"] = site.assumed;
  json["estimate"] = site.estimate;
  addSpecialKeys(json, site, compiled.report.sites[id].counts);
  json["locations"] = locationsJson(trace.sources, site.location);
  return json;
}

void addMachineCode(Json& json, const Analysis& analysis) {
  const auto& [trace, report] = analysis.compiled;
  json["occupancy"]["by_registers"] = valueOrNull(report.occupancy.byRegisters);
  json["compiler"] = trace.compiler.empty() ? Json() : Json(trace.compiler);
  json["symbol"] = analysis.listing ? Json(analysis.listing->kernels.front().symbol) : Json();
  json["registers"] = valueOrNull(trace.launch.registers);
  Json instructions = Json::array();
  for (SiteId id = 0; id < trace.sites.size(); ++id) instructions.push_back(instructionJson(analysis.compiled, id));
  json["instructions"] = std::move(instructions);
  Json uncosted = Json::array();
  for (const UncostedInstruction& each : trace.uncosted) {
    uncosted.push_back({{"pc", each.pc},
                        {"text", each.text},
                        {"times", each.times},
                        {"locations", locationsJson(trace.sources, each.location)}});
  }
  json["not_costed"] = std::move(uncosted);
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

std::string_view originOfCompiled(ReadingKind leading) {
  return leading == ReadingKind::Compiled ? "sass" : "estimate";
}

Json jsonOf(const Analysis& analysis) {
  const auto& [trace, report] = analysis.leading();
  const Launch& launch = trace.launch;
  Json json{{"format", reportFormat},
            {"arch", smName(launch.arch.capability)},
            {"evidence", nameOf(report.evidence)},
            {"kernel", launch.kernel.empty() ? Json() : Json(launch.kernel)},
            {"block", {launch.block.x, launch.block.y, launch.block.z}},
            {"grid", {launch.grid.x, launch.grid.y, launch.grid.z}},
            {"shared_bytes", launch.sharedBytes()},
            {"occupancy",
             {{"blocks", report.occupancy.blocks},
              {"by_shared_memory", valueOrNull(report.occupancy.bySharedMemory)},
              {"by_threads", report.occupancy.byThreads}}},
            {"complete", report.complete},
            {"written", analysis.hasWritten() ? totalsJson(analysis.written.report.totals) : Json()},
            {"compiled", totalsJson(analysis.compiled.report.totals)},
            {"compiled_from", originOfCompiled(analysis.leadingKind())},
            {"sites", Json::array()},
            {"diagnostics", jsonOf(trace.sources, report.diagnostics)}};
  const std::vector<std::vector<CallReport>> calls = callReportsOf(analysis.written);
  for (SiteId id = 0; id < calls.size(); ++id) json["sites"].push_back(siteJson(analysis, id, calls[id]));
  if (analysis.isExact()) addMachineCode(json, analysis);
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
  for (SiteId id = 0; analysis.isExact() && id < replay.compiled.sites.size(); ++id)
    json["instructions"][id].update(measuredJson(replay.compiled.sites[id]));
  json["measured"] = {{"agreement", replay.agreement ? Json(nameOf(*replay.agreement)) : Json()},
                      {"written", replay.whole && analysis.hasWritten() ? jsonOf(replay.written.total) : Json()},
                      {"compiled", replay.whole ? jsonOf(replay.compiled.total) : Json()}};
  json["replay"] = replayJson(measurement);
  printJson(stream, json);
}

}  // namespace bankscope::io
