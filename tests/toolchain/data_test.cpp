// Data in global memory and wide copies, as machine code sees them.

#include <nlohmann/json.hpp>

#include "pipeline/analyze.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

TEST(DataInMachineCode, ProfiledKernelsMatchAtEveryInstruction) {
  SKIP_WITHOUT_COMPILER();
  for (const std::string name : {"histogram", "sparse_rows", "cub_sort"}) {
    const Analysis analysis = Project().compile(contentsOf(dataPath("global/" + name + ".cu")));
    EXPECT_EQ(problemsOf(analysis), "");
    std::string counted;
    const auto& [trace, report] = analysis.compiled;
    for (SiteId id = 0; id < trace.sites.size(); ++id)
      counted += fmt::format("{:04x} {}\n", trace.sites[id].pc.value(), report.sites[id].counts.wavefronts);
    // Another compiler makes other instructions.
    if (trace.compiler == "nvcc 13.0") {
      EXPECT_EQ(counted, contentsOf(dataPath("global/" + name + ".profile")));
    }
    EXPECT_TRUE(std::ranges::any_of(trace.sites, &Site::isDataDependent));
  }
}

/// One build serves for all settings.
constexpr auto everyKindOfBuffer = R"(#pragma bankscope block(32)
__constant__ short table[32];
__device__ int stride;
struct Rows { int n; const int* starts; };
__global__ void k(const unsigned char* keys, Rows p, int* scratch, const int* optional, const float* x, float* y) {
  __shared__ int s[1024];
  const int t = threadIdx.x;
  scratch[t] = keys[t] + table[t] + p.starts[t] * stride + (optional ? optional[t] : 0);
  if (x[t] > 0) y[t] = sinf(x[t]);
  __syncthreads();
  s[scratch[31 - t]] = t;
  __syncthreads();
  y[t] = s[0];
})";

TEST(DataInMachineCode, ReachesEveryKindOfBuffer) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  std::vector<Setting> settings{{"data", "keys, i"},
                                {"data", "table, 3 * i"},
                                {"data", "p.starts, 2 * i"},
                                {"data", "stride, 2"},
                                {"arg", "optional, nullptr"}};
  // The strides add up to 8, and then to 16.
  EXPECT_EQ(exactWavefronts(project.compile(everyKindOfBuffer, {.settings = settings})), 8);
  settings.back() = {"data", "optional, 8 * i"};
  EXPECT_EQ(exactWavefronts(project.compile(everyKindOfBuffer, {.settings = settings})), 16);

  settings.front() = {"data", "keys, random(0, 255)"};
  const Analysis random = project.compile(everyKindOfBuffer, {.settings = settings});
  ASSERT_TRUE(random.hasWritten());
  EXPECT_EQ(random.compiled.trace.patternOf(0), random.written.trace.patternOf(0));

  settings.erase(settings.begin());
  const Analysis lacking = project.compile(everyKindOfBuffer, {.settings = settings});
  EXPECT_THAT(problemsOf(lacking), HasSubstr("give it with data(keys, ...)"));
  EXPECT_EQ(lacking.outline.missing.at(0).name, "keys");
  settings.push_back({"data", "keys, 5 / (i - 3)"});
  EXPECT_THAT(problemsOf(project.compile(everyKindOfBuffer, {.settings = settings})),
              HasSubstr("divides by zero where i is 3"));
}

TEST(DataInMachineCode, ACubinTakesItByPlace) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  project.add("k.cu", R"(extern "C" __global__ void k(const unsigned short* keys, int* out) {
    __shared__ int s[1024]; s[keys[threadIdx.x]] = 1; __syncthreads(); out[threadIdx.x] = s[0]; })");
  project.run(toolchain::Tool::Nvcc, {"-cubin", "-arch=sm_80", "k.cu"});
  EXPECT_EQ(exactWavefronts(project.open("k.cubin", {{"block", "32"}, {"data", "0, uint16_t, i * 4"}})), 4);
  EXPECT_THAT(problemsOf(project.open("k.cubin", {{"block", "32"}, {"data", "0, i * 4"}})),
              HasSubstr("name one, as in data(0, int, ...)"));
  EXPECT_THAT(problemsOf(project.open("k.cubin", {{"block", "32"}, {"data", "keys, i"}})),
              HasSubstr("goes by its place"));
}

TEST(DataInMachineCode, AFragmentsArrayGetsTheSameRandomValues) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis =
      Project().compile("#pragma bankscope data(keys, random(0, 999))\n__shared__ int s[1000];\ns[keys[lane]] = 1;");
  ASSERT_TRUE(analysis.compiled.report.complete) << problemsOf(analysis);
  EXPECT_EQ(analysis.compiled.trace.patternOf(0), analysis.written.trace.patternOf(0));
}

TEST(DataInMachineCode, AnAtomicsResultIsKnownOnlyIfNoOrderDecidesIt) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  const auto withKeys = [&](const std::string& formula) {
    return project.compile(R"(#pragma bankscope block(64)
      __global__ void k(const int* keys, int* out) {
        __shared__ int next[64], s[1024];
        next[threadIdx.x] = 2 * threadIdx.x;
        __syncthreads();
        s[atomicAdd(&next[keys[threadIdx.x]], 1)] = 1;
        __syncthreads();
        out[threadIdx.x] = s[0];
      })",
                           {.settings = {{"data", "keys, " + formula}}});
  };
  // Each of two warps stores once without a conflict, and once with a stride of 2.
  EXPECT_EQ(exactWavefronts(withKeys("63 - i")), 2 + 4);
  EXPECT_THAT(problemsOf(withKeys("i % 32")), HasSubstr("the order in which threads reach memory"));
}

TEST(DataInMachineCode, EachByteOfAWordHasItsOwnWriter) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis = Project().compile(R"(#pragma bankscope block(64) data(in, i)
__global__ void k(const int* in, int* out) {
  __shared__ volatile unsigned char flags[64];
  __shared__ volatile int s[2048];
  const int t = threadIdx.x, mine = t % 32 * 2 + t / 32;
  flags[mine] = in[t % 32];
  out[t] = s[32 * flags[mine]];
})");
  // Each warp loads its flags in one wavefront, and then reads 32 words of one bank.
  EXPECT_EQ(exactWavefronts(analysis, OpGroup::Load), 2 * (1 + 32));
}

TEST(DataInMachineCode, TheEstimateRegroupsUnevenLoopsAsTheCompilerDoes) {
  SKIP_WITHOUT_COMPILER();
  for (const char* loop : {"int j = 0; j < lengths[t]; ++j", "int j = t; j < t + lengths[t]; ++j"}) {
    const Analysis analysis = Project().compile(fmt::format(
        R"(#pragma bankscope block(64) data(lengths, i % 32 == 0 ? 3 : random(4, 6)) data(columns, random(0, 511))
__global__ void k(const int* lengths, const int* columns, float* out) {{
  __shared__ volatile float s[512];
  const int t = threadIdx.x;
  float sum = 0;
  for ({}) sum += s[columns[t * 9 + j]];
  out[t] = sum;
}})",
        loop));
    const Analysis estimated = analyze(analysis.script, {});
    const auto loadsOf = [](const Reading& reading) { return reading.report.totals[OpGroup::Load].wavefronts; };
    if (analysis.compiled.trace.compiler == "nvcc 13.0") {
      EXPECT_EQ(loadsOf(estimated.compiled), loadsOf(analysis.compiled)) << loop;
    }
    EXPECT_NE(loadsOf(estimated.compiled), loadsOf(estimated.written)) << loop;
  }
}

TEST(CopiesInMachineCode, BringTheirDataAndTheirZeros) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis = Project().compile(R"(#pragma bankscope block(32) data(in, 32 * i + 32)
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* out) {
  __shared__ __align__(16) int s[2048];
  const int t = threadIdx.x;
  if (t < 8) __pipeline_memcpy_async(s + 4 * t, in + 4 * t, 16, 8);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[t] = s[s[t]];
})");
  // Half of the lanes get their own word of bank 0, and the others all get word 0.
  EXPECT_EQ(exactWavefronts(analysis, OpGroup::Load), 1 + 17);
}

TEST(CopiesInMachineCode, LanesThatWriteZerosFetchNothingAndMakeAnEstimate) {
  SKIP_WITHOUT_COMPILER();
  for (const int readers : {0, 8}) {
    const Analysis analysis = Project().compile(R"(#pragma bankscope block(32)
__global__ void k(const float4* in, int readers) {
  __shared__ float4 s[32];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"((unsigned)__cvta_generic_to_shared(s + threadIdx.x)),
               "l"(in + threadIdx.x), "r"(threadIdx.x < readers ? 16 : 0));
})",
                                                {.settings = {{"arg", fmt::format("readers, {}", readers)}}});
    for (const Reading* reading : {&analysis.written, &analysis.compiled}) {
      EXPECT_EQ(reading->report.totals[OpGroup::Store].sectors, readers / 2);
      EXPECT_EQ(reading->report.totals[OpGroup::Store].wavefronts, 4);
      EXPECT_TRUE(reading->trace.sites.at(0).estimate);
    }
  }
}

TEST(CopiesInMachineCode, APaddedAndASwizzledGemmMatchTheProfiler) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  const auto profiles = nlohmann::json::parse(contentsOf(dataPath("copies/gemm.json")));
  for (const auto& [layout, profile] : profiles.items()) {
    const Analysis analysis = project.compile(contentsOf(dataPath("copies/gemm.cu")),
                                              {.definitions = {{"SWIZZLE", layout == "swizzled" ? "1" : "0"}}});
    EXPECT_EQ(problemsOf(analysis), "");
    for (const Reading* reading : {&analysis.written, &analysis.compiled}) {
      EXPECT_EQ(reading->report.totals[OpGroup::Load].wavefronts, profile["load"]) << layout;
      EXPECT_EQ(reading->report.totals[OpGroup::Store].wavefronts, profile["copy"]) << layout;
      EXPECT_EQ(reading->report.totals[OpGroup::Store].sectors, profile["sectors"]) << layout;
    }
  }
}

}  // namespace
}  // namespace bankscope::test
