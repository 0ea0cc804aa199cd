#include "window/exporting/shown_subject.h"

namespace bankscope {

FigureSubject subjectOf(const Session& session) {
  const Analysis& analysis = *session.analysis();
  RequestChoice choice{.reading = session.readingKind()};
  if (session.request()) {
    choice = shortestChoiceOf(analysis, choice.reading, *session.request());
  } else if (session.site()) {
    choice.site = siteNumberOf(analysis, choice.reading, *session.site());
  }
  return {.panels = {panelOf(session.view())}, .request = choice};
}

}  // namespace bankscope
