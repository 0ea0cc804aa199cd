#include <cmath>

#include <gtest/gtest.h>

#include "model/cost.h"
#include "support/records.h"

namespace bankscope {
namespace {

TEST(Measured, CountersOfAnH100AgreeOnEveryRecord) {
  ASSERT_EQ(test::h100Records().size(), 4141U);
  for (const test::Record& record : test::h100Records()) {
    ASSERT_EQ(whyInvalid(record.request, defaultArch()), std::nullopt) << record.id;
    const Cost cost = costOf(record.request, defaultArch());
    EXPECT_EQ(cost.wavefronts, record.wavefronts) << record.id;
    EXPECT_EQ(cost.conflicts, record.conflicts) << record.id;
    EXPECT_EQ(cost, costOf(scheduleOf(record.request, defaultArch()))) << record.id;
  }
}

TEST(Measured, ACopyThatOnlyWritesZerosCostsWhatAStoreDoes) {
  // These are the profiler's wavefronts on an H100, by the bytes from one lane to the next.
  for (const auto& [stride, wavefronts] : {std::pair(16, 4), {32, 8}, {48, 4}, {256, 32}}) {
    Request copy{.op = Op::CpAsync, .bytes = 16, .source = std::make_shared<const CopySource>()};
    for (int lane = 0; lane < warpLanes; ++lane) copy.place(lane, lane * stride);
    EXPECT_EQ(costOf(copy, defaultArch()).wavefronts, wavefronts) << stride;
  }
}

TEST(Measured, CyclesAreWithinFivePercentForNinetyNineInAHundred) {
  int timed = 0;
  int close = 0;
  for (const test::Record& record : test::h100Records()) {
    if (!record.cycles) continue;
    const double predicted = costOf(record.request, defaultArch()).cycles;
    ++timed;
    close += std::abs(*record.cycles - predicted) <= 0.05 * predicted ? 1 : 0;
  }
  EXPECT_GT(timed, 4000);
  EXPECT_GE(close, 0.99 * timed);
}

TEST(Measured, EachConflictAddsTwoCyclesToALoadsLatency) {
  // The H100's latency for up to 4 bytes without a conflict, the measuring loop's own arithmetic included.
  constexpr double conflictFree = 28.4;
  int loads = 0;
  for (const test::Record& record : test::h100Records()) {
    if (!record.latency || record.request.bytes > 4) continue;
    ++loads;
    EXPECT_NEAR(*record.latency - conflictFree, costOf(record.request, defaultArch()).extraLatency(), 1) << record.id;
  }
  EXPECT_GT(loads, 300);
}

}  // namespace
}  // namespace bankscope
