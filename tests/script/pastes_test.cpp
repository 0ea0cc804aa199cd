#include <gmock/gmock.h>

#include "model/cost.h"
#include "script/run_helpers.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The counts of requests below are worked out from each kernel's loops and its block.
Trace traceOf(const std::string& paste) {
  Trace trace = run(contentsOf(dataPath("pastes/" + paste))).trace;
  EXPECT_TRUE(trace.complete);
  return trace;
}

TEST(Pastes, ASampleWithItsHostCode) {
  const Trace trace = traceOf("sample_reduction.cu");
  EXPECT_THAT(problemsOf(trace), IsEmpty());
  EXPECT_EQ(trace.launch.dynamicBytes, 256 * sizeof(double));
  EXPECT_THAT(sitesOf(trace),
              ElementsAre("store 8 partial[me] x8", "store 8 partial[me] x4", "load 8 partial[me + 128] x4",
                          "store 8 partial[me] x2", "load 8 partial[me + 64] x2", "load 8 partial[me + 32] x1"));
}

TEST(Pastes, ADoubleBufferedProduct) {
  const Trace trace = traceOf("blog_gemm.cuh");
  EXPECT_THAT(problemsOf(trace), IsEmpty());
  // Eight warps, two tiles: five stores and 16 pairs of loads for each.
  EXPECT_EQ(trace.requests.size(), 8U * 2 * (5 + 32));
}

TEST(Pastes, APyTorchExtension) {
  const Trace trace = traceOf("torch_extension.cu");
  EXPECT_THAT(problemsOf(trace), IsEmpty());
  EXPECT_THAT(sitesOf(trace),
              ElementsAre("store 4 shared[wid] x4", "load 4 shared[lane] x1", "store 4 scale x1", "load 4 scale x16"));
}

TEST(Pastes, PackedValues) {
  const Trace trace = traceOf("packed_rows.cu");
  EXPECT_THAT(problemsOf(trace), IsEmpty());
  EXPECT_THAT(sitesOf(trace),
              ElementsAre("load 16 *reinterpret_cast<const int4*>(address) x4", "store 4 values[warp_id] x2",
                          "load 4 values[lane_id] x2", "store 16 s_weight[i / x128::size] x4",
                          "load 16 s_weight[c / x128::size] x4"));
}

TEST(Pastes, TraitsAndPtx) {
  const Trace trace = traceOf("attention_traits.cu");
  EXPECT_EQ(trace.launch.dynamicBytes, 64U * 64 * 2);
  ASSERT_EQ(trace.requests.size(), 32U + 32 + 4);
  // Row 1 of the first ldmatrix: chunk 0 is swizzled to chunk 1.
  EXPECT_EQ(trace.patternOf(16).op, Op::LdmatrixX4);
  EXPECT_EQ(trace.patternOf(16).address[1], 128U + 16);
}

/// Loads, stores and atomics, in that order.
std::array<int, 3> wavefrontsOf(const std::string& paste) {
  const Trace trace = traceOf(paste);
  std::array<int, 3> sums{};
  for (const TracedRequest& request : trace.requests) {
    const Request& pattern = trace.patterns[request.pattern];
    sums[static_cast<std::size_t>(groupOf(pattern.op))] += costOf(pattern, trace.launch.arch).wavefronts;
  }
  return sums;
}

TEST(Pastes, CostWhatTheirLoopsAndStridesGive) {
  // 16 warps and two tiles, all free.
  EXPECT_THAT(wavefrontsOf("gemm_column_tile.cu"), ElementsAre(32 * 8 * (1 + 8), 32 * 2, 0));
  // Of the loads one is paired and one 2-way; the transposing stores are 2-way.
  EXPECT_THAT(wavefrontsOf("gemm_vectors.cu"), ElementsAre(8 * 8 * (2 + 8), 8 * (4 * 2 + 4), 0));
  // Over its seven steps each access takes 4, 4, 4, 4, 4, 2 and 1.
  EXPECT_THAT(wavefrontsOf("reduction_interleaved.cu"), ElementsAre(2 * 23 + 1, 4 + 23, 0));
  // In a sweep each access takes 2 at five of the six levels, and 1 at the root.
  EXPECT_THAT(wavefrontsOf("scan_unpadded.cu"), ElementsAre(5 * 11 + 2 * 2, 2 * 2 + 3 * 11 + 1, 0));
  // 771 counters to clear; a stride of 8 is 8-way, and adding 1 to one counter a broadcast.
  EXPECT_THAT(wavefrontsOf("histogram_channels.cu"), ElementsAre(8, 25, 8 * (8 + 1)));
  // Rows of 64 bytes make each of the four matrices 4-way.
  EXPECT_THAT(wavefrontsOf("ldmatrix_macros.cu"), ElementsAre(4 * 2 * 4 * 4, 4 * 4, 0));
}

TEST(Pastes, ProseAroundAKernelIsSkipped) {
  const ScriptRun result = run(R"(Here's my kernel, it doesn't work:
    __global__ void t(float* in, int width) {
      __shared__ float block[BLOCK_DIM][BLOCK_DIM + 1];
      block[threadIdx.y][threadIdx.x] = in[threadIdx.x];
    }
    and I call it like this. Any ideas?)");
  EXPECT_THAT(problemsOf(result.trace), ElementsAre("error undeclared"));
  EXPECT_EQ(result.outline.missing.back().name, "BLOCK_DIM");
}

TEST(Pastes, AFunctionThatIsPassedOnIsFollowed) {
  const Trace trace = run("__shared__ int s[32];\nint at(int i) { return s[i]; }\ntemplate <int (*F)(int)> void a() { "
                          "F(0); }\nvoid b(int (*f)(int)) { (*f)(1); }\na<at>(); b(&at);")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("load 4 s[i] x2"));
}

TEST(Pastes, AllThreadsMayStoreOneValue) {
  const Trace trace = run("__shared__ float m; m = in[blockIdx.x];").trace;
  EXPECT_EQ(trace.requests.at(0).repeats, allLanes - 1);
}

}  // namespace
}  // namespace bankscope::test
