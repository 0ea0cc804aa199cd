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

}  // namespace
}  // namespace bankscope
