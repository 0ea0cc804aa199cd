#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/replay/comparison.h"
#include "analysis/replay/plan.h"

namespace bankscope {

/// Where timings come from.
struct Provenance {
  Device device;
  /// Read from a file, and not taken just now.
  bool recorded = false;

  bool operator==(const Provenance&) const = default;
};

/// One GPU's readings of one plan's requests.
struct Measurement {
  Provenance provenance;
  std::uint64_t fingerprint = 0;
  /// In the plan's order. Latencies are those beyond a conflict-free load.
  std::vector<Reading> readings;
};

/// The first that is of exactly these requests, or null. So no measurement ever stands beside other requests.
const Measurement* measurementOf(const ReplayPlan& plan, std::span<const Measurement> measurements);

struct SiteTiming {
  Comparison written;
  Comparison compiled;
  /// For loads, the mean as written.
  std::optional<double> latency;

  bool operator==(const SiteTiming&) const = default;
};

/// A measurement, weighted by how often each site issues each request.
struct Replay {
  Provenance provenance;
  /// One for each of the trace's sites: its timing, or why it was not run.
  std::vector<tl::expected<SiteTiming, std::string>> sites;
  /// Over the sites that ran.
  Comparison written;
  Comparison compiled;
  /// Whether those are all the sites that the predicted totals count.
  bool whole = true;
  /// That of the worst site. None if no site ran.
  std::optional<Agreement> agreement;

  bool operator==(const Replay&) const = default;
};

/// The measurement must be of this plan.
Replay weigh(const ReplayPlan& plan, const Measurement& measurement);

/// None unless one of the measurements is of this plan.
std::optional<Replay> replayOf(const ReplayPlan& plan, std::span<const Measurement> measurements);

}  // namespace bankscope
