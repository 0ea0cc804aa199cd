// Bytes that have several names, and pads that several arrays share.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/scripts.h"
#include "explore/fix/summary.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Each of 32 warps stores a row and loads a column, and `epilogue` follows.
std::string transposeThen(std::string_view epilogue) {
  return kernel("", fmt::format("__shared__ __align__(16) float t[32][32];\nt[y][x] = in[x];\n__syncthreads();\n"
                                "float sum = t[x][y];\n__syncthreads();\n{}",
                                epilogue));
}

TEST(Reuse, AnEpilogueGetsALayoutOfItsOwn) {
  // The floats need an odd pitch, which would misalign the vectors if they shared it.
  const FixSearch search = fixesFor(transposeThen(R"(float4* c = (float4*)t;
if (y < 8) c[x * 8 + y] = make_float4(sum, sum, sum, sum);
__syncthreads();
if (y < 8) ((float4*)out)[y * 32 + x] = c[y * 32 + x];)"));
  EXPECT_EQ(search.before.compiled, 32 * (1 + 32) + 8 * (32 + 4));
  EXPECT_EQ(search.fixes.at(0).after.compiled, 32 * (1 + 1) + 8 * (4 + 4));
  EXPECT_THAT(search.fixes.at(0).text, AllOf(HasSubstr("t[32][33]"), HasSubstr("c[swizzle(x * 8 + y)]")));
}

TEST(Reuse, ACastThatReadsTheSameDataKeepsTheSameLayout) {
  const FixSearch search = fixesFor(transposeThen("const int* bits = (int*)t;\nout[x] = sum + bits[y * 32 + x];"));
  EXPECT_THAT(search.fixes.at(0).text, AllOf(HasSubstr("t[32][33]"), HasSubstr("bits[padded(y * 32 + x)]")));
}

TEST(Reuse, AnIndexCountsItsPointersTypeAndNotTheAccess) {
  const std::string text = kernel("", R"(__shared__ __align__(16) short t[2048];
float* c = reinterpret_cast<float*>(t);
if (y < 8) *(float4*)&c[x * 32 + y * 4] = ((const float4*)in)[x];
__syncthreads();
out[x] = t[y * 64 + x];)");
  EXPECT_THAT(swizzled(text), HasSubstr("c[swizzle(2 * (x * 32 + y * 4)) / 2]"));
}

std::string unionOfStages(std::string_view last) {
  return kernel("union Stages { struct { float items[1024]; } load; struct { float items[1024]; } store; };",
                fmt::format(R"(__shared__ Stages s;
s.load.items[y * 32 + x] = in[x];
__syncthreads();
const float item = s.load.items[x * 32 + y];
__syncthreads();
{}
__syncthreads();
out[x] = s.store.items[y * 32 + x];)",
                            last));
}

TEST(Reuse, EachStageOfAUnionGetsItsOwnLayout) {
  const FixSearch search = fixesFor(unionOfStages("s.store.items[x * 32 + y] = item;"));
  EXPECT_EQ(search.before.compiled, 2 * 32 * (1 + 32));
  EXPECT_EQ(search.fixes.at(0).after.compiled, 2 * 32 * (1 + 1));
}

TEST(Reuse, AStageThatMayReadAnothersDataStays) {
  const FixSearch reads = fixesFor(unionOfStages(""));
  EXPECT_THAT(reads.fixes, IsEmpty());
  EXPECT_THAT(reads.advice.at(0).reason, HasSubstr("reaches the same data by another way"));
  const FixSearch mayRead = fixesFor(unionOfStages("if (blockIdx.x == 0) s.store.items[x * 32 + y] = item;"));
  EXPECT_THAT(mayRead.fixes, IsEmpty());
  EXPECT_THAT(mayRead.advice.at(0).reason, HasSubstr("another launch may skip"));
}

std::string carvedInTwo(std::string_view length) {
  return fmt::format(R"(#pragma bankscope block(32) arg(n, 32) dynamic_smem(8192)
__global__ void k(float* out, int n) {{
  extern __shared__ float pool[];
  float* a = pool;
  float* b = a + {};
  a[threadIdx.x * n] = b[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = a[threadIdx.x * n] + b[31 - threadIdx.x];
}})",
                     length);
}

TEST(Reuse, ThePointerThatCarvesTheNextArrayStays) {
  const Fix fix = fixesFor(carvedInTwo("32 * n")).fixes.at(0);
  EXPECT_EQ(fix.after.compiled, 4);
  EXPECT_THAT(fix.text, AllOf(HasSubstr("b = a + 32 * n;"), HasSubstr("b[31 - threadIdx.x]")));
  EXPECT_THAT(titleOf(fix), Not(HasSubstr("multiple")));
  EXPECT_THAT(titleOf(fixesFor(carvedInTwo("n * n")).fixes.at(0)), HasSubstr("if its length is a multiple of 32"));
}

TEST(SharedPads, ATensorCoreGemmTradesItsPadForASwizzle) {
  const FixSearch search = fixesFor(contentsOf(dataPath("copies/gemm.cu")));
  // Two matrices of 64 × 256 halves are copied once, and ldmatrix reads 5 × 512 bytes in each of 16 steps of 4 warps.
  constexpr int copied = 2 * 64 * 256 * 2;
  EXPECT_EQ(search.fixes.at(0).after.sectors, copied / 32);
  EXPECT_EQ(search.fixes.at(0).after.compiled, (copied + 5 * 512 * 16 * 4) / 128);
  EXPECT_THAT(search.advice, IsEmpty());
}

TEST(SharedPads, EveryArrayThatLosesThePadIsSwizzled) {
  const FixSearch search = fixesFor(R"(#pragma bankscope block(128)
constexpr int P = 40;
__shared__ __align__(16) short a[32 * P], b[32 * P];
*(uint4*)&a[tid / 4 * P + tid % 4 * 8] = *(uint4*)&b[tid / 4 * P + tid % 4 * 8] = make_uint4(0, 0, 0, 0);
__syncthreads();
*(uint4*)&a[lane * P + warp * 8];
*(uint4*)&b[lane * P + warp * 8];
)");
  // Four warps each store and load 512 bytes of both arrays.
  EXPECT_EQ(search.fixes.at(0).after.compiled, 4 * 2 * 2 * 4);
  EXPECT_THAT(search.fixes.at(0).text, HasSubstr("P = 32;"));
}

TEST(SharedPads, APadFromTheCommandLineLeavesTheExtent) {
  Analyzer analyzer = sourceAnalyzer();
  analyzer.options.definitions = {{"PAD", "1"}};
  const Analysis analysis = analyzer({"s.cu", R"(#pragma bankscope block(32)
constexpr int PAD = 0;
__global__ void fill(const float4* in) {
  __shared__ float4 tile[4][8 + PAD];
  __pipeline_memcpy_async(&tile[threadIdx.x / 8][threadIdx.x % 8], &in[threadIdx.x / 8 * 64 + threadIdx.x % 8], 16);
})"});
  const Fix fix = findFixes(analysis, analyzer).fixes.at(0);
  EXPECT_THAT(fix.text, HasSubstr("tile[4][8];"));
  EXPECT_EQ(fix.after.sectors, 32 * 16 / 32);
}

}  // namespace
}  // namespace bankscope::test
