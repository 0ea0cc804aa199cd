#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/comparison.h"
#include "replay/plan.h"

namespace bankscope {

/// Where timings come from.
struct Provenance {
  Device device;
  /// The timings were read from a file, and not taken just now.
  bool recorded = false;

  bool operator==(const Provenance&) const = default;
};

/// One GPU's timings of one plan's requests.
struct Measurement {
  Provenance provenance;
  std::uint64_t fingerprint = 0;
  /// One for each of the plan's requests. Latencies count only the cycles beyond a conflict-free load.
  std::vector<TimingResult> timings;
};

/// Returns the first measurement of exactly this plan's requests, or null. This is why a measurement is never shown
/// beside other requests.
const Measurement* measurementOf(const ReplayPlan& plan, std::span<const Measurement> measurements);

/// The timing of one of the plan's requests. The measurement must be of that plan.
const TimingResult& timingOf(const ReplayPlan& plan, const Measurement& measurement, std::size_t request);

struct SiteTiming {
  Comparison cycles;
  /// The mean latency of its requests. Only loads have one.
  std::optional<double> latency;

  bool operator==(const SiteTiming&) const = default;
};

/// The measured cycles of one reading.
struct ReadingTiming {
  /// One for each of its sites: the timing, or why the site was not run.
  std::vector<tl::expected<SiteTiming, std::string>> sites;
  /// The sum over the sites that ran.
  Comparison total;

  bool operator==(const ReadingTiming&) const = default;
};

/// A measurement, weighted by how often each site issues each request.
struct Replay {
  Provenance provenance;
  ReadingTiming written;
  ReadingTiming compiled;
  SiteMap siteMap;
  ReadingKind leading = ReadingKind::Written;
  /// Whether every site that the predicted totals count has run.
  bool whole = true;
  /// A copy that bypasses the cache was timed out of the cache instead, as release 1.0 and its probe do.
  bool lacksSources = false;
  /// The agreement of the worst site, if any site ran.
  std::optional<Agreement> agreement;

  const ReadingTiming& of(ReadingKind kind) const { return kind == ReadingKind::Written ? written : compiled; }
  /// The sum over the sites as compiled that a site as written owns.
  Comparison compiledAt(SiteId writtenSite) const;
  /// Returns the worse of a site's agreements as written and as compiled, or nothing if the site did not run.
  std::optional<Agreement> agreementAt(SiteId writtenSite) const;

  bool operator==(const Replay&) const = default;
};

/// The measurement must be of this plan.
Replay weigh(const ReplayPlan& plan, const Measurement& measurement);

/// Weighs the first measurement that is of this plan, if there is one.
std::optional<Replay> replayOf(const ReplayPlan& plan, std::span<const Measurement> measurements);

}  // namespace bankscope
