#include "cli/gpu/measured_text.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/diagnostics.h"
#include "cli/report_text.h"
#include "replay/wording.h"

namespace bankscope::cli {
namespace {

ExtraColumn columnOf(std::string heading, const Replay& replay, double Comparison::* value) {
  const auto total = [&](const Comparison& sum) { return replay.whole ? measuredNumber(sum.*value) : "-"; };
  ExtraColumn column{.heading = std::move(heading),
                     .writtenTotal = total(replay.written.total),
                     .compiledTotal = total(replay.compiled.total)};
  for (const auto& site : replay.written.sites)
    column.sites.push_back(site ? measuredNumber(site->cycles.*value) : "-");
  return column;
}

void printSiteNotes(std::ostream& stream, const Analysis& analysis, const Replay& replay) {
  const auto& [trace, report] = analysis.written;
  for (SiteId id = 0; id < replay.written.sites.size(); ++id) {
    const auto& timing = replay.written.sites[id];
    const auto note = [&](const std::string& text) {
      stream << fmt::format("  {}: {}: {}\n", placeOf(trace.sources, trace.sites[id].location),
                            nameOf(trace.sites[id].op), text);
    };
    if (!timing) {
      note(fmt::format("Not run: {}.", timing.error()));
      continue;
    }
    if (replay.written.sites.size() > 1 && timing->cycles.agreement() != Agreement::Agrees)
      note(verdictOf(timing->cycles));
    const Comparison compiled = replay.compiledAt(id);
    if (analysis.compiledCountsAt(id) != report.sites[id].counts && compiled.requests > 0) {
      note(fmt::format("As compiled, {} cycles predicted and {} measured.", compiled.predicted,
                       measuredNumber(compiled.measured)));
    }
    const std::optional<double> latency = report.sites[id].latency;
    if (latency && timing->latency &&
        (*latency > 0 || replay.written.sites.size() == 1 || !latencyAgrees(0, *timing->latency))) {
      note(latencySentence(*latency, timing->latency));
    }
  }
}

}  // namespace

void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay) {
  printReport(stream, analysis,
              {{columnOf("measured", replay, &Comparison::measured), columnOf("spread", replay, &Comparison::spread)}});
  stream << fmt::format("\nCycles {} ({}). {}\n", provenanceOf(replay.provenance),
                        smName(replay.provenance.device.capability), verdictOf(replay));
  printSiteNotes(stream, analysis, replay);
  stream << replayCaveat << '\n';
  if (std::ranges::any_of(analysis.written.trace.sites, &Site::estimate)) stream << estimateCaveat << '\n';
}

void noteMismatch(const Console& console, const Arch& arch, const Device& device) {
  std::optional<std::string> mismatch = mismatchSentence(arch, device);
  if (!mismatch) return;
  if (archOf(device.capability))
    *mismatch += fmt::format(" To predict for it, add --arch {}.", smName(device.capability));
  console.note(*mismatch);
}

}  // namespace bankscope::cli
