#include "io/measured_json.h"

#include <nlohmann/json.hpp>

#include "gpu/saved_measurements.h"
#include "io/report_json.h"
#include "json_forms.h"

namespace bankscope::io {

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
  // The report fills in `format`, which keeps its place.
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
