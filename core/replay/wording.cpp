#include "replay/wording.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

constexpr std::string_view busyVerdict = "The GPU was busy with other work: do not trust these timings.";

}  // namespace

std::string siteName(const Trace& trace, SiteId site) {
  const Site& it = trace.sites[site];
  return fmt::format("{}: {} {}", lineNameOf(trace.sources, it.pc ? trace.sources.inOwnCode(it.location) : it.location),
                     nameOf(it.op), it.text);
}

std::string measuredNumber(double cycles) {
  if (cycles >= 999.95) return grouped(std::llround(cycles));
  return fmt::format("{:.{}f}", cycles, cycles < 9.995 ? 2 : 1);
}

std::string provenanceOf(const Provenance& provenance) {
  return fmt::format("{} on {}", provenance.recorded ? "recorded" : "measured", provenance.device.name);
}

std::string verdictOf(const Comparison& comparison) {
  switch (comparison.agreement()) {
    case Agreement::Agrees:
      return "The GPU agrees.";
    case Agreement::LowerBound:
      return "The GPU takes longer, as it may: a copy's prediction is a lower bound.";
    case Agreement::Busy:
      return std::string(busyVerdict);
    case Agreement::Differs:
      break;
  }
  const double excess = comparison.measured / std::max<std::int64_t>(comparison.predicted, 1) - 1;
  return fmt::format("The GPU disagrees: it takes {:.0f}% {}.", 100 * std::abs(excess), excess > 0 ? "more" : "less");
}

std::string verdictOf(const Replay& replay) {
  if (!replay.agreement) return "No site could be run.";
  if (replay.agreement == Agreement::Busy) return std::string(busyVerdict);
  const ReadingTiming& timing = replay.of(replay.leading);
  const auto ran = std::ranges::count_if(timing.sites, [](const auto& site) { return site.has_value(); });
  if (timing.sites.size() == 1 && timing.total.agreement() == replay.agreement) return verdictOf(timing.total);

  const bool isExact = replay.leading == ReadingKind::Compiled;
  const std::string_view noun = isExact ? "instruction" : "site";
  const std::string sites = counted(ran, noun) + (ran < std::ssize(timing.sites) ? " that ran" : "");
  if (replay.agreement == Agreement::Differs) {
    int differing = 0;
    for (SiteId id = 0; id < timing.sites.size(); ++id) {
      differing += isExact ? timing.sites[id] && timing.sites[id]->cycles.agreement() == Agreement::Differs
                           : replay.agreementAt(id) == Agreement::Differs;
    }
    if (differing == 0) return "The GPU agrees with the count as compiled, but not with the count as written.";
    return fmt::format("The GPU disagrees at {} of {}.", differing, sites);
  }
  const bool both = ran == 2 && timing.sites.size() == 2;
  const std::string everywhere =
      both ? fmt::format("both {}s", noun) : fmt::format("{} {}", ran > 2 ? "all" : "the", sites);
  return fmt::format(
      "The GPU agrees at {}{}.", everywhere,
      replay.agreement == Agreement::LowerBound ? ", but for copies, whose prediction is a lower bound" : "");
}

std::string latencySentence(double predicted, std::optional<double> measured) {
  const std::string prediction = predicted == 0
                                     ? "that of a conflict-free load"
                                     : fmt::format("{:.3g} cycles more than a conflict-free load", predicted);
  if (!measured) return fmt::format("Predicted latency: {}.", prediction);
  // Adding zero turns -0.0 into +0.0.
  return fmt::format("Latency: {}{} measured {:+.1f}.", prediction, latencyAgrees(predicted, *measured) ? ";" : ", but",
                     std::round(*measured * 10) / 10 + 0.0);
}

std::optional<std::string> mismatchSentence(const Arch& arch, const Device& device) {
  if (arch.capability == device.capability) return std::nullopt;
  return fmt::format("The prediction is for {}, but this GPU is {}.", smName(arch.capability),
                     smName(device.capability));
}

}  // namespace bankscope
