#include "cli/gpu/measured_json.h"

#include <nlohmann/json.hpp>

#include "cli/report_json.h"
#include "gpu/saved.h"
#include "json_forms.h"

namespace bankscope::cli {
namespace {

Json notMeasured(const std::string& reason) { return {{"measured", nullptr}, {"not_measured", reason}}; }

Json timingJson(const Comparison& comparison, std::optional<double> latency) {
  Json json = jsonOf(comparison);
  json["latency"] = latency ? Json(protocol::rounded(*latency)) : Json();
  return json;
}

}  // namespace

Json jsonOf(const Comparison& comparison) {
  return {{"cycles", protocol::rounded(comparison.measured)},
          {"spread", protocol::rounded(comparison.spread)},
          {"agreement", nameOf(comparison.agreement())}};
}

void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement) {
  const Replay replay = weigh(plan, measurement);
  // The report fills in `format`, which keeps its place.
  Json json{{"format", nullptr}, {"device", protocol::jsonOf(replay.provenance.device)}};
  json.update(jsonOf(analysis));
  for (SiteId id = 0; id < replay.sites.size(); ++id) {
    Json& site = json["sites"][id];
    if (const auto& timing = replay.sites[id]) {
      site["measured"] = timingJson(timing->written, timing->latency);
      site["measured"]["compiled"] = jsonOf(timing->compiled);
    } else {
      site.update(notMeasured(timing.error()));
    }
  }
  json["measured"] = {{"agreement", replay.agreement ? Json(nameOf(*replay.agreement)) : Json()},
                      {"written", replay.whole ? jsonOf(replay.written) : Json()},
                      {"compiled", replay.whole ? jsonOf(replay.compiled) : Json()}};
  json["replay"] = replayJson(measurement);
  printJson(stream, json);
}

void printMeasuredPattern(std::ostream& stream, const Pattern& pattern, const Arch& arch, const Reading& reading) {
  Json json = jsonOf(pattern, arch);
  const Cost cost = costOf(pattern.request, arch);
  if (groupOf(pattern.request.op) == OpGroup::Load) json["latency"] = cost.extraLatency();
  if (reading) {
    json["measured"] = timingJson(compare(pattern.request, cost, *reading), reading->latency);
  } else {
    json.update(notMeasured(reading.error()));
  }
  printJsonLine(stream, json);
}

}  // namespace bankscope::cli
