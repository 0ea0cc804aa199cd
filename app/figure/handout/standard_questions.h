#pragma once

#include <vector>

#include "trace/source.h"

namespace bankscope {

/// The grid that the standard questions are made to fit.
inline constexpr int standardRows = 4;

/// The scripts of a handout for which the teacher gives none, from the easiest to the hardest. Teachers keep seeds, so
/// changing one of these, or their order, changes sheets that have been handed out.
std::vector<SourceFile> standardQuestions();

}  // namespace bankscope
