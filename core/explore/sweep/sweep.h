#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "edit/site_tracking.h"
#include "explore/sweep/variation.h"
#include "pipeline/analysis.h"
#include "replay/plan.h"

namespace bankscope {

struct SweepSite {
  SiteKey key;
  Counts counts;
  /// It is false if the site is assumed, or has requests that were not analysed.
  bool complete = true;
};

/// One reading of the script, at one value.
struct SweepReading {
  Totals totals;
  /// These are in the order of the reading's sites, as are those of the plan.
  std::vector<SweepSite> sites;
};

/// The result of running the script at one value.
struct SweepPoint {
  std::int64_t value = 0;
  Outcome outcome = Outcome::Done;
  /// The first error, if it has one.
  std::optional<Diagnostic> error;
  /// It is false if an error makes the counts meaningless, or if no access could be counted.
  bool counted = false;
  bool complete = false;
  /// These two are as in the analysis. `counted` and `complete` speak of the leading reading.
  ReadingKind leading = ReadingKind::Written;
  bool hasWritten = true;
  /// How many blocks fit on a multiprocessor.
  int blocks = 0;
  SweepReading written;
  SweepReading compiled;
  /// The requests to time on a GPU. The plan is empty unless the point was counted.
  ReplayPlan plan;

  const SweepReading& reading(ReadingKind kind) const { return kind == ReadingKind::Written ? written : compiled; }
};

struct Sweep {
  Variation variation;
  /// What the errors' locations point into.
  Sources sources;
  /// There are fewer points than the variation has if the sweep was stopped, or if the last point hit a limit.
  std::vector<SweepPoint> points;
};

/// Reports progress. It is called on the thread that does the work.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Runs the script at each value.
Sweep sweepOf(const SourceFile& script, const Analyzer& analyzer, const Variation& variation,
              const std::stop_token& stop = {}, const Progress& progress = {});

/// Returns the plan of each point.
std::vector<const ReplayPlan*> plansOf(const Sweep& sweep);

}  // namespace bankscope
