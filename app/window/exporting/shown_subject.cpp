#include "window/exporting/shown_subject.h"

namespace bankscope {

FigureSubject subjectOf(const Session& session) {
  return {.panels = {panelOf(session.view())},
          .request = session.request() ? shortestChoiceOf(*session.analysis(), *session.request())
                                       : RequestChoice{.site = session.site()}};
}

}  // namespace bankscope
