#pragma once

#include <span>

#include "explore/sweep/sweep.h"
#include "figure/plots/plot.h"
#include "replay/replay.h"

namespace bankscope {

/// What a sweep's cycles are those of.
struct SweepScope {
  /// The mean of one site's requests; or with none, the whole block.
  std::optional<SiteKey> site;
  ReadingKind reading = ReadingKind::Written;

  bool operator==(const SweepScope&) const = default;
};

struct SweepBar {
  std::int64_t value = 0;
  /// None where there is nothing to count, and `note` says why.
  std::optional<double> cycles;
  bool conflicts = false;
  /// False if its cycles may leave accesses out, or rest on an assumption.
  bool complete = true;
  std::optional<double> measured;
  double spread = 0;
  std::string note;

  bool operator==(const SweepBar&) const = default;
};

/// Cycles against a constant or argument.
struct SweepPlot {
  std::string name;
  SweepScope scope;
  std::vector<SweepBar> bars;
  /// The value that the script has now.
  std::optional<std::int64_t> present;
  std::optional<Provenance> provenance;
  /// The worst among the measured bars.
  std::optional<Agreement> agreement;

  bool operator==(const SweepPlot&) const = default;
};

/// The measurements may be of anything: a bar gets one only if it is of that value's requests.
SweepPlot sweepPlotOf(const Sweep& sweep, const SweepScope& scope = {}, std::optional<std::int64_t> present = {},
                      std::span<const Measurement> measurements = {});

QString titleOf(const SweepPlot& plot);
/// In cycles, predicted or measured.
double longestBarOf(const SweepPlot& plot);
/// Each mark's id is its value. The axis has room for a bar of `reach` cycles too.
PlotLayout layOut(const SweepPlot& plot, QSizeF size, const Theme& theme, double reach = 0);

}  // namespace bankscope
