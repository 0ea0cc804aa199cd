#include "explore/sweep/sweep.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analysis/replay/wording.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/gpu/gpu_flags.h"
#include "cli/gpu/measured_report.h"
#include "cli/report_json.h"
#include "cli/script_input.h"
#include "gpu/saved.h"

namespace bankscope::cli {
namespace {

constexpr int sweepFormat = 1;

/// None, or one for each point.
using Measurements = std::vector<Measurement>;

/// None where the sum would leave out requests that the prediction counts.
std::optional<Comparison> measuredTotal(const SweepPoint& point, const Measurement& measurement) {
  const Replay replay = weigh(point.plan, measurement);
  return point.counted && replay.whole ? std::optional(replay.written) : std::nullopt;
}

void printCsv(std::ostream& stream, const Sweep& sweep, const Measurements& measurements) {
  stream << sweep.variation.name << ",requests,wavefronts,conflicts,cycles"
         << (measurements.empty() ? "\n" : ",measured_cycles\n");
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    const SweepPoint& point = sweep.points[i];
    const auto [requests, wavefronts, conflicts, cycles] = point.written.all();
    stream << point.value
           << (point.counted ? fmt::format(",{},{},{},{}", requests, wavefronts, conflicts, cycles) : ",,,,");
    if (!measurements.empty()) {
      const std::optional<Comparison> total = measuredTotal(point, measurements[i]);
      stream << (total ? fmt::format(",{:.2f}", total->measured) : ",");
    }
    stream << '\n';
  }
}

Json pointJson(const Sweep& sweep, const SweepPoint& point, const Measurement* measurement) {
  Json json{{"value", point.value}};
  json.update(jsonOf(point.written.all()));
  json["compiled"] = jsonOf(point.compiled.all());
  if (!point.counted) {
    for (const char* key : {"requests", "wavefronts", "conflicts", "cycles", "compiled"}) json[key] = nullptr;
  }
  json["complete"] = point.complete;
  json["error"] = point.error ? jsonOf(sweep.files, {&*point.error, 1}).front() : Json();
  if (measurement != nullptr) {
    const std::optional<Comparison> total = measuredTotal(point, *measurement);
    json["measured"] = total ? jsonOf(*total) : Json();
    if (point.counted) json["replay"] = replayJson(*measurement);
  }
  return json;
}

void printSweepJson(std::ostream& stream, const Sweep& sweep, const Measurements& measurements) {
  Json json{{"format", sweepFormat}, {"name", sweep.variation.name}};
  if (!measurements.empty()) json["device"] = protocol::jsonOf(measurements.front().provenance.device);
  Json& points = json["points"] = Json::array();
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    points.push_back(pointJson(sweep, sweep.points[i], measurements.empty() ? nullptr : &measurements[i]));
  }
  printJson(stream, json);
}

/// Each place's error once, at the first value that has it.
void printErrors(std::ostream& stream, const Sweep& sweep) {
  std::vector<Diagnostic> errors;
  for (const SweepPoint& point : sweep.points) {
    if (!point.error) continue;
    const auto samePlace = [&](const Diagnostic& each) {
      return each.code == point.error->code && each.range == point.error->range;
    };
    if (std::ranges::any_of(errors, samePlace)) continue;
    errors.push_back(*point.error);
    errors.back().message = fmt::format("at {} = {}: {}", sweep.variation.name, point.value, point.error->message);
  }
  printDiagnostics(stream, sweep.files, errors);
}

void printNotes(std::ostream& stream, const Sweep& sweep, const Measurements& measurements) {
  const std::string& name = sweep.variation.name;
  const auto note = [&](std::string_view text) { stream << "bankscope: note: " << text << '\n'; };
  if (std::ranges::none_of(sweep.files,
                           [&](const SourceFile& file) { return file.text.find(name) != std::string::npos; })) {
    note(fmt::format("the script never mentions {}", name));
  }
  if (std::ranges::any_of(sweep.points, [](const SweepPoint& point) { return !point.error && !point.complete; })) {
    note("the count is not complete: `analyze` says what was left out or assumed");
  }
  if (measurements.empty()) return;
  note(provenanceOf(measurements.front().provenance));
  warnOfMismatch(stream, std::ranges::find_if(sweep.points, &SweepPoint::counted)->plan.arch,
                 measurements.front().provenance.device);
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const Replay replay = weigh(sweep.points[i].plan, measurements[i]);
    const auto refused = std::ranges::find_if(measurements[i].readings, std::logical_not{});
    if (refused != measurements[i].readings.end()) {
      note(fmt::format("at {} = {}: not run: {}", name, sweep.points[i].value, refused->error()));
    } else if (replay.agreement >= Agreement::Differs) {
      note(fmt::format("at {} = {}: {}", name, sweep.points[i].value, verdictOf(replay)));
    }
  }
}

class SweepCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto setVariation = [this](const std::string& text) {
      return parseVariation(text).map([&](Variation variation) { variation_ = std::move(variation); });
    };
    flags.push_back(
        {"--vary", "NAME=FROM..TO", "A constant or argument, and its values; add :STEP for fewer", setVariation, true});
    flags.push_back({"--measure", "", "Run each value on the GPU too", turnsOn(measure_)});
    flags.push_back({"--json", "", "Print JSON in place of CSV", turnsOn(json_)});
    gpu_.declare(flags);
    input_.declare(flags);
  }

  Needs needs() const override { return measure_ ? Needs::EventLoop : Needs::Nothing; }

  ExitStatus run(const Console& console) override {
    const auto file = input_.read(console);
    if (!file) {
      const Analysis refused = refusal(file.error());
      json_ ? printReportJson(console.out, refused) : printDiagnostics(console.err, refused);
      return ExitStatus::Failed;
    }
    const Sweep sweep = sweepOf(file->script, input_.options(), variation_);
    if (!json_) printErrors(console.err, sweep);

    Measurements measurements;
    if (measure_ && std::ranges::any_of(sweep.points, &SweepPoint::counted)) {
      auto measured = gpu_.use(console, [&](const GpuRun& run) { return measurePlans(run, plansOf(sweep)); });
      if (!measured) return ExitStatus::NoGpu;
      measurements = std::move(*measured);
    }
    printNotes(console.err, sweep, measurements);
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
