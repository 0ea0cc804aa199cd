#include "timing/times.h"

#include <gmock/gmock.h>

namespace bankscope {
namespace {

/// The kernels have two buffers, whose digests are 1 and 2 before a launch.
GridTimes timesFor(KernelSamples original, KernelSamples version, std::optional<double> sharedCycles = {}) {
  return timesOf({.buffers = {{"sums"}, {"out"}}, .sharedCycles = sharedCycles},
                 {.megahertz = 2000, .inputs = {1, 2}, .kernels = {std::move(original), std::move(version)}});
}

std::string verdictFor(KernelSamples original, KernelSamples version) {
  const GridTimes times = timesFor(std::move(original), std::move(version));
  return verdictOf(times.original, times.versions.front());
}

TEST(Times, OneSlowRoundMovesNeitherTheMedianNorTheSpread) {
  const GridTimes times = timesFor({{101, 900, 100, 103, 102}, {{1, 3}}}, {{50}, {{1, 3}}}, 51'000);
  EXPECT_EQ(textOf(times.original), "102 µs ± 1.0");
  EXPECT_EQ(times.sharedShare(), 0.25);
  EXPECT_EQ(timesFor({{100}, {{1, 3}}}, {{50}, {{1, 3}}}, 400'000).sharedShare(), std::nullopt);
}

TEST(Times, AGainMustExceedTheNoise) {
  const std::vector<Digests> same{{1, 3}};
  EXPECT_EQ(verdictFor({{369}, same}, {{288}, same}), "369 → 288 µs, same output");
  EXPECT_EQ(verdictFor({{300}, same}, {{298}, same}), "no measurable gain (300 → 298 µs), same output");
  EXPECT_EQ(verdictFor({{28, 30, 32}, same}, {{27}, same}), "no measurable gain (30.0 → 27.0 µs), same output");
  EXPECT_EQ(verdictFor({{3}, same}, {{1500}, same}), "slower: 3.00 → 1,500 µs, same output");
}

TEST(Times, OutputsAreComparedInTheBuffersThatDoNotVary) {
  const KernelSamples varying{{200}, {{7, 3}, {8, 3}}};
  EXPECT_THAT(verdictFor(varying, {{100}, {{9, 3}}}), testing::HasSubstr("since sums differs from run to run"));
  EXPECT_EQ(verdictFor(varying, {{100}, {{9, 4}}}), "the outputs differ, in out");
  EXPECT_THAT(verdictFor({{200}, {{1, 2}}}, {{100}, {{1, 2}}}), testing::HasSubstr("writes nothing to compare"));
  EXPECT_EQ(verdictFor({{200}, {{1, 2}}}, {{100}, {{5, 2}}}), "the outputs differ, in sums");
}

}  // namespace
}  // namespace bankscope
