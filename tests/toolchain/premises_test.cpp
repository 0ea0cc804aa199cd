// What the reader of machine code takes for granted, and what it must not.

#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// One warp's store with a stride of n words takes gcd(n, 32) wavefronts.
constexpr const char* premisedKernels = R"(
#define STORE(stride) { __shared__ volatile int s[2048]; s[threadIdx.x * (stride)] = 1; }
__constant__ int kept = 4, replaced = 1;
struct Shape { int pitch[6]; };
__global__ void scaled(float k, int m) STORE(int(k) * m)
__global__ void byKept() STORE(kept)
__global__ void byReplaced() STORE(replaced)
__global__ void optional(const int* bias) STORE(bias != nullptr ? 8 : 2)
__global__ void range(const int* first, const int* last) STORE(last - first)
__global__ void strided() { for (int i = blockIdx.x; i < 6; i += gridDim.x) STORE(1) }
__global__ void shaped(Shape shape) STORE(shape.pitch[5])
__global__ void waiting() {
  __shared__ volatile int ready, s[32];
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    s[threadIdx.x - 32] = 1;
    __threadfence_block();
    __syncwarp();
    if (threadIdx.x == 32) atomicExch((int*)&ready, 1);
  } else {
    while (atomicAdd((int*)&ready, 0) == 0) {}
    s[threadIdx.x] += 1;
  }
}
)";

TEST(Premises, ACubinsCountSaysWhatItRestsOn) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  project.add("k.cu", premisedKernels);
  project.run(toolchain::Tool::Nvcc, {"-cubin", "-arch=sm_90", "k.cu"});
  project.add("k.sass", project.run(toolchain::Tool::Nvdisasm, {"k.cubin"}));
  const auto open = [&](const std::string& kernel, std::vector<Setting> settings = {}) {
    settings.insert(settings.begin(), {{"kernel", kernel}, {"block", "32"}});
    return project.open("k.sass", settings);
  };
  EXPECT_EQ(exactWavefronts(open("scaled", {{"arg", "0, 4"}, {"arg", "1, 2.0"}})), 8);

  EXPECT_EQ(exactWavefronts(open("byKept")), 4);
  EXPECT_THAT(problemsOf(open("byKept")), HasSubstr("initial value of a __constant__"));

  EXPECT_EQ(exactWavefronts(open("optional")), 8);
  EXPECT_THAT(problemsOf(open("optional")), HasSubstr("not null"));
  EXPECT_EQ(exactWavefronts(open("optional", {{"arg", "0, 0"}})), 2);
  EXPECT_FALSE(open("range").compiled.report.complete);

  EXPECT_THAT(problemsOf(open("strided")), HasSubstr("rests on gridDim"));
  EXPECT_EQ(exactWavefronts(open("strided", {{"grid", "2"}})), 3);
  EXPECT_THAT(problemsOf(open("strided", {{"grid", "2"}})), Not(HasSubstr("gridDim")));

  EXPECT_THAT(problemsOf(open("shaped")), HasSubstr("arg(0+20, ...)"));
  EXPECT_THAT(problemsOf(open("waiting", {{"block", "64"}})), HasSubstr("races were not looked for"));
}

TEST(Premises, GiveWayToWhatTheHostCodeDoes) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  const std::string text = std::string(premisedKernels) + R"(
void host(int stride) {
  cudaMemcpyToSymbol(replaced, &stride, sizeof stride);
  optional<<<1, 32>>>(nullptr);
})";
  const auto compile = [&](const std::string& kernel) {
    return project.compile(text, {.settings = {{"kernel", kernel}, {"block", "32"}}});
  };
  EXPECT_FALSE(compile("byReplaced").compiled.report.complete);
  EXPECT_EQ(exactWavefronts(compile("byKept")), 4);
  EXPECT_EQ(exactWavefronts(compile("optional")), 2);
}

}  // namespace
}  // namespace bankscope::test
