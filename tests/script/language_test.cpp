#include <barrier>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/language_programs.h"
#include "script/run_helpers.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

std::vector<int> oddWords() {
  return byLane([](int lane) { return 2 * lane + 1; });
}

/// A program's text for the source reader, which takes statements outside functions as they are.
std::string fragmentOf(const LanguageProgram& program) {
  return "#define BEGIN_THREAD\n#define END_THREAD\n#define PROBE\n" + contentsOf(dataPath("language") / program.path);
}

/// Runs the C++ compiler's build of a program on 32 threads, and returns the element of `s` that each one probed.
std::vector<int> compiledIndices(const LanguageProgram& program) {
  std::vector<int> indices(warpLanes);
  std::barrier barrier(warpLanes);
  const auto runLane = [&](int lane) {
    indices[lane] = runLanguageProgram(program, lane, [&] { barrier.arrive_and_wait(); });
  };
  std::vector<std::thread> threads;
  threads.reserve(warpLanes);
  for (int lane = 0; lane < warpLanes; ++lane) threads.emplace_back(runLane, lane);
  for (std::thread& thread : threads) thread.join();
  return indices;
}

TEST(Language, ProgramsReachTheWordsThatTheyReachWhenCompiled) {
  ASSERT_FALSE(analysedPrograms.empty());
  for (const LanguageProgram& program : analysedPrograms) {
    const std::vector<int> compiled = compiledIndices(program);
    EXPECT_EQ(lastIndices(fragmentOf(program)), compiled) << program.path;
    EXPECT_EQ(compiled, oddWords()) << program.path << " does not probe s[2 * lane + 1], as every program should";
  }
}

TEST(Language, ValidProgramsThatAreNotFollowedSaySo) {
  ASSERT_FALSE(unanalysedPrograms.empty());
  for (const LanguageProgram& program : unanalysedPrograms) {
    EXPECT_THAT(messagesOf("__shared__ int s[4096];\n" + fragmentOf(program)), testing::HasSubstr("not analysed"))
        << program.path;
  }
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long scripts are split over lines.

/// For what a host compiler cannot build. Each fragment ends in an access that CUDA's rules send to `s[2 * lane + 1]`.
void expectOddWords(std::initializer_list<const char*> fragments) {
  for (const char* fragment : fragments) EXPECT_EQ(lastIndices(fragment), oddWords()) << fragment;
}

TEST(Language, SettingsMissingHeadersAndStrayBytesInThePreprocessor) {
  expectOddWords({
      "#pragma bankscope arch(sm_70)\n#if __CUDA_ARCH__ >= 800\n#define K 3\n#elif __CUDA_ARCH__ == 700\n#define K "
      "2\n#endif\ns[K * lane + 1];",
      "#if 0\nit's not code\n#if 1\n#error no\n#endif\n#endif\n#include <cuda.h>\n#include \"missing.h\"\ns[2 * lane + "
      "1];",
      "s[2\xC2\xA0* lane /* \xE9t\xE9 */ + 1]; // \xFF",
  });
}

TEST(Language, Cuda) {
  expectOddWords({
      "s[__mul24(lane, 2) + __popc(8)];",
      "s[__float2int_rd(2.9f) * lane + __float2int_ru(0.1f) * __float2int_rn(1.4f) + __float2int_rz(-0.9f)];",
      "s[(__brev(__brev(lane)) << 1) + __ffs(1) + __clz(-1)];",
      "s[min(2 * lane + 1, 4000) + max(-3, 0) * abs(-1)];",
      "s[__shfl_xor_sync(~0u, 2 * (lane ^ 5), 5) + 1];",
      "s[__shfl_sync(~0u, 2 * (31 - lane), 31 - lane) + __shfl_sync(~0u, lane, 1)];",
      "int v = 2; for (int d = 1; d < 32; d *= 2) { int up = __shfl_up_sync(~0u, v, d); if (lane >= d) v += up; } s[v "
      "- 1];",
      "s[2 * __popc(__ballot_sync(~0u, 1) & ((1u << lane) - 1)) + __any_sync(~0u, lane == 7) - __all_sync(~0u, lane == "
      "7)];",
      "s[2 * lane + __reduce_max_sync(~0u, lane) - 30 + __syncthreads_count(lane > 31)];",
      "namespace cg = cooperative_groups; auto block = cg::this_thread_block(); auto tile = "
      "cg::tiled_partition<8>(block); block.sync();\ns[16 * tile.meta_group_rank() + 2 * tile.thread_rank() + "
      "tile.shfl(tile.thread_rank(), 1)];",
      "unsigned a = __cvta_generic_to_shared(s), v; asm volatile(\"ld.shared.u32 %0, [%1+4];\" : \"=r\"(v) : \"r\"(a + "
      "8 * lane));",
      "unsigned a; asm(\"{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }\" : \"=r\"(a) : \"l\"(s + 2 * "
      "lane + 1));\nasm volatile(\"st.shared.f32 [%0], %1;\" :: \"r\"(a), \"f\"(1.0f) : \"memory\");",
      R"cu(int l; asm("mov.u32 %0, %%laneid;" : "=r"(l)); s[2 * l + 1];)cu",
      R"cu(uint64_t r; asm("and.b64 %0, %1, 0xffffffff;" : "=l"(r) : "l"(~0ull)); s[(r >> 31) + 2 * lane];)cu",
  });
}

TEST(Language, AnEmptyDefinitionStaysEmpty) {
  const Trace trace = run("__shared__ int s[64]; s[SIGN lane];", {.definitions = {{"SIGN", ""}}}).trace;
  EXPECT_EQ(indicesOf(trace, 0), byLane([](int lane) { return lane; }));
}

TEST(Language, ASlipInAMemberIsReportedOnce) {
  EXPECT_THAT(problemsOf("struct S { device float f() { return 1; } };"), testing::ElementsAre("error syntax"));
}

TEST(Language, WarpsMayMeetAPtxBarrierAtDifferentPlaces) {
  EXPECT_THAT(problemsOf("#pragma bankscope block(64)\n__shared__ int s[64]; s[tid] = 0;\n"
                         "if (warp == 0) asm(\"bar.sync 1;\"); else asm(\"bar.sync 1;\");\ns[63 - tid];"),
              testing::Each(testing::EndsWith("unsupported")));
}

TEST(Language, ALaunchCountsOnlyForTheKernelThatItCalls) {
  const std::string body = "{ __shared__ int s[256]; s[threadIdx.x] = 0; }\n";
  const std::string text = fmt::format(
      "__global__ void k(float* p) {0}__global__ void k(double* p) {0}"
      "void go(float* f, double* d) {{ k<<<1, 256>>>(d); k<<<1, 64>>>(f); }}",
      body);
  EXPECT_EQ(run(text).trace.launch.block.x, 64U);
}

TEST(Language, WhatTheHostMayChangeIsUnknown) {
  const std::string kernel =
      "__constant__ int pitch = 1;\n__global__ void k(int n) { __shared__ int s[256]; s[threadIdx.x * pitch * n] = 0; "
      "}\n";
  for (const char* host : {"void go(int* p) { cudaMemcpyToSymbol(pitch, p, 4); k<<<1, 32>>>(1); }",
                           "void ask(int& n); void go() { int n = 1; ask(n); k<<<1, 32>>>(n); }"})
    EXPECT_THAT(problemsOf(kernel + host), testing::ElementsAre(testing::EndsWith("unknown-value"))) << host;
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
