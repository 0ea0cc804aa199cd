#pragma once

#include <QString>
#include <optional>

#include "analysis/analysis.h"

namespace bankscope {

/// "Line 7", or in an included file "tile.cuh, line 7".
QString placeOf(const Trace& trace, SourceRange range);

/// Its place and its message.
QString problemText(const Trace& trace, const Diagnostic& diagnostic);

/// The one to read first: what kept the script from running, else what lies within `site`, else the gravest.
/// Null if there is none.
const Diagnostic* firstProblem(const Analysis& analysis, std::optional<SiteId> site = {});

}  // namespace bankscope
