#pragma once

#include <QString>

#include "trace/trace.h"

namespace bankscope {

/// "Line 7", or in an included file "tile.cuh, line 7".
QString placeOf(const Trace& trace, SourceRange range);

}  // namespace bankscope
