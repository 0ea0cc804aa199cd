// Kernels that a careless fix would break.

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

TEST(Safety, ATemplateWithTwoInstancesGetsNoSwizzleThatFitsOnlyOne) {
  const FixSearch search = fixesFor(registerTile("void launch(float* p) { k<100, 3><<<1, 256>>>(p, p); }"));
  EXPECT_THAT(search.fixes, Each(Field(&Fix::text, Not(HasSubstr("swizzle")))));
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("other instances"));
}

}  // namespace
}  // namespace bankscope::test
