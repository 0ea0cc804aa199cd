#include "explore/fix/notes.h"

#include <algorithm>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope::fixing {
namespace {

bool lanesTakeTurnsAtOneWord(const Request& request, const Arch& arch) {
  return phaseRulesFor(request, arch).sharing == Sharing::None && someShareAnAddress(request);
}

}  // namespace

std::string whyNothingHelps(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.written.trace;
  for (const SiteId site : target.sites) {
    const std::optional<RequestId> worst = analysis.written.report.sites[site].worst;
    if (worst && lanesTakeTurnsAtOneWord(trace.patternOf(*worst), trace.launch.arch)) {
      return fmt::format(
          "No layout of {} helps: the lanes of {} take turns at one address, wherever that lies. "
          "Combine them within the warp first, or give them more counters.",
          target.name, mentionOf(trace, trace.sites[site]));
    }
  }
  return fmt::format(
      "No padding, swizzle or order of dimensions that {} has room for removes a tenth of its conflicts: each "
      "leaves them, moves them to another access, or breaks up a wide one.",
      target.name);
}

std::string whyNothingNeedsFixing(const Analysis& analysis) {
  const Report& report = analysis.written.report;
  if (analysis.written.trace.sites.empty()) return "Nothing to fix: the script has no shared access.";
  if (!report.complete) return "No conflict was found, but not all of the script was analysed.";
  if (const std::int64_t conflicts = report.totals.all().conflicts; conflicts > 0) {
    return fmt::format(
        "Nothing to fix: the optimiser should do away with the {} as written, and a new layout could "
        "keep it from that.",
        counted(conflicts, "conflict"));
  }
  return "Nothing to fix: no access has a conflict.";
}

std::string scopeOfProof(const Analysis& analysis, const std::vector<Fix>& fixes) {
  if (analysis.outline.form == Form::Expression) {
    return "Each fix was run again for the analysed launch. It changes only the index: the data must be laid out to "
           "match.";
  }
  std::string note =
      "Each fix was run again, and every load reads what it read before. That holds for the analysed launch";
  note += analysis.written.report.complete ? "." : ", and under the assumptions that it ran on.";
  const auto& arrays = analysis.written.trace.arrays;
  const bool resizesDynamic = std::ranges::any_of(fixes, [&](const Fix& fix) {
    const auto array = std::ranges::find(arrays, fix.changes.front().array, &SharedArray::name);
    return array != arrays.end() && array->dynamic && fix.after.sharedBytes > figuresOf(analysis).sharedBytes;
  });
  return resizesDynamic ? note + " Where dynamic memory grows, the launch must ask for as much more." : note;
}

}  // namespace bankscope::fixing
