#include "window/picture/absence.h"

#include "window/chrome/plain_text.h"
#include "window/problem_text.h"

namespace bankscope {

Heading headingWithoutRequest(const Reading& reading, const Outline& outline, std::optional<SiteId> site) {
  const Diagnostic* problem = firstProblem(reading, site);
  const QString cause = problem ? problemText(reading.trace, *problem) : "";
  if (reading.outcome() == Outcome::Broken) return {"The script cannot run", cause};
  if (site) return {"Not analysed: " + qtText(reading.trace.sites[*site].text), cause};
  if (reading.outcome() == Outcome::AtFault) return {"The script has an error", cause};
  if (outline.expression) {
    return {"No lane is active", "Type an index such as lane * 2, paste a kernel, or draw the lanes onto memory."};
  }
  if (reading.trace.reader != Reader::Source && reading.report.complete) {
    return {"No shared access as compiled", "The optimiser does without all of them."};
  }
  return {"No shared access", cause};
}

}  // namespace bankscope
