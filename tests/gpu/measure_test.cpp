#include "gpu/measure.h"

#include <gmock/gmock.h>

#include "gpu/rule_check.h"
#include "gpu/saved.h"
#include "gpu/support/probes.h"
#include "support/records.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
    const Timing& timing = measured->readings[i].value();
    EXPECT_NEAR(timing.cycles, record.cycles.value_or(timing.cycles), 0.1 * timing.cycles) << record.id;
    EXPECT_EQ(timing.latency, record.latency ? std::optional(2.0 * record.conflicts) : std::nullopt) << record.id;
  }
}

TEST(CheckGpu, PassesAGpuThatFollowsTheModel) {
  const GpuCheck check = checked("");
  EXPECT_EQ(verdictOf(check), "This GPU follows all 17 rules that apply to it.");
  int patterns = 0;
  for (const RuleResult& rule : check.rules) patterns += rule.timed;
  EXPECT_GT(patterns, 300);
}

TEST(CheckGpu, NamesTheRuleThatTimingsBreak) {
  const GpuCheck check = checked("never-pairs");
  EXPECT_THAT(rulesThatAre(RuleVerdict::Broken, check), ElementsAre("paired-loads"));
  EXPECT_THAT(reportOf(check), HasSubstr(R"({"id":"paired-loads","predicted":1.0,"measured":2.01,"op":"load")"));
}

TEST(CheckGpu, LeavesOutWhatAnOlderGpuLacks) {
  const GpuCheck check = checked("", 1);
  EXPECT_EQ(check.verdict(), RuleVerdict::Followed);
  EXPECT_THAT(rulesThatAre(RuleVerdict::Unavailable, check), ElementsAre("stmatrix", "copies"));
}

TEST(CheckGpu, DecidesNothingOnABusyGpu) { EXPECT_EQ(checked("busy").verdict(), RuleVerdict::Busy); }

TEST(Saved, ComesBackAsRecorded) {
  const ReplayPlan plan = planOf("lane * 4");
  Probe probe(standInProbe());
  const std::vector<Measurement> measured = measurePlans({.probe = probe}, std::array{&plan}).value();
  const Replay replay =
      replayOf(plan, savedMeasurementsIn("\xEF\xBB\xBF" + savedText(measured) + "\r\n").value()).value();
  EXPECT_EQ(replay.provenance, (Provenance{measured[0].provenance.device, true}));
  EXPECT_DOUBLE_EQ(replay.written.measured, 4.01);
}

TEST(Saved, OtherFilesAreRefused) {
  for (const char* text : {"", "lane * 2", "[1]", R"({"format":1,"sites":[]})", R"({"device":{"index":0,)"}) {
    EXPECT_THAT(savedMeasurementsIn(text).error(), HasSubstr("measure --json")) << text;
  }
  std::string newer = savedText(std::vector<Measurement>(1));
  newer.replace(newer.rfind("\"format\":1"), 10, "\"format\":2");
  EXPECT_THAT(savedMeasurementsIn(newer).error(), HasSubstr("have format 2"));
}

}  // namespace
}  // namespace bankscope::test
