#include "replay/replay.h"

#include <gmock/gmock.h>

#include "pipeline/analyze.h"
#include "replay/wording.h"
#include "support/files.h"
#include "support/records.h"
#include "support/scripts.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

Measurement timed(const ReplayPlan& plan, const std::function<TimingResult(const Request&)>& time) {
  Measurement measurement{.fingerprint = plan.fingerprint};
  std::ranges::transform(plan.requests, std::back_inserter(measurement.timings), time);
  return measurement;
}

Agreement agreementOf(Op op, int bytes, int predicted, double measured) {
  return compare({.op = op, .bytes = bytes}, {.cycles = predicted}, {.cycles = measured}).agreement();
}

TEST(Agreement, IsWithinFivePercentOrATenthOfACycle) {
  EXPECT_EQ(agreementOf(Op::Load, 4, 1, 1.1), Agreement::Agrees);
  EXPECT_EQ(agreementOf(Op::Load, 4, 1, 1.11), Agreement::Differs);
  EXPECT_EQ(agreementOf(Op::Load, 4, 20, 19), Agreement::Agrees);
  EXPECT_EQ(agreementOf(Op::Load, 4, 20, 18.9), Agreement::Differs);
  EXPECT_EQ(compare({}, {.cycles = 1}, {.cycles = 1, .busy = true}).agreement(), Agreement::Busy);
}

TEST(Agreement, ACopyMayTakeLongerButNeverLess) {
  EXPECT_EQ(agreementOf(Op::CpAsync, 4, 1, 2.9), Agreement::LowerBound);
  EXPECT_EQ(agreementOf(Op::CpAsync, 4, 1, 3.5), Agreement::Differs);
  EXPECT_EQ(agreementOf(Op::CpAsync, 16, 4, 14), Agreement::LowerBound);
  EXPECT_EQ(agreementOf(Op::CpAsync, 16, 4, 2), Agreement::Differs);
}

TEST(Replay, TimesEachDistinctRequestOnceAndWeighsIt) {
  const ReplayPlan plan = planOf(R"(
    __shared__ volatile float a[64];
    for (int i = 0; i < 10; ++i) a[lane * (i < 3 ? 2 : 1)];
    a[lane];)");
  ASSERT_EQ(plan.requests.size(), 2);
  const Replay replay = weigh(plan, timed(plan, [](const Request& request) {
                                return request.address[1] == 8 ? Timing{3, 0.5, 2} : Timing{1, 0, 0};
                              }));
  const SiteTiming loop = replay.written.sites[0].value();
  EXPECT_EQ(loop.cycles.predicted, 3 * 2 + 7);
  EXPECT_DOUBLE_EQ(loop.cycles.measured, 3 * 3 + 7);
  EXPECT_DOUBLE_EQ(loop.cycles.spread, 1.5);
  EXPECT_DOUBLE_EQ(loop.latency.value(), 0.6);
  EXPECT_DOUBLE_EQ(replay.written.total.measured, 17);
  EXPECT_EQ(verdictOf(replay), "The GPU disagrees at 1 of 2 sites.");
}

TEST(Replay, AsCompiledRunsTheMergedRequests) {
  const ReplayPlan plan = planOf(contentsOf(dataPath("kernels/merged_stores.cu")));
  const Replay replay =
      weigh(plan, timed(plan, [](const Request& request) { return Timing{.cycles = 1.0 * request.bytes}; }));
  EXPECT_GT(replay.compiled.total.measured / replay.compiled.total.requests,
            replay.written.total.measured / replay.written.total.requests);
  EXPECT_LT(replay.compiled.total.requests, replay.written.total.requests);
}

TEST(Replay, LeavesOutWhatWasNotAnalysedOrIsOutOfBounds) {
  const ReplayPlan plan = planOf("__shared__ float a[32];\na[in[lane]];\na[lane + 1];\na[lane];");
  ASSERT_EQ(plan.requests.size(), 1);
  const Replay replay = weigh(plan, timed(plan, [](const Request&) { return Timing{.cycles = 1}; }));
  EXPECT_EQ(replay.written.sites[0].error(), "not analysed");
  EXPECT_THAT(replay.written.sites[1].error(), HasSubstr("out of bounds"));
  EXPECT_FALSE(replay.whole);
  EXPECT_EQ(verdictOf(replay), "The GPU agrees at the 1 site that ran.");
}

TEST(Replay, ASiteThatTheGpuRefusesSaysWhyAndSpoilsTheTotal) {
  const ReplayPlan plan = planOf("lane");
  const Replay replay = weigh(plan, timed(plan, [](const Request&) { return TimingResult(tl::unexpect, "too old"); }));
  EXPECT_EQ(replay.written.sites[0].error(), "too old");
  EXPECT_FALSE(replay.whole);
  EXPECT_EQ(verdictOf(replay), "No site could be run.");
}

TEST(Replay, ACopyIsTimedFromEachOfItsSources) {
  const auto copies = [](const std::string& cache) {
    return planOf(R"(#pragma bankscope block(32)
      __global__ void k(const float4* in) {
        __shared__ float4 s[32];
        for (int stride = 1; stride <= 2; ++stride) {
          asm volatile("cp.async.)" +
                  cache + R"(.shared.global [%0], [%1], 16;" ::
                       "r"((unsigned)__cvta_generic_to_shared(s + threadIdx.x)), "l"(in + threadIdx.x * stride));
          asm volatile("cp.async.wait_all;");
        }
      })");
  };
  const ReplayPlan plan = copies("cg");
  ASSERT_EQ(plan.requests.size(), 2);
  EXPECT_EQ(plan.requests[0].source->offset[3], 48U);
  EXPECT_EQ(plan.requests[1].source->offset[3], 96U);
  const auto fromSources = [](const Request&) { return Timing{.cycles = 20, .isFromSources = true}; };
  EXPECT_FALSE(weigh(plan, timed(plan, fromSources)).lacksSources);

  // Release 1.0 planned both as one request, as is still done for a copy through the cache.
  const std::vector saved{timed(copies("ca"), [](const Request&) { return Timing{.cycles = 5}; })};
  ASSERT_EQ(saved[0].timings.size(), 1);
  const Replay replay = replayOf(plan, saved).value();
  EXPECT_DOUBLE_EQ(replay.written.total.measured, 10);
  EXPECT_TRUE(replay.lacksSources);
}

TEST(Replay, AMeasurementBelongsToItsRequestsAlone) {
  const ReplayPlan plan = planOf("lane * 2");
  const std::vector measured{timed(plan, [](const Request&) { return Timing{}; })};
  EXPECT_TRUE(replayOf(planOf("lane + lane // the same"), measured));
  for (const char* other :
       {"lane * 2 + 1", "a[lane * 2] = 0", "if (lane < 31) lane * 2", "#pragma bankscope block(64)\ntid * 2"}) {
    EXPECT_FALSE(replayOf(planOf(other), measured)) << other;
  }
}

// FNV-1a of "load", then of 4, 0xFFFFFFFF and 0, 8, ... 248 as 32-bit little-endian numbers.
TEST(Replay, TheFingerprintNeverChanges) { EXPECT_EQ(planOf("lane * 2").fingerprint, 0x81d06ed0fbc14ae9U); }

TEST(Replay, ATwinHasNoConflictAndTheSamePhases) {
  for (const Record& record : h100Records()) {
    if (!record.latency) continue;
    const Cost twin = costOf(conflictFreeTwin(record.request), defaultArch());
    EXPECT_EQ(twin.conflicts, 0) << record.id;
    EXPECT_EQ(twin.wavefronts, record.wavefronts - record.conflicts) << record.id;
    EXPECT_EQ(twin.cycles, costOf(record.request, defaultArch()).freeCycles) << record.id;
  }
}

}  // namespace
}  // namespace bankscope::test
