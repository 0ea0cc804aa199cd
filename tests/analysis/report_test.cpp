#include <gmock/gmock.h>

#include "analysis/occupancy.h"
#include "analysis/summary.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

using test::analysisOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string verdictOn(const std::string& text) {
  const Analysis analysis = analysisOf(text);
  return verdictOf(analysis.trace, analysis.report);
}

TEST(Report, SumsASitesRequestsAndFindsTheFirstOfItsWorst) {
  // Strides 1, 2, 3 and 4 take 1, 2, 1 and 4 wavefronts, in each of two warps.
  const Analysis analysis =
      analysisOf("__shared__ float a[256];\nfor (int s = 1; s <= 4; ++s) a[lane * s];", {{"block", "64"}});
  ASSERT_EQ(analysis.report.sites.size(), 1U);
  const SiteReport& site = analysis.report.sites[0];
  EXPECT_EQ(site.written.counts, (Counts{.requests = 8, .wavefronts = 16, .conflicts = 8, .cycles = 16}));
  EXPECT_EQ(site.written.ways, 4);
  EXPECT_EQ(site.written.uses.size(), 4U);
  EXPECT_EQ(site.latency, 2.0);
  EXPECT_EQ(loopValuesOf(analysis.trace, *site.worst), "s = 4");
  EXPECT_EQ(analysis.trace.requests[*site.worst].warp, 0);
  EXPECT_EQ(analysis.report.written[OpGroup::Load], site.written.counts);
  EXPECT_TRUE(analysis.report.complete);
}

TEST(Report, GivesLatencyForLoadsAlone) {
  EXPECT_EQ(analysisOf("lane * 32").report.sites.at(0).latency, 62.0);
  EXPECT_EQ(analysisOf("lane * 32", {{"op", "store"}}).report.sites.at(0).latency, std::nullopt);
}

TEST(Report, EvidenceDependsOnTheGpuAndTheWidestAccess) {
  EXPECT_EQ(analysisOf("lane").report.evidence, Evidence::Verified);
  EXPECT_EQ(analysisOf("lane", {{"arch", "A100"}}).report.evidence, Evidence::Reported);
  EXPECT_EQ(analysisOf("lane", {{"arch", "sm_61"}}).report.evidence, Evidence::Documented);
  EXPECT_EQ(analysisOf("lane", {{"arch", "sm_61"}, {"element", "float4"}}).report.evidence, Evidence::Assumed);
}

TEST(Report, ACancelledAnalysisIsBrokenAndNotComplete) {
  const Analysis whole = analysisOf("lane * 2");
  const std::stop_source source;
  source.request_stop();
  const Report report = reportOn(whole.trace, source.get_token());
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

TEST(Occupancy, ABlockThatCannotLaunchFitsNowhere) {
  EXPECT_EQ(occupancyOn("H100", 32, 227 * 1024).blocks, 1);
  EXPECT_EQ(occupancyOn("H100", 32, std::uint64_t{1} << 40).blocks, 0);
  EXPECT_EQ(occupancyOn("sm_13", 1024, 0).blocks, 0);
}

TEST(Verdict, NamesTheWorstWaysAndTheFloor) {
  EXPECT_EQ(verdictOn("lane"), "No conflicts: 1 wavefront for 1 request");
  EXPECT_EQ(verdictOn("#pragma bankscope block(1024)\ntid * 32"),
            "32-way conflict: 1,024 wavefronts where 32 would do");
}

TEST(Verdict, NeverCallsWhatWasNotCountedFree) {
  EXPECT_EQ(verdictOn("tile[tx][ty]"), "No shared access found");
  EXPECT_THAT(verdictOn("__shared__ int a[64];\na[in[tid]];"), StartsWith("Not analysed"));
  EXPECT_THAT(verdictOn("__shared__ int a[64];\na[tid];\na[in[tid]];"), StartsWith("Not complete"));
  EXPECT_THAT(verdictOn("lane +"), StartsWith("Not analysed"));
}

TEST(Verdict, GivesTheCountAsCompiledWhereItDiffers) {
  EXPECT_THAT(verdictOn("__shared__ float a[64];\nout[tid] = a[2 * tid] + a[2 * tid + 1];"),
              HasSubstr("4 wavefronts where 2 would do; as compiled, about 2 with no conflicts"));
}

}  // namespace
}  // namespace bankscope
