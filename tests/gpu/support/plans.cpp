#include "gpu/support/plans.h"

#include <algorithm>

#include "explore/sweep/sweep.h"
#include "lessons/variant.h"
#include "pipeline/analyze.h"
#include "script/script.h"

namespace bankscope::test {

std::vector<ReplayPlan> plansToRecord(const Lesson& lesson) {
  constexpr std::size_t mostSweptRequests = 1500;
  std::vector<ReplayPlan> plans;
  const auto add = [&](const ReplayPlan& plan) {
    const bool known = std::ranges::find(plans, plan.fingerprint, &ReplayPlan::fingerprint) != plans.end();
    if (!known && !plan.requests.empty() && plan.arch.generation == Generation::Modern) plans.push_back(plan);
  };

  const ReplayPlan own = planOf(lesson.script);
  add(own);
  for (const std::string& link : linksOf(lesson)) add(planOf(variantOf(lesson, link, sourceAnalyzer()).script));
  const SourceFile script{lesson.name, lesson.script};
  for (const SweepParameter& parameter : sweepParametersOf(runScript(script).outline)) {
    if (own.requests.size() * parameter.variation.points() > mostSweptRequests) continue;
    for (const SweepPoint& point : sweepOf(script, sourceAnalyzer(), parameter.variation).points) add(point.plan);
  }
  return plans;
}

}  // namespace bankscope::test
