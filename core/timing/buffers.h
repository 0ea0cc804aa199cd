#pragma once

#include "timing/plan.h"
#include "timing/survey.h"

namespace bankscope {

/// Gives each buffer of the plan's one kernel its size and contents, and points the kernel's parameters at them.
tl::expected<void, Diagnostic> addBuffers(GridPlan& plan, const PlannedCall& call, const GridSurvey& survey,
                                          const std::stop_token& stop);

}  // namespace bankscope
