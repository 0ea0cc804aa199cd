#include "window/picture/absence.h"

#include "window/chrome/plain_text.h"
#include "window/problem_text.h"

namespace bankscope {

Heading headingForAbsence(const Analysis& analysis, std::optional<SiteId> site) {
  const Diagnostic* problem = firstProblem(analysis, site);
  const QString cause = problem ? problemText(analysis.trace, *problem) : "";
  if (analysis.outcome() == Outcome::Broken) return {"The script cannot run", cause};
  if (site) return {"Not analysed: " + qtText(analysis.trace.sites[*site].text), cause};
  if (analysis.outcome() == Outcome::AtFault) return {"The script has an error", cause};
  if (analysis.outline.expression) {
    return {"No lane is active", "Type an index such as lane * 2, paste a kernel, or draw the lanes onto memory."};
  }
  return {"No shared access", cause};
}

}  // namespace bankscope
