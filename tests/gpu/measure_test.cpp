#include "gpu/measure.h"

#include <gmock/gmock.h>

#include "gpu/rule_check.h"
#include "gpu/support/probes.h"
#include "support/records.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;

GpuCheck checked(const QString& mode, int device = 0) {
  Probe probe(standInProbe(mode));
  return checkGpu({.probe = probe, .device = device}).value();
}

std::vector<std::string_view> rulesThatAre(RuleVerdict verdict, const GpuCheck& check) {
  std::vector<std::string_view> names;
  for (const RuleResult& rule : check.rules) {
    if (rule.verdict == verdict) names.push_back(rule.name);
  }
  return names;
}

TEST(Measure, KeepsTheOrderAcrossBatchesAndCalibratesLatency) {
  std::vector<Request> requests(h100Records().size());
  std::ranges::transform(h100Records(), requests.begin(), &Record::request);
  std::vector<std::int64_t> progress;
  Probe probe(standInProbe());
  const auto measured = measureRequests(
      {.probe = probe, .progress = [&](std::int64_t done, std::int64_t /*total*/) { progress.push_back(done); }},
      requests);
  ASSERT_TRUE(measured);
  EXPECT_GT(progress.size(), 2);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Record& record = h100Records()[i];
    const Timing& timing = measured->timings[i].value();
    EXPECT_NEAR(timing.cycles, record.cycles.value_or(timing.cycles), 0.1 * timing.cycles) << record.id;
    EXPECT_EQ(timing.latency, record.latency ? std::optional(2.0 * record.conflicts) : std::nullopt) << record.id;
  }
}

TEST(CheckGpu, PassesAGpuThatFollowsTheModel) {
  const GpuCheck check = checked("");
  EXPECT_EQ(verdictOf(check), "This GPU follows all 17 rules that apply to it.");
  int patterns = 0;
  for (const RuleResult& rule : check.rules) patterns += rule.timed;
  EXPECT_EQ(patterns, 330);
}

TEST(CheckGpu, NamesTheRuleThatTimingsBreak) {
  EXPECT_THAT(rulesThatAre(RuleVerdict::Broken, checked("never-pairs")), ElementsAre("paired-loads"));
}

TEST(CheckGpu, LeavesOutWhatAnOlderGpuLacks) {
  const GpuCheck check = checked("", 1);
  EXPECT_EQ(check.verdict(), RuleVerdict::Followed);
  EXPECT_THAT(rulesThatAre(RuleVerdict::Unavailable, check), ElementsAre("stmatrix", "copies"));
}

TEST(CheckGpu, DecidesNothingOnABusyGpu) { EXPECT_EQ(checked("busy").verdict(), RuleVerdict::Busy); }

}  // namespace
}  // namespace bankscope::test
