#include "explore/sweep/sweep.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/gpu_flags.h"
#include "cli/report_text.h"
#include "cli/script_input.h"
#include "gpu/saved_measurements.h"
#include "io/json.h"
#include "json_forms.h"
#include "replay/wording.h"

namespace bankscope::cli {
namespace {

constexpr int sweepFormat = 1;

/// One measurement for each point of the sweep. It is empty if no point was counted, since the GPU is then not used.
using Measurements = std::vector<Measurement>;

/// Returns nothing if the measured total would leave out requests that the predicted total includes.
std::optional<Comparison> measuredTotal(const Sweep& sweep, const Measurements& measurements, std::size_t i) {
  if (!sweep.points[i].counted) return std::nullopt;
  const Replay replay = weigh(sweep.points[i].plan, measurements[i]);
  return replay.whole ? std::optional(replay.of(replay.leading).total) : std::nullopt;
}

void printCsv(std::ostream& stream, const Sweep& sweep, const std::optional<Measurements>& measurements) {
  stream << sweep.variation.name << ",requests,wavefronts,conflicts,cycles"
         << (measurements ? ",measured_cycles\n" : "\n");
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    const SweepPoint& point = sweep.points[i];
    const Counts all = point.reading(point.leading).totals.all();
    stream << point.value
           << (point.counted ? fmt::format(",{},{},{},{}", all.requests, all.wavefronts, all.conflicts, all.cycles)
                             : ",,,,");
    if (measurements) {
      const std::optional<Comparison> total = measuredTotal(sweep, *measurements, i);
      stream << (total ? fmt::format(",{:.2f}", total->measured) : ",");
    }
    stream << '\n';
  }
}

io::Json pointJson(const Sweep& sweep, const SweepPoint& point) {
  io::Json json{{"value", point.value}};
  json.update(io::jsonOf(point.written.totals.all()));
  json["compiled"] = io::jsonOf(point.compiled.totals.all());
  if (!point.counted || !point.hasWritten) {
    for (const char* key : {"requests", "wavefronts", "conflicts", "cycles"}) json[key] = nullptr;
  }
  if (!point.counted) json["compiled"] = nullptr;
  json["complete"] = point.complete;
  json["error"] = point.error ? io::jsonOf(sweep.sources, {&*point.error, 1}).front() : io::Json();
  return json;
}

void printSweepJson(std::ostream& stream, const Sweep& sweep, const std::optional<Measurements>& measurements) {
  io::Json json{{"format", sweepFormat}, {"name", sweep.variation.name}};
  json["compiled_from"] = io::originOfCompiled(sweep.points.front().leading);
  if (measurements) {
    json["device"] = measurements->empty() ? io::Json() : protocol::jsonOf(measurements->front().provenance.device);
  }
  io::Json& points = json["points"] = io::Json::array();
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    io::Json& point = points.emplace_back(pointJson(sweep, sweep.points[i]));
    if (!measurements) continue;
    const std::optional<Comparison> total = measuredTotal(sweep, *measurements, i);
    point["measured"] = total ? io::jsonOf(*total) : io::Json();
    if (sweep.points[i].counted) point["replay"] = replayJson((*measurements)[i]);
  }
  io::printJson(stream, json);
}

/// Prints an error only once for each location, with the first value at which it occurs.
void printErrors(std::ostream& stream, const Sweep& sweep) {
  std::vector<Diagnostic> errors;
  for (const SweepPoint& point : sweep.points) {
    if (!point.error) continue;
    const auto samePlace = [&](const Diagnostic& each) {
      return each.code == point.error->code && each.location == point.error->location;
    };
    if (std::ranges::any_of(errors, samePlace)) continue;
    errors.push_back(*point.error);
    errors.back().message = fmt::format("at {} = {}: {}", sweep.variation.name, point.value, point.error->message);
  }
  printDiagnostics(stream, sweep.sources, errors);
}

void noteCaveats(const Console& console, const Sweep& sweep) {
  const std::string& name = sweep.variation.name;
  const bool isPlace = name.front() >= '0' && name.front() <= '9';
  if (!isPlace && std::ranges::none_of(sweep.sources.files, [&](const SourceFile& file) {
        return file.text.find(name) != std::string::npos;
      })) {
    console.note(fmt::format("the script never mentions {}", name));
  }
  if (std::ranges::any_of(sweep.points, [](const SweepPoint& point) { return !point.error && !point.complete; })) {
    console.note("the count is not complete: `analyze` says what was left out or assumed");
  }
}

/// Prints which GPU was used, and each value at which it refused a request or disagreed with the prediction.
void noteMeasurements(const Console& console, const Sweep& sweep, const Measurements& measurements) {
  const Provenance& provenance = measurements.front().provenance;
  console.note(provenanceOf(provenance));
  noteMismatch(console, std::ranges::find_if(sweep.points, &SweepPoint::counted)->plan.arch, provenance.device);
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const std::string place = fmt::format("at {} = {}", sweep.variation.name, sweep.points[i].value);
    const Replay replay = weigh(sweep.points[i].plan, measurements[i]);
    const auto refused = std::ranges::find_if(measurements[i].timings, std::logical_not{});
    if (refused != measurements[i].timings.end()) {
      console.note(fmt::format("{}: not run: {}", place, refused->error()));
    } else if (replay.agreement >= Agreement::Differs) {
      console.note(fmt::format("{}: {}", place, verdictOf(replay)));
    }
  }
}

class SweepCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto setVariation = [this](const std::string& text) {
      return parseVariation(text).map([&](Variation variation) { variation_ = std::move(variation); });
    };
    flags.push_back({.names = "--vary",
                     .value = "NAME=FROM..TO",
                     .help = "A constant, template parameter or argument, and its values; add :STEP for fewer",
                     .set = setVariation,
                     .required = true});
    flags.push_back({"--measure", "", "Run each value on the GPU too", turnsOn(measure_)});
    flags.push_back({"--json", "", "Print JSON in place of CSV", turnsOn(json_)});
    gpu_.declare(flags);
    input_.declare(flags);
  }

  QtApplication qtApplication() const override { return measure_ ? QtApplication::Core : QtApplication::None; }

  ExitStatus run(const Console& console) override {
    const auto file = input_.read(console);
    if (!file) {
      const Analysis refused = analysisOfFailure(file.error());
      json_ ? io::printReportJson(console.out, refused) : printDiagnostics(console.err, refused);
      return ExitStatus::Failed;
    }
    const Sweep sweep = sweepOf(file->script, input_.analyzer(), variation_);
    if (!json_) printErrors(console.err, sweep);
    noteCaveats(console, sweep);

    std::optional<Measurements> measurements;
    if (measure_) measurements.emplace();
    if (measure_ && std::ranges::any_of(sweep.points, &SweepPoint::counted)) {
      auto measured = gpu_.use(console, [&](const GpuRun& run) { return measurePlans(run, plansOf(sweep)); });
      if (!measured) return ExitStatus::NoGpu;
      noteMeasurements(console, sweep, *measured);
      measurements = std::move(*measured);
    }
    (json_ ? printSweepJson : printCsv)(console.out, sweep, measurements);
    return exitStatusOf(std::ranges::max_element(sweep.points, {}, &SweepPoint::outcome)->outcome);
  }

 private:
  ScriptInput input_;
  GpuFlags gpu_;
  Variation variation_;
  bool measure_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeSweepCommand() { return std::make_unique<SweepCommand>(); }

}  // namespace bankscope::cli
