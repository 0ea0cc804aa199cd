#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scripts.h"

// What is right here follows from the PTX ISA's sections on cp.async, commit_group and wait_group.

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each test runs in both spellings of a copy, a commit and a wait.
class AsyncCopy : public testing::TestWithParam<const char*> {
 protected:
  /// The body begins on line 5.
  static Analysis kernelOf(const std::string& body, const std::string& arch = "sm_80") {
    return test::analysisOf(
        fmt::format(
            "{}__global__ void k(const int* in, int* out) {{ __shared__ int s[256]; int t = threadIdx.x;\n{}\n}}",
            GetParam(), body),
        {{"block", "64"}, {"arch", arch}});
  }
  static std::vector<std::string> findingsIn(const std::string& body) { return test::findingsOf(kernelOf(body)); }
  static std::string messageOn(const std::string& body) {
    return kernelOf(body).written.report.diagnostics.at(0).message;
  }
};

constexpr auto inPtx =
    R"(#define COPY(i) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"((unsigned)__cvta_generic_to_shared(&s[i])), "l"(in + t))
#define COMMIT asm volatile("cp.async.commit_group;")
#define WAIT(n) asm volatile("cp.async.wait_group %0;" ::"n"(n))
)";
constexpr auto inPrimitives = R"(#define COPY(i) __pipeline_memcpy_async(&s[i], in + t, 4)
#define COMMIT __pipeline_commit()
#define WAIT(n) __pipeline_wait_prior(n)
)";

INSTANTIATE_TEST_SUITE_P(Spellings, AsyncCopy, testing::Values(inPtx, inPrimitives),
                         [](const auto& each) { return each.index == 0 ? "Ptx" : "Primitives"; });

TEST(AsyncCopies, ABarrierDoesNotWait) {
  const Analysis analysis = test::analysisOf(test::contentsOf(test::dataPath("hazards/async_no_wait.cu")));
  EXPECT_THAT(test::findingsOf(analysis), ElementsAre("race 10"));
  EXPECT_THAT(analysis.written.report.diagnostics.at(0).message, HasSubstr("a barrier does not wait"));
}

TEST_P(AsyncCopy, NeedsAWaitAndThenABarrier) {
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; WAIT(0); __syncthreads(); out[t] = s[63 - t];"), IsEmpty());
  EXPECT_THAT(messageOn("COPY(t); COMMIT;\n__syncthreads();\nWAIT(0);\nout[t] = s[t ^ 32];"),
              HasSubstr("no barrier after the wait on line 7; put __syncthreads() after line 7"));
  EXPECT_THAT(messageOn("COPY(t);\nCOMMIT;\nWAIT(0);\nout[t] = s[t ^ 32];"),
              HasSubstr("put __syncthreads() after line 7"));
}

TEST_P(AsyncCopy, ItsOwnThreadNeedsOnlyTheWait) {
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; WAIT(0); out[t] = s[t];"), IsEmpty());
  EXPECT_THAT(findingsIn("COPY(t); COMMIT;\nout[t] = s[t];\nWAIT(0);"), ElementsAre("race 6"));
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; __syncthreads();\ns[t] = 0;"), ElementsAre("race 6"));
}

TEST_P(AsyncCopy, ItsOwnWarpNeedsASyncAfterTheWait) {
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; __syncthreads(); WAIT(0); __syncwarp(); out[t] = s[t ^ 1];"), IsEmpty());
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; __syncwarp(); WAIT(0); __syncwarp(); out[t] = s[t ^ 1];"), IsEmpty());
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; __syncwarp(); WAIT(0);\nout[t] = s[t ^ 1];"), ElementsAre("warp-race 6"));
}

TEST_P(AsyncCopy, AWaitLeavesTheLatestGroups) {
  const std::string twoGroups = "COPY(t); COMMIT; COPY(64 + t); COMMIT; WAIT(1); __syncthreads();\n";
  EXPECT_THAT(findingsIn(twoGroups + "out[t] = s[63 - t];"), IsEmpty());
  EXPECT_THAT(messageOn(twoGroups + "out[t] = s[127 - t];"),
              HasSubstr("the wait on line 5 leaves that copy in flight"));
}

TEST_P(AsyncCopy, AnEmptyGroupCountsToo) {
  EXPECT_THAT(findingsIn("COPY(t); COMMIT; COMMIT; WAIT(1); __syncthreads(); out[t] = s[63 - t];"), IsEmpty());
}

TEST_P(AsyncCopy, OnlyWaitAllCoversACopyThatWasNotCommitted) {
  const std::string rest = "__syncthreads(); out[t] = s[63 - t];";
  EXPECT_THAT(messageOn("COPY(t); WAIT(0);" + rest), HasSubstr("covers only committed copies"));
  EXPECT_THAT(findingsIn(R"(COPY(t); asm volatile("cp.async.wait_all;");)" + rest), IsEmpty());
}

TEST_P(AsyncCopy, EachThreadWaitsForItsOwn) {
  const std::string halfWait = "COPY(t); COMMIT; if (t % 2 == 0) WAIT(0); __syncthreads();\n";
  EXPECT_THAT(findingsIn(halfWait + "out[t] = s[(63 - t) & ~1];"), IsEmpty());
  EXPECT_THAT(findingsIn(halfWait + "out[t] = s[63 - t];"), ElementsAre("race 6"));
}

TEST_P(AsyncCopy, AFunctionThatIsNotSeenMayWait) {
  EXPECT_EQ(kernelOf("COPY(t); finish_copies(); __syncthreads(); out[t] = s[63 - t];").outcome(), Outcome::Done);
}

TEST_P(AsyncCopy, APipelineIsRightOnlyWithTheRightCount) {
  const auto outcomeWith = [](const std::string& bound, int groupsLeft) {
    return kernelOf(fmt::format("for (int k = 0; k < 3; ++k) {{ COPY(64 * k + t); COMMIT; }}"
                                "for (int k = 0; k < {}; ++k) {{ WAIT({}); __syncthreads();"
                                "  COPY((k + 3) % 4 * 64 + t); COMMIT; out[t] += s[k % 4 * 64 + 63 - t]; }}",
                                bound, groupsLeft))
        .outcome();
  };
  for (const std::string bound : {"9", "in[0]"}) {
    EXPECT_EQ(outcomeWith(bound, 2), Outcome::Done) << bound;
    EXPECT_EQ(outcomeWith(bound, 3), Outcome::AtFault) << bound;
  }
}

TEST_P(AsyncCopy, ALoopOfUnknownLengthMayCommitAnyNumberOfGroups) {
  EXPECT_EQ(kernelOf("COPY(t); for (int k = 0; k < in[0]; ++k) COMMIT; WAIT(3); __syncthreads(); out[t] = s[63 - t];")
                .outcome(),
            Outcome::Done);
}

}  // namespace
}  // namespace bankscope
