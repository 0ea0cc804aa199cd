#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "model/cost.h"
#include "model/evidence.h"
#include "trace/trace.h"

namespace bankscope {

/// The costs of several requests, added up.
struct Counts {
  std::int64_t requests = 0;
  std::int64_t wavefronts = 0;
  std::int64_t conflicts = 0;
  std::int64_t cycles = 0;
  /// Only copies that bypass the cache have these. See `Cost`.
  std::int64_t sectors = 0;
  std::int64_t distinctSectors = 0;

  void add(const Cost& cost, std::int64_t times = 1) {
    *this += {times,
              times * cost.wavefronts,
              times * cost.conflicts,
              times * cost.cycles,
              times * cost.sectors,
              times * cost.distinctSectors};
  }
  Counts& operator+=(const Counts& other) {
    requests += other.requests;
    wavefronts += other.wavefronts;
    conflicts += other.conflicts;
    cycles += other.cycles;
    sectors += other.sectors;
    distinctSectors += other.distinctSectors;
    return *this;
  }
  bool operator==(const Counts&) const = default;
};

/// A distinct request, and how often a site issues it.
struct PatternUse {
  /// Index into `Trace::patterns`.
  PatternId pattern = 0;
  std::int64_t times = 0;
};

/// Returns the mean of a value over all those requests. There is none if there are no requests, or if one of them has
/// no value.
std::optional<double> meanOver(std::span<const PatternUse> uses,
                               const std::function<std::optional<double>(PatternId)>& valueOf);

/// What one site costs.
struct SiteReport {
  Counts counts;
  /// The ways of its worst request, or 0 if no request was analysed.
  int ways = 0;
  /// Its distinct requests, sorted by pattern number.
  std::vector<PatternUse> uses;
  /// The mean of `Cost::extraLatency` over its requests. Only loads have one.
  std::optional<double> latency;
  /// The first of its costliest requests, if any request was analysed.
  std::optional<RequestId> worst;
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

/// How many blocks fit on a multiprocessor.
struct Occupancy {
  int blocks = 0;
  /// A block that uses no shared memory has no such limit.
  std::optional<int> bySharedMemory;
  int byThreads = 0;
  /// Only machine code tells how many registers a thread has.
  std::optional<int> byRegisters;
};

/// Computes the occupancy on `launch.arch`. It is 0 blocks if the block cannot be launched there.
Occupancy occupancyOf(const Launch& launch);

/// What the requests of one trace cost, and what is wrong with them.
struct Report {
  Evidence evidence = Evidence::Verified;
  bool complete = false;
  Totals totals;
  /// One for each of the trace's sites.
  std::vector<SiteReport> sites;
  /// One for each of the trace's patterns.
  std::vector<Cost> costs;
  Occupancy occupancy;
  /// The diagnostics of both the reader and the analysis, in source order.
  std::vector<Diagnostic> diagnostics;
};

Report reportOn(const Trace& trace, const std::stop_token& stop = {});

/// The wavefronts that the block's requests would take without conflicts.
std::int64_t freeWavefrontsOf(const Report& report);

/// One reading of a program, such as "as written": the requests that it finds, and the report on them.
struct Reading {
  Trace trace;
  Report report;

  Outcome outcome() const { return outcomeOf(report.diagnostics); }
  /// A broken reading has no counts, unless it is one that was cut short at a limit.
  bool hasCounts() const { return outcome() != Outcome::Broken || trace.isCutShort(); }
  const Cost& costOf(RequestId request) const { return report.costs[trace.requests[request].pattern]; }
};

Reading readingOf(Trace trace, const std::stop_token& stop = {});

}  // namespace bankscope
