#include "cli/time_report.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/terminal_text.h"
#include "json_forms.h"

namespace bankscope::cli {
namespace {

io::Json jsonOfTime(const KernelTime& time) {
  return {{"microseconds", protocol::rounded(time.microseconds)}, {"spread", protocol::rounded(time.spread)}};
}

io::Json jsonOfShape(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

}  // namespace

void printTimes(std::ostream& out, const GridTimes& times) {
  out << io::printable(fmt::format("{} for {}.", textOf(times.original), launchText(times))) << '\n'
      << shareSentence(times) << '\n'
      << io::printable(buffersSentence(times.launch)) << '\n';
  for (const std::string& note : times.launch.notes) out << io::printable(note) << '\n';
}

io::Json timesJson(const GridTimes& times) {
  io::Json json = jsonOfTime(times.original);
  const std::optional<double> share = times.sharedShare();
  json["shared_share"] = share ? io::Json(protocol::rounded(*share)) : io::Json();
  json["kernel"] = times.launch.kernel;
  json["grid"] = jsonOfShape(times.launch.grid);
  json["block"] = jsonOfShape(times.launch.block);
  json["device"] = protocol::jsonOf(times.device);
  json["buffers"] = io::Json::array();
  for (const PlannedBuffer& buffer : times.launch.buffers)
    json["buffers"].push_back({{"name", buffer.name}, {"bytes", buffer.bytes}, {"contents", nameOf(buffer.contents)}});
  json["notes"] = times.launch.notes;
  return json;
}

io::Json versionJson(const KernelTime& original, const VersionTime& version) {
  io::Json json = jsonOfTime(version.time);
  json["gain"] = nameOf(version.gain);
  json["output"] = nameOf(version.output);
  json["verdict"] = verdictOf(original, version);
  return json;
}

}  // namespace bankscope::cli
