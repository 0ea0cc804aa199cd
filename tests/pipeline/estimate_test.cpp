#include <map>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "support/records.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// What nvcc 13.0 -O3 makes of a body, read from its SASS: "L16 S4x2" is one LDS.128 and two STS.
struct Case {
  const char* name;
  const char* arrays;
  const char* body;
  const char* instructions;
  const char* arch = "sm_90";
};

void PrintTo(const Case& each, std::ostream* stream) { *stream << each.body; }

Analysis analysisOf(const Case& each) {
  return test::analysisOf(fmt::format("__global__ void k(const float* in, float* out, int n) {{\n"
                                      "{};\nint t = threadIdx.x;\nfloat x = 0;\n{}\nout[t] = x;\n}}",
                                      each.arrays, each.body),
                          {{"block", "32"}, {"arg", "n, 8"}, {"arch", each.arch}});
}

std::string instructionsOf(const Trace& trace) {
  std::map<std::pair<Op, int>, std::int64_t> counts;
  for (RequestId id = 0; id < trace.requests.size(); ++id)
    ++counts[{trace.patternOf(id).op, trace.patternOf(id).bytes}];
  std::vector<std::string> words;
  for (const auto& [kind, count] : counts) {
    const std::string times = count > 1 ? fmt::format("x{}", count) : "";
    words.push_back(fmt::format("{}{}{}", kind.first == Op::Load ? 'L' : 'S', kind.second, times));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

constexpr const char* floats = "__shared__ float s[1024], r[1024]";
constexpr const char* aligned = "__shared__ __align__(16) float s[1024], r[1024]";
constexpr const char* fourLoads = "x = s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];";
constexpr const char* scalars =
    "if (t == 0) { a = n; b = n + 1; c = n * 2; d = n * 3; } __syncthreads(); x = a + b * c + d;";

const std::vector<Case>& cases() {
  static const std::vector<Case> all{
      {"FourNeighbours", floats, fourLoads, "L16"},
      {"ThreeOfFourLoads", floats, "x = s[4 * t + 3] + s[4 * t + 1] + s[4 * t + 2];", "L16"},
      {"ThreeOfFourStores", floats, "s[4 * t] = n; s[4 * t + 1] = n + 1; s[4 * t + 2] = n + 2;", "S4 S8"},
      {"TwoOfFour", floats, "x = s[4 * t + 1] + s[4 * t + 2];", "L4x2"},
      {"Doubles", "__shared__ double s[1024]", "x = s[2 * t] + s[2 * t + 1];", "L16"},
      {"Stencil", floats, "for (int i = 0; i < 7; i++) x += s[t + i] * in[i];", "L4x7"},
      {"EvenPitch", "__shared__ float s[32][34]", "for (int k = 0; k < 32; k++) x += s[t][k];", "L8x16"},
      {"RunTimePitch", floats, "x = s[t * n] + s[t * n + 1];", "L4x2"},
      {"BehindAnOddArray", "__shared__ float a[33], s[1024]", "x = a[n] + s[4 * t] + s[4 * t + 1];", "L4x3"},
      {"BehindTwoFloats", "__shared__ float a[2], s[1024]",
       "x = a[n % 2] + s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];", "L4 L8x2"},
      {"NeighbouringScalars", "__shared__ float a, b, c, d", scalars, "L16 S16"},
      {"ScalarsBehindAnOddArray", "__shared__ float s[33], a, b, c",
       "s[t] = in[t]; if (t == 0) { a = n; b = n + 1; c = n * 2; } __syncthreads(); x = a + b * c + s[n];",
       "L4 L16 S4x2 S8"},
      {"ConstantsBehindAnOddArray", "__shared__ float a[33], s[1024]", "x = a[n] + s[3] + s[4] + s[5] + s[6];",
       "L4 L16"},
      {"VariablesBehindAnOddArray", "__shared__ float a[33], s[1024]", "x = a[n] + s[4 * t + 3] + s[4 * t + 4];",
       "L4x3"},
      {"Bytes", "__shared__ unsigned char s[1024]", fourLoads, "L1x4"},
      {"AlignedBytes", "__shared__ __align__(16) unsigned char s[1024]", fourLoads, "L4"},
      {"ConvertedHalves", "__shared__ __align__(16) half s[1024]", "x = (float)s[2 * t] + (float)s[2 * t + 1];",
       "L2x2"},
      {"StoredHalves", "__shared__ half s[1024]",
       "for (int i = 0; i < 8; i++) s[8 * t + i] = __float2half(in[99 * i + t]);", "S8x2"},
      {"HalvesAtConstantAddresses", "__shared__ half s[1024]", "for (int i = 0; i < 8; i++) x += (float)s[i];", "L8x2"},
      {"Interleaved", floats, "for (int i = 0; i < 4; i++) r[4 * t + i] = s[4 * t + i] * 2;", "L4x4 S4x4"},
      {"InterleavedAligned", aligned, "for (int i = 0; i < 4; i++) r[4 * t + i] = s[4 * t + i] * 2;", "L16 S16"},
      {"InterleavedDynamic", "extern __shared__ float s[]",
       "for (int i = 0; i < 4; i++) s[1024 + 4 * t + i] = s[4 * t + i] * 2;", "L16 S16"},
      {"InterleavedStores", floats, "for (int i = 0; i < 4; i++) s[4 * t + i] = n + i, r[4 * t + i] = n * i;", "S4x8"},
      {"RemaindersDiffer", aligned, "for (int i = 0; i < 4; i++) s[4 * t + i] = s[4 * n + i] * 2;", "L16 S16"},
      {"StoresMayOverlap", aligned, "for (int i = 0; i < 4; i++) s[t + i * 32] = s[4 * n + i] * 2;", "L4x4 S4x4"},
      {"EachUnderItsOwnBranch", floats, "for (int i = 0; i < 4; i++) if (i < n) x += s[4 * t + i];", "L4x4"},
      {"LoopUnrolledByFour", floats, "for (int i = 0; i < n; i++) x += s[i] * in[i];", "L16x2"},
      {"LeftOverRounds", floats, "for (int i = 0; i < n + 2; i++) x += s[i] * in[i];", "L4x2 L16x2"},
      {"PastAShuffle", floats, "x = __shfl_xor_sync(~0u, s[2 * t], 1); x += s[2 * t + 1];", "L8"},
      {"NotPastADivision", floats, "x = s[2 * t]; x /= in[t]; x *= s[2 * t + 1];", "L4x2"},
      {"NotPastALoop", floats, "x = s[2 * t]; for (int i = 0; i < n; i++) x += in[i]; x *= s[2 * t + 1];", "L4x2"},
      {"ThroughOr", floats, "for (int i = 0; i < 4; i++) x += s[(t << 2) | i];", "L16"},
      {"NotThroughXor", floats, "for (int i = 0; i < 4; i++) x += s[(t * 4 + i) ^ (n * 4)];", "L4x4"},
      {"ThroughAnUnsignedPad", floats,
       "for (unsigned i = 0; i < 4; i++) { unsigned j = t * 4 + i; x += s[j + j / 32 * 4]; }", "L16"},
      {"NotThroughASignedPad", floats, "for (int i = 0; i < 4; i++) { int j = t * 4 + i; x += s[j + j / 32 * 4]; }",
       "L4x4"},
      {"Volatile", "volatile __shared__ float s[1024]", fourLoads, "L4x4"},
      {"Blackwell", floats, fourLoads, "L4x4", "sm_120"},
      {"BlackwellStores", floats, "for (int i = 0; i < 4; i++) s[4 * t + i] = in[99 * i + t];", "S16", "sm_120"},
      {"NotPastNounroll", floats, "_Pragma(\"nounroll\") for (int i = 0; i < 4; i++) x += s[4 * t + i];", "L4x4"},
      {"BlackwellScalars", "__shared__ float a, b, c, d", scalars, "L16 S16", "sm_120"},
      {"BlackwellAligned", aligned, fourLoads, "L16", "sm_120"},

      {"Forwarded", floats, "s[t] = n; r[n] = 1; x = s[t];", "S4x2"},
      {"NotForwardedPastAStoreThatMayOverlap", floats, "s[t] = n; s[n] = 1; x = s[t];", "L4 S4x2"},
      {"NotForwardedPastABarrier", floats, "s[t] = n; __syncthreads(); x = s[t];", "L4 S4"},
      {"NotForwardedPastSyncwarp", floats, "s[t] = n; __syncwarp(); x = s[t];", "L4 S4"},
      {"ForwardedFromAVector", floats, "((float4*)s)[t] = ((float4*)in)[t]; x = s[4 * t + 1];", "S16"},
      {"RepeatedInAnArm", floats, "if (s[t] > s[t ^ n]) x = s[t] * in[t];", "L4x2"},
      {"SlidingWindow", floats, "for (int o = 0; o < 16; o++) for (int k = 0; k < 5; k++) x += s[t + o + k] * in[k];",
       "L4x20"},
      {"HoistedOutOfALoop", floats, "for (int i = 0; i < n; i++) out[i * 32 + t] = s[t] * in[i];", "L4"},
      {"SumKeptInARegister", floats, "for (int i = 0; i < n; i++) s[t] += in[i];", "L4 S4"},
      {"Overwritten", floats, "s[t] = n; r[t] = 2; s[t] = n + 1;", "S4x2"},
      {"MayBeReadFirst", floats, "s[t] = n; x = s[n]; s[t] = n + 1;", "L4 S4x2"},
      {"OverwrittenOnlyInAnArm", floats, "s[t] = 0; if (t < n) s[t] = in[t];", "S4x2"},
      {"StoredInBothArms", floats, "if (t < n) s[t] = in[t]; else s[t] = 0;", "S4"},
      {"StoredElsewhereInEachArm", floats, "if (t & 1) s[t + 1] = n; else s[t * 3] = 2;", "S4x2"},

      {"NarrowedToOne", floats, "float4 v = ((float4*)s)[t]; x = v.y;", "L4"},
      {"NarrowedToAPair", floats, "float4 v = ((float4*)s)[t]; x = v.z + v.w;", "L8"},
      {"NarrowedToTwo", floats, "float4 v = ((float4*)s)[t]; x = v.y + v.z;", "L4x2"},
      {"NotNarrowedForThree", floats, "float4 v = ((float4*)s)[t]; x = v.x + v.y + v.z;", "L16"},
  };
  return all;
}

class AsCompiled : public testing::TestWithParam<Case> {};

TEST_P(AsCompiled, HasTheInstructionsThatNvccEmits) {
  const Analysis analysis = analysisOf(GetParam());
  ASSERT_NE(analysis.outcome(), Outcome::Broken) << analysis.written.report.diagnostics.at(0).message;
  EXPECT_EQ(instructionsOf(analysis.compiled.trace), GetParam().instructions);
}

INSTANTIATE_TEST_SUITE_P(Rules, AsCompiled, testing::ValuesIn(cases()),
                         [](const testing::TestParamInfo<Case>& each) { return each.param.name; });

TEST(Merge, BelongsToTheFirstOfItsSitesAndNamesTheOthers) {
  const Analysis analysis = analysisOf({"", floats, "s[2 * t + 1] = n;\ns[2 * t] = in[t];", ""});
  ASSERT_EQ(analysis.written.trace.sites.size(), 2U);
  EXPECT_EQ(analysis.compiledCountsAt(0), (Counts{.requests = 1, .wavefronts = 2, .conflicts = 0, .cycles = 2}));
  EXPECT_EQ(analysis.compiledCountsAt(1), Counts{});
  EXPECT_THAT(analysis.optimisations[0].mergedWith, ElementsAre(1));
  EXPECT_THAT(analysis.optimisations[1].mergedWith, ElementsAre(0));
  EXPECT_EQ(analysis.optimisations[0].note, "merged into 8-byte stores with line 6");
}

TEST(Merge, GivesARequestOfItsOwnThatBothSitesLeadTo) {
  const Analysis analysis = analysisOf({"", floats, "s[2 * t + 1] = n;\ns[2 * t] = in[t];", ""});
  const Trace& compiled = analysis.compiled.trace;
  ASSERT_EQ(compiled.requests.size(), 1U);
  EXPECT_EQ(compiled.patternOf(0), test::strided(Op::Store, 8, 1));
  EXPECT_EQ(compiled.siteOf(0).location.line, 5);
  EXPECT_THAT(analysis.siteMap.originsOf(0), ElementsAre(0, 1));
  EXPECT_THAT(analysis.siteMap.compiledFrom(1), ElementsAre(0));
}

TEST(Merge, MayLeaveOneSiteWithTwoWidths) {
  const Analysis analysis = analysisOf({"", aligned, "for (int i = 0; i < 6; ++i) x += s[8 * t + i];", ""});
  const std::vector<Site>& sites = analysis.compiled.trace.sites;
  ASSERT_EQ(sites.size(), 2U);
  EXPECT_EQ(sites[0].bytes, 8);
  EXPECT_EQ(sites[1].bytes, 16);
  EXPECT_THAT(analysis.siteMap.ownedBy(0), ElementsAre(0, 1));
  EXPECT_EQ(loopValuesOf(analysis.compiled.trace, 1), "i = 4");
}

TEST(Estimate, HasNoSiteForADroppedLoadAndKeepsOneThatWasNotAnalysed) {
  const Analysis analysis = analysisOf({"", floats, "x = s[t];\nx *= s[t];\nx += r[(int)in[t]];", ""});
  EXPECT_THAT(analysis.siteMap.compiledFrom(1), IsEmpty());
  ASSERT_EQ(analysis.compiled.trace.sites.size(), 2U);
  EXPECT_EQ(analysis.compiled.trace.sites[1].unknownRequests, 1U);
  EXPECT_FALSE(analysis.compiled.report.complete);
}

TEST(Atomic, OnAConstantAddressIsIssuedByOneLane) {
  const Analysis analysis =
      analysisOf({"", "__shared__ int s[4]", "atomicMax(s + 1, t);\natomicMax(s + t / 32, t);", ""});
  EXPECT_EQ(analysis.written.report.totals[OpGroup::Atomic].wavefronts, 64);
  EXPECT_EQ(analysis.compiledCountsAt(0).wavefronts, 1);
  EXPECT_EQ(analysis.compiledCountsAt(1).wavefronts, 32);
}

TEST(Merge, LeavesNoNoteWhereNothingChanges) {
  const Analysis analysis = analysisOf({"", floats, "x = s[t] + r[t];", ""});
  EXPECT_EQ(analysis.compiled.report.totals, analysis.written.report.totals);
  EXPECT_EQ(analysis.optimisations.at(0).note, "");
}

}  // namespace
}  // namespace bankscope
