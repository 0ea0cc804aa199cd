#pragma once

#include <string>
#include <vector>

#include "lessons/lesson.h"
#include "replay/plan.h"
#include "support/scripts.h"

namespace bankscope::test {

/// What a lesson's recording holds, each once: its script, those that its links lead to, and its sliders' sweeps unless
/// they are large. Scripts for GPUs that no probe runs on are left out.
std::vector<ReplayPlan> plansToRecord(const Lesson& lesson);

}  // namespace bankscope::test
