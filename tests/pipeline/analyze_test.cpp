#include "pipeline/analyze.h"

#include <gmock/gmock.h>

#include "analysis/summary.h"
#include "support/scripts.h"
#include "support/traces.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string verdictOn(const std::string& text) {
  const Analysis analysis = test::analysisOf(text);
  return verdictOf(analysis.written, analysis.compiled.report.totals.all());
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

TEST(Analyze, EachRequestKnowsItsLoopsAndTheCallsThatLedToIt) {
  const Analysis analysis = test::analysisOf(
      "__device__ float at(float* p, int i) { return p[i]; }\n"
      "__device__ float twice(float* p, int i) { return at(p, 2 * i); }\n"
      "__global__ void k(float* out) { __shared__ float s[64]; int t = threadIdx.x;\n"
      "  out[t] = at(s, t);\n"
      "  for (int i = 3; i < 4; ++i) out[t] += twice(s, t);\n"
      "  out[t] += s[63 - t];\n}",
      {{"block", "32"}});
  for (const Trace* trace : {&analysis.written.trace, &analysis.compiled.trace}) {
    const auto linesTo = [&](RequestId request) {
      std::vector<int> lines;
      for (Location at = trace->locationOf(request);; at = trace->sources.calls[*at.caller]) {
        lines.push_back(at.line);
        if (!at.caller) return lines;
      }
    };
    ASSERT_EQ(trace->requests.size(), 3U);
    EXPECT_THAT(linesTo(0), ElementsAre(1, 4));
    EXPECT_THAT(linesTo(1), ElementsAre(1, 2, 5));
    EXPECT_THAT(linesTo(2), ElementsAre(6));
    EXPECT_EQ(loopValuesOf(*trace, 1), "i = 3");
  }
}

TEST(Analyze, AnotherReadersTraceTakesTheEstimatesPlace) {
  test::HandTrace hand;
  hand.header.reader = Reader::MachineCode;
  hand.header.sources = Sources::of({"test.cu"});
  hand.issue(hand.site(Op::Load, 4, {.file = 0, .line = 2}), 0, 8);
  const Analysis analysis = withCompiled(
      test::analysisOf("__shared__ float a[64];\nout[tid] = a[lane * 2];", {{"block", "32"}}), hand.finish());
  EXPECT_EQ(analysis.written.report.totals.all().wavefronts, 2);
  EXPECT_EQ(analysis.compiled.report.totals.all().wavefronts, 8);
  EXPECT_EQ(analysis.compiledCountsAt(0).wavefronts, 8);
}

}  // namespace
}  // namespace bankscope
