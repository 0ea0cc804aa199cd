#pragma once

#include <string_view>

#include "pipeline/analysis.h"

namespace bankscope {

/// Names the built-in lesson that best explains a request and the result around it.
std::string_view lessonExplaining(const Analysis& analysis, ReadingKind kind, RequestId request);

}  // namespace bankscope
