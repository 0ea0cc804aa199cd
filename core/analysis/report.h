#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "analysis/occupancy.h"
#include "model/cost.h"
#include "model/evidence.h"
#include "trace/trace.h"

namespace bankscope {

/// Sums over requests.
struct Counts {
  std::int64_t requests = 0;
  std::int64_t wavefronts = 0;
  std::int64_t conflicts = 0;
  std::int64_t cycles = 0;

  void add(const Cost& cost, std::int64_t times = 1) {
    *this += {times, times * cost.wavefronts, times * cost.conflicts, times * cost.cycles};
  }
  Counts& operator+=(const Counts& other) {
    requests += other.requests;
    wavefronts += other.wavefronts;
    conflicts += other.conflicts;
    cycles += other.cycles;
    return *this;
  }
  bool operator==(const Counts&) const = default;
};

/// A distinct request, and how often a site issues it.
struct PatternUse {
  /// Index into `Report::patterns`.
  PatternId pattern = 0;
  std::int64_t times = 0;
};

/// The mean of a value over all those requests. None if there are none, or if one of them has no value.
std::optional<double> meanOver(std::span<const PatternUse> uses,
                               const std::function<std::optional<double>(PatternId)>& valueOf);

/// What a site costs under one of the two readings: as written, or as compiled.
struct SiteCost {
  Counts counts;
  /// Of the worst request.
  int ways = 0;
  std::vector<PatternUse> uses;
};

struct SiteReport {
  SiteCost written;
  /// An estimate. A merged access belongs to the first of its sites.
  SiteCost compiled;
  /// For loads, the mean of `Cost::extraLatency` as written.
  std::optional<double> latency;
  /// The first of its costliest requests; none if none was analysed.
  std::optional<RequestId> worst;
  /// The sites whose requests merged with this one's; itself too, if its own rounds of a loop did.
  std::vector<SiteId> mergedWith;
  /// What the optimiser does to it, in words; empty where it leaves it alone.
  std::string compiledNote;
};

struct Totals {
  std::array<Counts, allOpGroups.size()> groups{};

  Counts& operator[](OpGroup group) { return groups[static_cast<std::size_t>(group)]; }
  const Counts& operator[](OpGroup group) const { return groups[static_cast<std::size_t>(group)]; }
  Counts all() const {
    Counts sum;
    for (const Counts& counts : groups) sum += counts;
    return sum;
  }
  bool operator==(const Totals&) const = default;
};

/// What one block's accesses cost, and what is wrong with them.
struct Report {
  Evidence evidence = Evidence::Verified;
  bool complete = false;
  Totals written;
  Totals compiled;
  /// One for each of the trace's sites.
  std::vector<SiteReport> sites;
  /// The trace's patterns, under the same numbers, and after them those that only the optimiser makes.
  std::vector<Request> patterns;
  /// One for each of `patterns`.
  std::vector<Cost> costs;
  Occupancy occupancy;
  /// The front end's and the analysis's, in source order.
  std::vector<Diagnostic> diagnostics;
};

Report reportOn(const Trace& trace, const std::stop_token& stop = {});

/// The wavefronts that the block's requests would take without conflicts, as written or as compiled.
std::int64_t freeWavefrontsOf(const Report& report, SiteCost SiteReport::* count);

}  // namespace bankscope
