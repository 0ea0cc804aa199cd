#include "explore/fix/machine_layouts.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/search.h"
#include "explore/fix/wording.h"
#include "model/pausing.h"

namespace bankscope::fixing {
namespace {

/// The search takes the accesses as written for those that a layout must keep whole. Here the instructions stand for
/// both readings.
Analysis withInstructionsAsWritten(const Analysis& exact) {
  std::vector<std::vector<SiteId>> origins;
  origins.reserve(exact.compiled.trace.sites.size());
  for (SiteId site = 0; site < exact.compiled.trace.sites.size(); ++site) origins.push_back({site});
  const std::size_t sites = origins.size();
  return {.script = exact.script,
          .written = exact.compiled,
          .compiled = exact.compiled,
          .siteMap = SiteMap(sites, std::move(origins)),
          .optimisations = std::vector<Optimisation>(sites)};
}

MachineLayout searchFor(const Analysis& analysis, const Target& target, const std::stop_token& stop) {
  if (std::optional<std::string> reason = whyUnprovable(analysis, target)) return {{target.name, std::move(*reason)}};
  const std::vector<Candidate> candidates = searchLayouts(analysis, target, {}, stop);
  if (candidates.empty()) return {{target.name, whyNothingHelps(analysis, target)}};
  const Candidate& best = *std::ranges::min_element(candidates, {}, &Candidate::compiled);
  MachineLayout found{
      {target.name,
       fmt::format("{} is not rewritten, because its layout was searched for in the machine code.", target.name),
       changeFor(analysis.written.trace, target, best.layout),
       figuresOf(analysis).compiled + best.compiled - countsOf(analysis, target, ReadingKind::Compiled).wavefronts}};
  for (const Candidate& candidate : candidates) {
    if (const auto* pad = std::get_if<Pad>(&candidate.layout)) found.pads.push_back(pad->by);
    if (const auto* skew = std::get_if<Skew>(&candidate.layout)) found.pads.push_back(static_cast<int>(skew->by));
  }
  return found;
}

}  // namespace

std::vector<MachineLayout> layoutsInMachineCode(const Analysis& exact, const std::stop_token& stop) {
  const Analysis analysis = withInstructionsAsWritten(exact);
  std::vector<MachineLayout> all;
  for (const Target& target : targetsOf(analysis)) {
    if (hasConflicts(analysis, target) && !shouldStop(stop)) all.push_back(searchFor(analysis, target, stop));
  }
  return all;
}

}  // namespace bankscope::fixing
