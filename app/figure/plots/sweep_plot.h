#pragma once

#include <span>

#include "explore/sweep/sweep.h"
#include "figure/plots/plot.h"
#include "replay/replay.h"

namespace bankscope {

/// Which requests a sweep's plot counts.
struct SweepScope {
  /// If set, the plot shows the mean of this site's requests. Otherwise it shows the total of the whole block.
  std::optional<SiteKey> site;
  ReadingKind reading = ReadingKind::Written;
  /// Whether the reading as compiled is that of machine code, and not the estimate.
  bool exact = false;
  /// The bars show how many blocks fit on a multiprocessor, in place of cycles.
  bool countsBlocks = false;

  bool operator==(const SweepScope&) const = default;
};

struct SweepBar {
  std::int64_t value = 0;
  /// If there is nothing to count, this is not set and `note` says why.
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
  /// The worst agreement among the measured bars.
  std::optional<Agreement> agreement;
  /// No rule gives the cycles of a copy that bypasses the cache. So until they are measured, the bars show wavefronts.
  bool showsWavefronts = false;

  bool operator==(const SweepPlot&) const = default;
};

/// A bar gets a measurement only if one was taken of exactly the requests at its value. Other measurements are ignored.
SweepPlot sweepPlotOf(const Sweep& sweep, const SweepScope& scope = {}, std::optional<std::int64_t> present = {},
                      std::span<const Measurement> measurements = {});

/// Whether all the values that have a count have the same one, so that the bars would show nothing.
bool isFlat(const SweepPlot& plot);

QString titleOf(const SweepPlot& plot);
/// Returns the longest bar's cycles, whether predicted or measured.
double longestBarOf(const SweepPlot& plot);
/// Each mark's id is its bar's value. The axis extends to at least `reach` cycles.
PlotLayout layOut(const SweepPlot& plot, QSizeF size, const Theme& theme, double reach = 0);

}  // namespace bankscope
