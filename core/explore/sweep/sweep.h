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
  /// False if it is assumed, or has requests that were not analysed.
  bool complete = true;
};

/// One reading of the script, at one value.
struct SweepReading {
  Totals totals;
  /// In the order of the reading's sites, as the plan has them.
  std::vector<SweepSite> sites;
};

/// The script at one value.
struct SweepPoint {
  std::int64_t value = 0;
  Outcome outcome = Outcome::Done;
  /// The first error, if it has one.
  std::optional<Diagnostic> error;
  /// False where an error makes the counts meaningless, or no access could be counted.
  bool counted = false;
  bool complete = false;
  SweepReading written;
  SweepReading compiled;
  /// Empty unless it was counted.
  ReplayPlan plan;

  const SweepReading& reading(ReadingKind kind) const { return kind == ReadingKind::Written ? written : compiled; }
};

struct Sweep {
  Variation variation;
  /// What the errors' locations point into.
  Sources sources;
  /// Fewer than the variation's if it was stopped, or if the last one met a limit.
  std::vector<SweepPoint> points;
};

/// Told the work done and the work there is, on the thread that does it.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Runs the script at each value.
Sweep sweepOf(const SourceFile& script, const Analyzer& analyzer, const Variation& variation,
              const std::stop_token& stop = {}, const Progress& progress = {});

/// One for each point.
std::vector<const ReplayPlan*> plansOf(const Sweep& sweep);

}  // namespace bankscope
