#include "analysis/report.h"

#include <gmock/gmock.h>

#include "analysis/summary.h"
#include "support/traces.h"

namespace bankscope {
namespace {

using test::HandTrace;
using test::traceOf;

TEST(Report, SumsASitesRequestsAndFindsTheFirstOfItsWorst) {
  // Strides 1, 2, 3 and 4 take 1, 2, 1 and 4 wavefronts, in each of two warps.
  HandTrace hand(64);
  const SiteId load = hand.site(Op::Load);
  for (const int stride : {1, 2, 3, 4}) {
    for (const int warp : {1, 0}) hand.issue(load, warp, stride);
  }
  const Report report = reportOn(hand.finish());
  ASSERT_EQ(report.sites.size(), 1U);
  const SiteReport& site = report.sites[0];
  EXPECT_EQ(site.counts, (Counts{.requests = 8, .wavefronts = 16, .conflicts = 8, .cycles = 16}));
  EXPECT_EQ(site.ways, 4);
  EXPECT_EQ(site.uses.size(), 4U);
  EXPECT_EQ(site.latency, 2.0);
  EXPECT_EQ(site.worst, 3U);
  EXPECT_EQ(report.totals[OpGroup::Load], site.counts);
  EXPECT_EQ(freeWavefrontsOf(report), 8);
  EXPECT_TRUE(report.complete);
}

TEST(Report, CountsEveryRequestOfATraceAndOptimisesNone) {
  HandTrace hand;
  const SiteId load = hand.site(Op::Load);
  for (const int stride : {2, 4, 4, 8}) hand.issue(load, 0, stride);
  EXPECT_EQ(reportOn(hand.finish()).totals.all().wavefronts, 2 + 4 + 4 + 8);
}

TEST(Report, GivesLatencyForLoadsAlone) {
  EXPECT_EQ(reportOn(traceOf(Op::Load, 4, 32)).sites.at(0).latency, 62.0);
  EXPECT_EQ(reportOn(traceOf(Op::Store, 4, 32)).sites.at(0).latency, std::nullopt);
}

TEST(Report, EvidenceDependsOnTheGpuAndTheWidestAccess) {
  const auto evidenceOn = [](std::string_view gpu, int bytes) {
    return reportOn(traceOf(Op::Load, bytes, 1, *archNamed(gpu))).evidence;
  };
  EXPECT_EQ(evidenceOn("H100", 4), Evidence::Verified);
  EXPECT_EQ(evidenceOn("A100", 4), Evidence::Reported);
  EXPECT_EQ(evidenceOn("sm_61", 4), Evidence::Documented);
  EXPECT_EQ(evidenceOn("sm_61", 16), Evidence::Assumed);
}

TEST(Report, ACancelledAnalysisIsBrokenAndNotComplete) {
  const std::stop_source source;
  source.request_stop();
  const Report report = reportOn(traceOf(Op::Load, 4, 2), source.get_token());
  EXPECT_EQ(outcomeOf(report.diagnostics), Outcome::Broken);
  EXPECT_FALSE(report.complete);
}

Occupancy occupancyOn(std::string_view gpu, std::uint32_t threads, std::uint64_t bytes) {
  return occupancyOf({.arch = *archNamed(gpu), .block = {.x = threads}, .dynamicBytes = bytes});
}

TEST(Occupancy, CountsTheSystemsKibibyteFromAmpere) {
  // 228 KiB hold four blocks of 56 + 1 KiB, but not of one byte more.
  EXPECT_EQ(occupancyOn("H100", 128, 56 * 1024).blocks, 4);
  EXPECT_EQ(occupancyOn("H100", 128, 56 * 1024 + 1).blocks, 3);
  EXPECT_EQ(occupancyOn("V100", 128, 48 * 1024).blocks, 2);
}

TEST(Occupancy, RoundsToWholeWarpsAndAllocationUnits) {
  EXPECT_EQ(occupancyOn("H100", 97, 0).byThreads, 16);
  EXPECT_EQ(occupancyOn("sm_13", 32, 2049).bySharedMemory, 6);
}

TEST(Occupancy, NeverExceedsTheGpusBlocks) {
  const Occupancy occupancy = occupancyOn("RTX 4090", 32, 0);
  EXPECT_EQ(occupancy.byThreads, 48);
  EXPECT_EQ(occupancy.bySharedMemory, std::nullopt);
  EXPECT_EQ(occupancy.blocks, 24);
}

TEST(Occupancy, HeedsRegistersAsCudasOwnCalculatorDoes) {
  // The expected blocks are those of cudaOccMaxBlocksPerSMRegsLimit, in cuda_occupancy.h of CUDA 13.0.
  for (const auto& [registers, threads, blocks] :
       {std::array{96, 226, 2}, {41, 71, 13}, {168, 102, 3}, {65, 1001, 0}}) {
    const Occupancy occupancy =
        occupancyOf({.block = {.x = static_cast<std::uint32_t>(threads)}, .registers = registers});
    EXPECT_EQ(occupancy.byRegisters, blocks);
    EXPECT_EQ(occupancy.blocks, blocks);
  }
}

TEST(Occupancy, ABlockThatCannotLaunchFitsNowhere) {
  EXPECT_EQ(occupancyOn("H100", 32, 227 * 1024).blocks, 1);
  EXPECT_EQ(occupancyOn("H100", 32, std::uint64_t{1} << 40).blocks, 0);
  EXPECT_EQ(occupancyOn("sm_13", 1024, 0).blocks, 0);
}

TEST(Verdict, GivesTheCountAsCompiledOnlyWhereItDiffers) {
  const Reading reading = readingOf(traceOf(Op::Load, 4, 2));
  EXPECT_EQ(verdictOf(reading, reading.report.totals.all()), "2-way conflict: 2 wavefronts where 1 would do");
  EXPECT_EQ(verdictOf(reading, Counts{.wavefronts = 1}),
            "2-way conflict: 2 wavefronts where 1 would do; as compiled, about 1 with no conflicts");
}

}  // namespace
}  // namespace bankscope
