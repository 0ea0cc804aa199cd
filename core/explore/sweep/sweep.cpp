#include "explore/sweep/sweep.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/pausing.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

/// Every point keeps its distinct requests, so that they can be measured. This many take about 400 MB.
constexpr std::size_t mostKeptRequests = 2'000'000;

SweepReading sweepReadingOf(const Reading& reading) {
  SweepReading kept{.totals = reading.report.totals};
  for (SiteId id = 0; id < reading.trace.sites.size(); ++id) {
    const Site& site = reading.trace.sites[id];
    kept.sites.push_back(
        {keyOf(reading.trace, id), reading.report.sites[id].counts, !site.assumed && site.unknownRequests == 0});
  }
  return kept;
}

SweepPoint pointOf(std::int64_t value, const Analysis& analysis) {
  const auto& [trace, report] = analysis.leading();
  SweepPoint point{.value = value,
                   .outcome = analysis.outcome(),
                   .complete = report.complete,
                   .leading = analysis.leadingKind(),
                   .hasWritten = analysis.hasWritten(),
                   .blocks = analysis.leading().report.occupancy.blocks};
  const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error != report.diagnostics.end()) point.error = *error;

  const bool lostRequests = !report.complete && (point.error || trace.requests.empty());
  point.counted = point.outcome != Outcome::Broken && !lostRequests && std::ranges::none_of(trace.sites, &Site::faulty);
  if (!point.counted) return point;
  point.written = sweepReadingOf(analysis.written);
  point.compiled = sweepReadingOf(analysis.compiled);
  point.plan = planReplay(analysis);
  return point;
}

SweepPoint pointPastLimit(std::int64_t value) {
  return {.value = value,
          .outcome = Outcome::Broken,
          .error = Diagnostic{.code = DiagnosticCode::Limit,
                              .message = fmt::format("the sweep has more than {} distinct requests: take fewer values",
                                                     grouped(mostKeptRequests))}};
}

/// Which files are included can depend on the value, so a point's location is renumbered for the sweep's own list.
void moveInto(Sources& sources, Location& location, const Sources& own) {
  location.caller.reset();
  if (!location.file) return;
  const SourceFile& file = own.files[*location.file];
  location.file = std::ranges::find(sources.files, file.name, &SourceFile::name) - sources.files.begin();
  if (location.file == sources.files.size()) sources.files.push_back(file);
}

}  // namespace

Sweep sweepOf(const SourceFile& script, const Analyzer& analyzer, const Variation& variation,
              const std::stop_token& stop, const Progress& progress) {
  Sweep sweep{.variation = variation};
  Outline outline;
  bool isBlockGuessed = false;
  {
    Analysis asGiven = analyzer(script, stop);
    sweep.sources = asGiven.leading().trace.sources;
    isBlockGuessed = asGiven.launch().isBlockGuessed;
    outline = std::move(asGiven.outline);
  }
  ScriptOptions options = analyzer.options;
  const KernelTemplate kernel =
      mayBeTemplate(outline, sweep.sources) ? kernelTemplateOf(script, outline, options, stop) : KernelTemplate{};
  const auto analyzeAt = [&](std::int64_t value) {
    return analyzer.with(withParameter(options, outline, {variation.name, std::to_string(value)}, kernel))(script,
                                                                                                           stop);
  };
  if (isBlockGuessed) {
    // The values compare only in one and the same block. The smaller of the guesses at the two ends fits them all best.
    const Dim3 first = analyzeAt(variation.valueAt(0)).launch().block;
    const Dim3 last = analyzeAt(variation.valueAt(variation.points() - 1)).launch().block;
    options.guessedBlock = last.volume() < first.volume() ? last : first;
  }

  std::size_t kept = 0;
  for (std::int64_t i = 0; i < variation.points(); ++i) {
    const std::int64_t value = variation.valueAt(i);
    if (kept > mostKeptRequests) {
      sweep.points.push_back(pointPastLimit(value));
      break;
    }
    const Analysis analysis = analyzeAt(value);
    if (shouldStop(stop)) break;

    SweepPoint& point = sweep.points.emplace_back(pointOf(value, analysis));
    if (point.error) moveInto(sweep.sources, point.error->location, analysis.leading().trace.sources);
    kept += point.plan.requests.size();
    if (progress) progress(i + 1, variation.points());
    // Reaching a limit takes seconds, and the values after it would nearly always reach it too. A tool that is
    // missing stays missing.
    const auto endsSweep = [](const Diagnostic& each) {
      return each.code == DiagnosticCode::Limit || each.code == DiagnosticCode::Toolchain;
    };
    if (std::ranges::any_of(analysis.leading().report.diagnostics, endsSweep)) break;
  }
  return sweep;
}

std::vector<const ReplayPlan*> plansOf(const Sweep& sweep) {
  std::vector<const ReplayPlan*> plans(sweep.points.size());
  std::ranges::transform(sweep.points, plans.begin(), [](const SweepPoint& point) { return &point.plan; });
  return plans;
}

}  // namespace bankscope
