#include "window/picture/absence.h"

#include <algorithm>

#include "window/chrome/widgets.h"
#include "window/problem_text.h"

namespace bankscope {
namespace {

/// The gravest diagnostic, and among equals one that lies within the site.
QString causeOf(const Analysis& analysis, std::optional<SiteId> site) {
  const auto weight = [&](const Diagnostic& diagnostic) {
    const SourceRange range = site ? analysis.trace.sites[*site].range : SourceRange{};
    const bool within = site && diagnostic.range.file == range.file && diagnostic.range.begin >= range.begin &&
                        diagnostic.range.begin < range.end;
    return std::tuple(outcomeOf({&diagnostic, 1}) == Outcome::Broken, within, diagnostic.severity);
  };
  const auto cause = std::ranges::max_element(analysis.report.diagnostics, {}, weight);
  if (cause == analysis.report.diagnostics.end()) return {};
  return placeOf(analysis.trace, cause->range) + ": " + qtText(cause->message) + '.';
}

}  // namespace

Heading headingForAbsence(const Analysis& analysis, std::optional<SiteId> site) {
  if (analysis.outcome() == Outcome::Broken) return {"The script cannot run", causeOf(analysis, site)};
  if (site) return {"Not analysed: " + qtText(analysis.trace.sites[*site].text), causeOf(analysis, site)};
  if (analysis.outcome() == Outcome::AtFault) return {"The script has an error", causeOf(analysis, site)};
  if (analysis.outline.expression) {
    return {"No lane is active", "Type an index such as lane * 2, paste a kernel, or draw the lanes onto memory."};
  }
  return {"No shared access", causeOf(analysis, site)};
}

}  // namespace bankscope
