#pragma once

#include "window/session.h"

// The session chooses a site and a request. The table and the editor show that choice as an access.

namespace bankscope {

/// Returns the index in `session.accesses().all()` of the chosen request's access.
inline std::optional<int> chosenAccessOf(const Session& session) {
  if (!session.site()) return std::nullopt;
  return session.accesses().indexOf(session.reading().trace, *session.site(), session.request());
}

/// Chooses the costliest request of an access.
inline void chooseAccess(Session& session, int index) {
  const Access& access = session.accesses().all()[index];
  access.sharesSite ? session.chooseRequest(*access.report.worst) : session.chooseSite(access.costliest);
}

}  // namespace bankscope
