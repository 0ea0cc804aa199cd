#include "explore/sweep/sweep.h"

#include <algorithm>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

/// Every point keeps its distinct requests, to be measured. These take about 400 MB.
constexpr std::size_t mostKeptRequests = 2'000'000;

SweepPoint pointOf(std::int64_t value, const Analysis& analysis) {
  const auto& [trace, outline, report] = analysis;
  SweepPoint point{.value = value, .outcome = analysis.outcome(), .complete = report.complete};
  const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error != report.diagnostics.end()) point.error = *error;

  const bool lostRequests = !report.complete && (point.error || trace.requests.empty());
  point.counted = point.outcome != Outcome::Broken && !lostRequests && std::ranges::none_of(trace.sites, &Site::faulty);
  if (!point.counted) return point;
  point.written = report.written;
  point.compiled = report.compiled;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    point.sites.push_back(
        {keyOf(trace, id), report.sites[id].written.counts, !site.assumed && site.unknownRequests == 0});
  }
  point.plan = planReplay(trace, report);
  return point;
}

SweepPoint pointPastLimit(std::int64_t value) {
  return {.value = value,
          .outcome = Outcome::Broken,
          .error = Diagnostic{.code = DiagnosticCode::Limit,
                              .message = fmt::format("the sweep has more than {} distinct requests: take fewer values",
                                                     grouped(mostKeptRequests)),
                              .inText = false}};
}

}  // namespace

SiteKey keyOf(const Trace& trace, SiteId site) {
  const Site& it = trace.sites[site];
  return {it.range.file, trace.startOf(it.range).line, it.text, it.op};
}

Sweep sweepOf(const SourceFile& script, const ScriptOptions& options, const Variation& variation,
              const std::stop_token& stop, const Progress& progress) {
  ScriptRun asGiven = runScript(script, options, stop);
  Sweep sweep{.variation = variation, .files = std::move(asGiven.trace.files)};
  asGiven.trace = {};

  std::size_t kept = 0;
  for (std::int64_t i = 0; i < variation.points(); ++i) {
    const std::int64_t value = variation.valueAt(i);
    if (kept > mostKeptRequests) {
      sweep.points.push_back(pointPastLimit(value));
      break;
    }
    const ScriptOptions varied = withVariable(options, asGiven.outline, {variation.name, std::to_string(value)});
    const Analysis analysis = analyze(script, varied, stop);
    if (stop.stop_requested()) break;

    SweepPoint& point = sweep.points.emplace_back(pointOf(value, analysis));
    if (point.error) {
      // Which files are included can depend on the value.
      const SourceFile& file = analysis.trace.files[point.error->range.file];
      point.error->range.file = std::ranges::find(sweep.files, file.name, &SourceFile::name) - sweep.files.begin();
      if (point.error->range.file == sweep.files.size()) sweep.files.push_back(file);
    }
    kept += point.plan.requests.size();
    if (progress) progress(i + 1, variation.points());
    // Reaching a limit takes seconds, and the values after it would nearly always reach it too.
    if (std::ranges::count(analysis.report.diagnostics, DiagnosticCode::Limit, &Diagnostic::code) > 0) break;
  }
  return sweep;
}

std::vector<const ReplayPlan*> plansOf(const Sweep& sweep) {
  std::vector<const ReplayPlan*> plans(sweep.points.size());
  std::ranges::transform(sweep.points, plans.begin(), [](const SweepPoint& point) { return &point.plan; });
  return plans;
}

}  // namespace bankscope
