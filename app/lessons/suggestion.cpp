#include "lessons/suggestion.h"

#include <algorithm>
#include <set>

namespace bankscope {
namespace {

std::string_view lessonOnPlainAccess(const Trace& trace, RequestId request, bool conflicts) {
  const Request& pattern = trace.patternOf(request);
  const Site& site = trace.siteOf(request);
  const SharedArray* array = site.array ? &trace.arrays[*site.array] : nullptr;
  if (conflicts && array != nullptr && !array->fields.empty() && !array->extents.empty()) return "structs";
  if (conflicts && array != nullptr && array->extents.size() > 1) return "transpose";
  // A tree loses lanes from one barrier to the next.
  if (conflicts && trace.requests[request].iteration.get() && trace.requests.back().interval > 3 &&
      laneCount(trace.patterns[trace.requests.back().pattern].active) < warpLanes)
    return "sequential";
  if (pattern.bytes > 4) return pattern.bytes == 8 ? "doubles" : "wide-loads";
  if (conflicts) return "strides";
  std::set<Address> words;
  for (const int lane : LanesOf(pattern.active)) words.insert(pattern.address[lane] / 4);
  return std::cmp_less(words.size(), laneCount(pattern.active)) ? "broadcast" : "banks";
}

}  // namespace

std::string_view lessonExplaining(const Analysis& analysis, ReadingKind kind, RequestId request) {
  const Reading& reading = analysis.reading(kind);
  const Site& site = reading.trace.siteOf(request);
  if (std::ranges::count(analysis.leading().report.diagnostics, DiagnosticCode::Race, &Diagnostic::code) > 0)
    return "reverse";
  // Whoever brings a kernel without conflicts has mostly been sent by a profiler.
  if (!analysis.outline.expression && reading.report.complete && reading.report.totals.all().conflicts == 0)
    return "profiler";
  if (nameOf(site.op).starts_with("cp.async")) return "copies";
  if (nameOf(site.op).find("matrix") != std::string_view::npos) return "ldmatrix";
  if (site.isDataDependent) return "histogram";
  if (groupOf(site.op) == OpGroup::Atomic) return "atomics";
  return lessonOnPlainAccess(reading.trace, request, reading.costOf(request).conflicts > 0);
}

}  // namespace bankscope
