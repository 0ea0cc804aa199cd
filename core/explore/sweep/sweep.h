#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/replay/plan.h"
#include "explore/sweep/variation.h"

namespace bankscope {

/// What a site is known by at every value, though which sites are reached may differ.
struct SiteKey {
  std::uint32_t file = 0;
  /// Not its offset, which moves when a constant above it gains a digit.
  int line = 0;
  std::string text;
  Op op = Op::Load;

  bool operator==(const SiteKey&) const = default;
};

SiteKey keyOf(const Trace& trace, SiteId site);

struct SweepSite {
  SiteKey key;
  Counts written;
  /// False if it is assumed, or has requests that were not analysed.
  bool complete = true;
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
  Totals written;
  Totals compiled;
  /// In the order of the plan's sites.
  std::vector<SweepSite> sites;
  /// Empty unless it was counted.
  ReplayPlan plan;
};

struct Sweep {
  Variation variation;
  /// What the errors' ranges point into.
  std::vector<SourceFile> files;
  /// Fewer than the variation's if it was stopped, or if the last one met a limit.
  std::vector<SweepPoint> points;
};

/// Told the work done and the work there is, on the thread that does it.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Runs the script at each value.
Sweep sweepOf(const SourceFile& script, const ScriptOptions& options, const Variation& variation,
              const std::stop_token& stop = {}, const Progress& progress = {});

/// One for each point.
std::vector<const ReplayPlan*> plansOf(const Sweep& sweep);

}  // namespace bankscope
