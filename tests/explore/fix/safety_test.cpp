// Kernels that a careless fix would break, and kernels whose fix is easily missed.

#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/scripts.h"
#include "explore/fix/summary.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

void expectEveryFixToKeep(const std::string& text, const std::string& kept) {
  EXPECT_THAT(fixesFor(text).fixes, AllOf(Not(IsEmpty()), Each(Field(&Fix::text, HasSubstr(kept))))) << text;
}

TEST(Safety, AConstantThatAlsoIndexesGlobalMemoryStays) {
  expectEveryFixToKeep(kernel("constexpr int W = 32;",
                              "__shared__ float t[32 * W];\nint j = y * W + x;\nt[j] = in[j];\n__syncthreads();\n"
                              "out[y * 32 + x] = t[x * W + y];"),
                       "W = 32;");
}

TEST(Safety, AConstantThatChoosesAColumnInAnotherLaunchStays) {
  const auto with = [](std::string_view extents, std::string_view store, std::string_view load) {
    return transpose("constexpr int W = 32;", fmt::format("__shared__ float t{};\nconst int last = W - 1;", extents),
                     store, load);
  };
  expectEveryFixToKeep(with("[32][W]", "t[y][x]", "blockIdx.x ? t[x][W - 1] : t[x][y]"), "W = 32;");
  expectEveryFixToKeep(with("[32][W]", "t[y][x]", "blockIdx.x ? t[x][last] : t[x][y]"), "W = 32;");
  expectEveryFixToKeep(with("[32][W]", "t[y][x]", "t[x][(y + blockIdx.x) % W]"), "W = 32;");
  expectEveryFixToKeep(with("[32 * W]", "t[y * W + x]", "blockIdx.x ? t[x * W + last] : t[x * W + y]"), "W = 32;");
  EXPECT_THAT(padded(with("[32 * W]", "t[y * W + x]", "blockIdx.x ? t[x * W + 31] : t[x * W + y]")),
              HasSubstr("W = 33;"));
}

TEST(Safety, AUnionWhoseOtherMemberIsReadInAnotherLaunchStays) {
  const FixSearch search =
      fixesFor(transpose("union Both { float t[32][32]; float flat[1024]; };", "__shared__ Both u;", "u.t[y][x]",
                         "blockIdx.x ? u.flat[9 * x] : u.t[x][y]"));
  EXPECT_THAT(search.fixes, IsEmpty());
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("may reach the same bytes"));
}

TEST(Safety, APadFromATemplatesParameterIsTakenOutForEveryInstance) {
  const FixSearch search = fixesFor(R"(template <int PAD = 0> __global__ void k(const uint4* in, unsigned* out) {
  __shared__ short tile[128][16 + PAD];
  const int t = threadIdx.x;
  *(uint4*)&tile[t / 2][t % 2 * 8] = in[t];
  __syncthreads();
  out[t] = ((uint4*)&tile[t / 32 * 16 + t % 16][t % 32 / 16 * 8])[0].x;
  asm volatile("" ::: "memory");
  *(uint4*)&tile[t / 32 * 16 + t % 16][t % 32 / 16 * 8] = in[t];
}
void launch(uint4* in, unsigned* out) { k<8><<<1, 256>>>(in, out); }
)");
  EXPECT_THAT(search.fixes, Each(Field(&Fix::text, Not(HasSubstr("PAD - ")))));
  EXPECT_THAT(search.fixes, testing::Contains(Field(&Fix::text, HasSubstr("tile[128][16];"))));
}

TEST(Safety, ATensorMapIsNamedOnlyForRowsOfItsWidth) {
  const FixSearch search = fixesFor(
      "#pragma bankscope block(32)\n__shared__ float4 t[32][8];\nt[lane / 4][lane % 4 * 2];\nt[lane / 8][lane % 8];");
  ASSERT_EQ(search.fixes.size(), 2U);
  EXPECT_THAT(search.fixes[1].changes.front().cute, HasSubstr("Swizzle<1,0,3>"));
  EXPECT_THAT(search.fixes[1].changes.front().tensorMap, IsEmpty());
}

TEST(Safety, ALongChainOfPointersIsDeclined) {
  std::string copies = "__shared__ float t[1024];\nfloat* p0 = t;\n";
  for (int copy = 0; copy < 10'000; ++copy) copies += fmt::format("float* p{} = p{};\n", copy + 1, copy);
  const FixSearch search = fixesFor("#pragma bankscope block(32)\n" + copies + "p10000[lane * 32];");
  EXPECT_THAT(search.fixes, IsEmpty());
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("more than 64 times"));
}

/// Each thread reads eight neighbours, which the optimiser merges into two loads of 16 bytes.
std::string registerTile(std::string_view instances) {
  return fmt::format(R"(#pragma bankscope block(256) kernel(k<128, 8>)
template <int W, int D> __global__ void k(const float* in, float* out) {{
  __shared__ float b[D * W];
  const int t = threadIdx.x;
  for (int i = t; i < D * W; i += 256) b[i] = in[i];
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < D; ++d)
    for (int i = 0; i < 8; ++i) sum += b[d * W + t % 16 * 8 + i];
  out[t] = sum;
}}
{})",
                     instances);
}

TEST(Finding, ATemplateWithOneInstanceKeepsItsWideLoads) {
  const FixSearch search = fixesFor(registerTile(""));
  ASSERT_FALSE(search.fixes.empty());
  for (const Fix& fix : search.fixes) {
    EXPECT_EQ(fix.after.requests, search.before.requests);
    EXPECT_EQ(fix.after.compiled, fix.after.floor);
  }
  EXPECT_THAT(search.note, HasSubstr("an instance of the template"));
}

TEST(Safety, ATemplateWithTwoInstancesGetsNoSwizzleThatFitsOnlyOne) {
  const FixSearch search = fixesFor(registerTile("void launch(float* p) { k<100, 3><<<1, 256>>>(p, p); }"));
  EXPECT_THAT(search.fixes, Each(Field(&Fix::text, Not(HasSubstr("swizzle")))));
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("other instances"));
}

TEST(Finding, AMacroMayHaveTheArraysName) {
  EXPECT_THAT(
      swizzled(transpose("#define t(r, c) t[(r) * 32 + (c)]", "__shared__ float t[1024];", "t(y, x)", "t(x, y)")),
      HasSubstr("#define t(r, c) t[swizzle((r) * 32 + (c))]"));
}

TEST(Finding, APadInsideAFlatIndexIsTakenOut) {
  const FixSearch search = fixesFor(R"(#pragma bankscope block(128)
__shared__ __align__(16) short slab[32 * (32 + 8)];
*(uint4*)(slab + tid / 4 * (32 + 8) + tid % 4 * 8) = make_uint4(0, 0, 0, 0);
__syncthreads();
*(uint4*)(slab + (warp / 2 * 16 + lane % 16) * (32 + 8) + warp % 2 * 16 + lane / 16 * 8);
)");
  ASSERT_FALSE(search.fixes.empty());
  EXPECT_THAT(search.fixes[0].text, HasSubstr("slab[32 * 32]"));
  EXPECT_EQ(search.fixes[0].after.compiled, 32);
}

}  // namespace
}  // namespace bankscope::test
