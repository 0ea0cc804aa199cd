#include "profile/explanation.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "trace/kernel_name.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

bool isNear(std::int64_t one, std::int64_t other, double share) {
  return static_cast<double>(std::abs(one - other)) <= share * static_cast<double>(std::max(one, other));
}

/// The kinds that the report has, added up. Its own total stands in only if it has none of them.
struct Sums {
  /// Conflicts if the report counts them, and otherwise wavefronts.
  bool isOfConflicts = false;
  std::int64_t profiled = 0;
  std::int64_t predicted = 0;
  /// What shows how much work was done: requests, or else the wavefronts that are no conflicts.
  std::int64_t profiledWork = 0;
  std::int64_t predictedWork = 0;
  bool isWorkExact = true;
};

Sums sumsOf(const ProfileComparison& comparison) {
  std::span<const KindComparison> kinds = std::span(comparison.kinds).first(profiledKinds.size() - 1);
  if (std::ranges::none_of(kinds, &KindComparison::isProfiled)) kinds = std::span(comparison.kinds).last(1);
  Sums sums{.isOfConflicts =
                std::ranges::any_of(kinds, [](const KindComparison& each) { return each.conflicts.has_value(); })};
  for (const KindComparison& kind : kinds) {
    const std::optional<std::int64_t> profiled = sums.isOfConflicts ? kind.conflicts : kind.wavefronts;
    if (!profiled) continue;
    sums.profiled += *profiled;
    sums.predicted += sums.isOfConflicts ? kind.predicted.conflicts : kind.predicted.wavefronts;
    if (kind.requests && kind.plainRequests == kind.predicted.requests) {
      sums.profiledWork += *kind.requests;
      sums.predictedWork += kind.plainRequests;
    } else if (kind.conflicts && kind.wavefronts) {
      sums.profiledWork += *kind.wavefronts - *kind.conflicts;
      sums.predictedWork += kind.predicted.wavefronts - kind.predicted.conflicts;
      sums.isWorkExact &= *kind.wavefronts == 0;
    }
  }
  return sums;
}

bool didOtherWork(const Sums& sums) {
  return !isNear(sums.profiledWork, sums.predictedWork, sums.isWorkExact ? 0.02 : 0.2);
}

std::string headlineOf(const Sums& sums, const ProfileComparison& comparison) {
  const std::string theirs = counted(sums.profiled, sums.isOfConflicts ? "conflict" : "wavefront");
  if (sums.profiled == 0 && sums.predicted == 0) return fmt::format("The profiler counts {}, as predicted.", theirs);
  if (sums.profiled == sums.predicted) return fmt::format("The layout explains all of the profiler's {}.", theirs);
  if (sums.predicted > sums.profiled || didOtherWork(sums) || !comparison.isFromCounters)
    return fmt::format("The profiler counts {}, where {} are predicted.", theirs, grouped(sums.predicted));
  return fmt::format("The layout explains {} of the profiler's {}.",
                     sums.predicted == 0 ? "none" : grouped(sums.predicted), theirs);
}

std::string causeOfDifference(const Sums& sums, const ProfileComparison& comparison, const Analysis& analysis) {
  if (!analysis.leading().report.complete)
    return "Not all of the kernel was analysed, so the prediction is short. Its notes say what it needs.";
  const KindComparison& copies = comparison.kinds[copyKind];
  if (!sums.isOfConflicts &&
      sums.profiled - sums.predicted == copies.wavefronts.value_or(0) - copies.predicted.wavefronts) {
    return "Only the copies differ. The profiler works their wavefronts out by a rule of its own, which goes wrong for "
           "some copies that may write zeros.";
  }
  const std::string_view compiler =
      analysis.isExact() ? "" : " The count as compiled is also only an estimate without the machine code.";
  const bool isExplainedByTraffic = comparison.isFromCounters && sums.profiled > sums.predicted && !didOtherWork(sums);
  if (!isExplainedByTraffic) {
    return fmt::format(
        "The profiled blocks did not all do what the analysed one does. They may have had other arguments or data, or "
        "lie at an edge of the grid.{}",
        compiler);
  }
  const std::string_view proviso = sums.predictedWork == 0 ? "If the arguments were the same, the" : "The";
  return fmt::format(
      "{} other {} are passes that were lost to other traffic through the same cache. The hardware counts those too, "
      "and no layout removes them.{}",
      proviso, grouped(sums.profiled - sums.predicted), compiler);
}

/// Instructions are summed by the user's own line, since the compiler makes many of one.
std::optional<std::string> lineAtFault(const Reading& compiled, std::int64_t blocks) {
  std::map<std::string, std::pair<std::int64_t, int>> lines;
  const Sources& sources = compiled.trace.sources;
  for (SiteId id = 0; id < compiled.trace.sites.size(); ++id) {
    const Site& site = compiled.trace.sites[id];
    const Location own = sources.inOwnCode(site.location);
    auto& [conflicts, ways] = lines[own.line > 0 ? lineNameOf(sources, own) : site.text];
    conflicts += compiled.report.sites[id].counts.conflicts;
    ways = std::max(ways, compiled.report.sites[id].ways);
  }
  const std::int64_t all = compiled.report.totals.all().conflicts;
  if (all == 0) return std::nullopt;
  const auto& [line, worst] = *std::ranges::max_element(lines, {}, [](const auto& each) { return each.second.first; });
  return fmt::format("{} of the layout's {} come from {}, which is up to {}-way.",
                     worst.first == all ? "All" : grouped(blocks * worst.first), counted(blocks * all, "conflict"),
                     line, worst.second);
}

std::optional<std::string> averageOf(const KindComparison& kind, std::string_view name, const Reading& compiled) {
  const std::int64_t requests = kind.plainRequests == kind.predicted.requests
                                    ? kind.requests.value_or(kind.plainRequests)
                                    : kind.predicted.requests;
  if (!kind.wavefronts || kind.conflicts.value_or(0) == 0 || requests == 0) return std::nullopt;
  const bool hasWide = kind.predicted.wavefronts - kind.predicted.conflicts > kind.predicted.requests;
  return fmt::format(
      "Nsight Compute's “{:.1f}-way” for {}s is the wavefronts of an average request, lost passes included{}. The "
      "worst here is {}.",
      static_cast<double>(*kind.wavefronts) / static_cast<double>(requests), name,
      hasWide ? ". A wide one takes several without any conflict" : "",
      kind.worst ? fmt::format("{}-way", compiled.report.sites[*kind.worst].ways) : "free");
}

std::optional<std::string> agreementOfInstructions(const ProfileComparison& comparison, const Reading& compiled) {
  std::int64_t compared = 0;
  std::int64_t same = 0;
  for (SiteId id = 0; id < comparison.sites.size(); ++id) {
    compared += comparison.sites[id] ? 1 : 0;
    same += comparison.sites[id] == comparison.blocks * compiled.report.sites[id].counts.wavefronts ? 1 : 0;
  }
  if (compared == 0) return std::nullopt;
  return fmt::format("The source page has the predicted count at {} of {}.", same == compared ? "each" : grouped(same),
                     counted(compared, "instruction"));
}

}  // namespace

std::vector<std::string> explain(const ProfileComparison& comparison, const Analysis& analysis) {
  const Sums sums = sumsOf(comparison);
  std::vector<std::string> sentences{headlineOf(sums, comparison)};
  const auto add = [&](std::optional<std::string> sentence) {
    if (sentence) sentences.push_back(std::move(*sentence));
  };
  add(lineAtFault(analysis.compiled, comparison.blocks));
  if (sums.profiled != sums.predicted) add(causeOfDifference(sums, comparison, analysis));
  add(agreementOfInstructions(comparison, analysis.compiled));
  if (comparison.uncosted > 0)
    add(fmt::format("Tensor cores or bulk copies take {} more, which have no cost rule.",
                    counted(comparison.uncosted, "wavefront")));
  for (const OpGroup group : {OpGroup::Load, OpGroup::Store})
    add(averageOf(comparison.kinds[static_cast<std::size_t>(group)], nameOf(group), analysis.compiled));
  return sentences;
}

std::string launchTitleOf(const Profile& profile, std::size_t launch) {
  const ProfiledLaunch& own = profile[launch];
  std::string title = profile.size() > 1 ? fmt::format("launch {} of {}: ", launch + 1, profile.size()) : "";
  title += KernelName::of(own.kernel).instance();
  if (!own.grid || !own.block) return title;
  return fmt::format("{}, {} block{} of {} threads", title, shapeText(*own.grid), own.grid->volume() == 1 ? "" : "s",
                     shapeText(*own.block));
}

}  // namespace bankscope
