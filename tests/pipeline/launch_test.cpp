// Where the launch comes from, and what is said when it is not certain.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/summary.h"
#include "script/script.h"
#include "support/files.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

using test::analysisOf;
using test::findingsOf;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Analysis launchCase(const std::string& name, std::vector<Setting> settings = {}) {
  return analysisOf(test::contentsOf(test::dataPath("launch/" + name + ".cu")), std::move(settings));
}

std::string saidOf(const Analysis& analysis) {
  std::string messages;
  for (const Diagnostic& each : analysis.written.report.diagnostics) messages += each.message + '\n';
  return messages;
}

std::int64_t wavefrontsIn(const Analysis& analysis) { return analysis.written.report.totals.all().wavefronts; }

std::string guessFor(const std::string& body) {
  const Analysis analysis = analysisOf("__global__ void k(float* x) { " + body + " }");
  EXPECT_TRUE(analysis.launch().isBlockGuessed) << body;
  return shapeText(analysis.launch().block);
}

TEST(GuessedBlock, IsNotComplete) {
  const Analysis guessed = launchCase("passes_on_a_guess");
  EXPECT_FALSE(guessed.written.report.complete);
  EXPECT_FALSE(guessed.compiled.report.complete);
  EXPECT_THAT(verdictOf(guessed.written), StartsWith("Not complete"));
  const Analysis given = launchCase("passes_on_a_guess", {{"block", "16, 16"}});
  EXPECT_TRUE(given.written.report.complete);
  // Each of the 8 warps has two rows on the same 16 banks.
  EXPECT_EQ(given.written.report.totals.all().conflicts, 8);
}

TEST(GuessedBlock, ProvesNoBug) {
  for (const char* kernel : {"line", "cube"}) {
    const Analysis analysis = launchCase("errors_on_a_guess", {{"kernel", kernel}});
    EXPECT_EQ(analysis.outcome(), Outcome::Done);
    EXPECT_THAT(findingsOf(analysis), AllOf(testing::Not(IsEmpty()), Each(StartsWith("assumed"))));
  }
  const std::string racy =
      "__global__ void k(float* x) { __shared__ float s[64]; s[threadIdx.x] = x[0]; x[1] = s[63 - threadIdx.x]; }";
  EXPECT_THAT(findingsOf(analysisOf(racy)), ElementsAre("assumed 1", "assumed 1"));
  EXPECT_EQ(analysisOf(racy, {{"block", "64"}}).outcome(), Outcome::AtFault);
}

TEST(GuessedBlock, LeavesFragmentsAndExpressionsComplete) {
  for (const char* text : {"lane * 2", "tx * 32 + ty", "__shared__ float t[32][33]; t[tx][ty] = 0;"})
    EXPECT_TRUE(analysisOf(text).written.report.complete) << text;
  EXPECT_EQ(analysisOf("__shared__ float s[16]; s[lane] = 0;").outcome(), Outcome::AtFault);
}

TEST(GuessedBlock, FollowsTheArrays) {
  EXPECT_EQ(guessFor("__shared__ int s[16]; s[threadIdx.x] = 0;"), "16");
  EXPECT_EQ(guessFor("__shared__ int s[192]; s[threadIdx.x] = 0;"), "192");
  EXPECT_EQ(guessFor("__shared__ int s[256 + 6]; s[threadIdx.x + 3] = 0;"), "256");
  EXPECT_EQ(guessFor("__shared__ int s[1024]; s[threadIdx.x * 8] = 0;"), "128");
  EXPECT_EQ(guessFor("__shared__ int s[4]; if (threadIdx.x < 4) s[threadIdx.x] = 0;"), "32");
  EXPECT_EQ(guessFor("extern __shared__ int s[]; s[threadIdx.x * 2] = 0;"), "32");
  EXPECT_EQ(guessFor("__shared__ int s[16][17]; s[threadIdx.y][threadIdx.x] = 0;"), "16 × 16");
  EXPECT_EQ(guessFor("__shared__ int s[64][4]; s[threadIdx.x][threadIdx.y] = 0;"), "64 × 4");
  EXPECT_EQ(guessFor("__shared__ int s[256]; s[threadIdx.y * 16 + threadIdx.x] = 0;"), "16 × 16");
  EXPECT_EQ(guessFor("__shared__ int s[32][33]; for (int j = 0; j < 32; j += 8) s[threadIdx.y + j][threadIdx.x] = 0;"),
            "32 × 8");
  EXPECT_EQ(guessFor("__shared__ int s[26][26][3]; s[threadIdx.y + 10][threadIdx.x + 10][0] = 0;"), "16 × 16");
  EXPECT_EQ(guessFor("__shared__ int s[2][4][8]; s[threadIdx.z][threadIdx.y][threadIdx.x] = 0;"), "8 × 4 × 2");
}

TEST(LaunchBounds, GiveTheBlock) {
  const Analysis analysis = launchCase("launch_bounds");
  EXPECT_EQ(analysis.launch().block, Dim3{256});
  EXPECT_TRUE(analysis.written.report.complete);
  EXPECT_THAT(findingsOf(analysis), Contains(StartsWith("race")));
  EXPECT_THAT(saidOf(analysis), AllOf(HasSubstr("launch bounds"), HasSubstr("__syncthreads")));
}

TEST(LaunchBounds, MayBeAFormulaOrStandOnAPrototypeAndYieldToTheLaunch) {
  const std::string body = "(float* x) { __shared__ float s[1024]; s[threadIdx.x] = 0; }\n";
  const auto threads = [](const std::string& text) {
    const Analysis analysis = analysisOf(text);
    return analysis.written.report.complete ? analysis.launch().block.x : 0;
  };
  EXPECT_EQ(threads("template <int M = 64, int T = 4> __global__ void __launch_bounds__(M * M / (T * 8), 2) k" + body),
            128);
  EXPECT_EQ(threads("__launch_bounds__(96) __global__ void k(float*);\n__global__ void k" + body), 96);
  EXPECT_EQ(threads("__global__ void __launch_bounds__(512) k" + body + "void f(float* x) { k<<<1, 64>>>(x); }"), 64);
  EXPECT_EQ(threads("__global__ void __launch_bounds__(FROM_A_HEADER) k" + body), 0);
}

TEST(LaunchBounds, GiveNoShape) {
  const Analysis analysis = analysisOf(
      "__global__ void __launch_bounds__(128) k() { __shared__ int s[16][16]; s[threadIdx.y][threadIdx.x] = 0; }");
  EXPECT_EQ(analysis.launch().block, (Dim3{16, 8}));
  EXPECT_FALSE(analysis.written.report.complete);
}

TEST(HostLaunch, OfAnotherInstanceIsNotTaken) {
  EXPECT_EQ(launchCase("other_instance", {{"kernel", "k<true, 256>"}, {"block", "256"}}).outcome(), Outcome::Done);
  EXPECT_EQ(launchCase("other_instance", {{"kernel", "k<false, 0>"}, {"block", "256"}}).launch().dynamicBytes, 128);

  const std::string text =
      "template <class T, int N = 2> __global__ void k(T* x) { __shared__ T s[256]; s[threadIdx.x * N] = 0; }\n"
      "void f(float* a, double* b) { k<<<1, 48>>>(b); k<float, 1><<<1, 64>>>(a); k<<<1, 96>>>(a); }";
  for (const auto& [instance, threads] : {std::pair{"k<double>", 48}, {"k<float, 1>", 64}, {"k<float>", 96}}) {
    const Analysis analysis = analysisOf(text, {{"kernel", instance}});
    EXPECT_TRUE(analysis.written.report.complete) << instance;
    EXPECT_EQ(analysis.launch().block.x, threads) << instance;
  }
  EXPECT_TRUE(analysisOf(text, {{"kernel", "k<int>"}}).launch().isBlockGuessed);
}

TEST(HostLaunch, ADefaultDoesNotStandInForAnUnknownArgument) {
  const std::string value =
      "template <int P = 1> __global__ void k() { __shared__ int s[1024]; s[threadIdx.x * P] = 0; }\n";
  EXPECT_FALSE(analysisOf(value + "void f() { k<Config::pitch><<<1, 32>>>(); }").written.report.complete);
  const std::string launcher = value + "template <int P> void f() { k<P><<<1, 32>>>(); }";
  EXPECT_FALSE(analysisOf(launcher).written.report.complete);
  EXPECT_TRUE(analysisOf(launcher, {{"kernel", "k<4>"}}).written.report.complete);
  EXPECT_FALSE(
      analysisOf("template <class T = float> __global__ void k(T* x) { __shared__ T s[32]; s[threadIdx.x] = x[0]; }\n"
                 "void f(Tensor t) { k<<<1, 32>>>(t.data()); }")
          .written.report.complete);
}

TEST(HostLaunch, AnArgumentThatAnUnseenFunctionMayChangeIsUnknown) {
  const Analysis analysis = launchCase("host_argument");
  EXPECT_FALSE(analysis.written.report.complete);
  EXPECT_THAT(saidOf(analysis), HasSubstr("arg(p, ...)"));
}

TEST(HostLaunch, WhatTheRealHostMayWorkOutDifferentlyIsUnknown) {
  const auto isComplete = [](const std::string& host) {
    return analysisOf("__global__ void k(int p) { __shared__ float s[2048]; s[threadIdx.x * p] = 1; }\n" + host)
        .written.report.complete;
  };
  const std::string byArch = "#if __CUDA_ARCH__ >= 800\n#define T 64\n#else\n#define T 32\n#endif\n";
  EXPECT_FALSE(isComplete(byArch + "void f() { const int threads = T; k<<<1, threads>>>(1); }"));
  EXPECT_FALSE(isComplete(byArch + "void f(int p) { k<<<1, 32>>>(p); }\nint main() { f(T / 32); }"));
  EXPECT_TRUE(isComplete(byArch + "void f() { k<<<1, 32>>>(1); }"));
  EXPECT_TRUE(isComplete("#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700\nvoid f() { k<<<1, 32>>>(1); }\n#endif"));
  EXPECT_FALSE(isComplete("void f(int c) { int p = 1; if (c) goto go; p = 2; go: k<<<1, 32>>>(p); }"));
  EXPECT_TRUE(isComplete("void f(int c) { int p = 1; if (c) goto end; p = 2; k<<<1, 32>>>(p); end: return; }"));
}

TEST(KernelSetting, TakesATypeFromAMissingHeader) {
  for (const char* instance : {"k<32, Border<float>>", "k<32, cv::Border<float, 2>>", "k<32, Border>"}) {
    const Analysis analysis = launchCase("unknown_template_argument", {{"kernel", instance}, {"block", "32"}});
    EXPECT_TRUE(analysis.written.report.complete) << saidOf(analysis);
    EXPECT_EQ(wavefrontsIn(analysis), 32);
  }
  EXPECT_EQ(wavefrontsIn(launchCase("unknown_template_argument", {{"kernel", "k<32, Border<float>>"}})), 32);
  EXPECT_EQ(launchCase("unknown_template_argument", {{"kernel", "k<PITCH, int>"}}).outcome(), Outcome::Broken);
}

TEST(KernelSetting, TellsKernelsOfOneNameApart) {
  const auto kernel = [](std::string_view parameters, int stride) {
    return fmt::format("__global__ void k({}) {{ __shared__ int s[1024]; s[threadIdx.x * {}] = 0; }}\n", parameters,
                       stride);
  };
  const std::string text = "typedef unsigned Count;\n" + kernel("const float* __restrict__ x", 1) +
                           kernel("int* x, const Count n = 4", 2) + "namespace a {" + kernel("", 4) +
                           "}\nnamespace b {" + kernel("", 8) + "}\ntemplate <class T> " + kernel("T* x, T* y", 16);
  const std::vector<std::string> offered = analysisOf(text).outline.kernels;
  ASSERT_THAT(offered, ElementsAre("k(const float*)", "k(int*, Count)", "a::k", "b::k", "k(T*, T*)"));
  const auto wavefronts = [&](const std::string& name) {
    const Analysis analysis = analysisOf(text, {{"kernel", name}, {"block", "32"}});
    return analysis.outcome() == Outcome::Done ? wavefrontsIn(analysis) : -1;
  };
  for (std::size_t at = 0; at < offered.size(); ++at) EXPECT_EQ(wavefronts(offered[at]), 1 << at) << offered[at];
  EXPECT_EQ(wavefronts("void k(int *, unsigned int)"), 2);
  EXPECT_EQ(wavefronts("_ZN1b1kEv"), 8);
  EXPECT_EQ(wavefronts("void k<char>(T1 *, T1 *)"), 16);
  EXPECT_EQ(wavefronts("k(double*)"), -1);
  EXPECT_THAT(saidOf(analysisOf(text, {{"kernel", "k"}})),
              HasSubstr("3 kernels are named 'k', and the first is taken"));

  const std::string launched = text + "void f(int* x) { b::k<<<1, 16>>>(); k<<<1, 8>>>(x, 2u); }";
  EXPECT_EQ(analysisOf(launched, {{"kernel", "b::k"}}).launch().block.x, 16);
  EXPECT_EQ(analysisOf(launched, {{"kernel", "k(int*, Count)"}}).launch().block.x, 8);
  EXPECT_TRUE(analysisOf(launched, {{"kernel", "a::k"}}).launch().isBlockGuessed);
}

TEST(SizeOfLong, IsNotedWhereItMatters) {
  const auto isNoted = [](const std::string& text, std::vector<Setting> settings = {}) {
    return saidOf(analysisOf(text, std::move(settings))).find("long_bytes(4)") != std::string::npos;
  };
  const std::string array = "__shared__ long s[32]; s[lane] = 0;";
  const std::string index = "__shared__ int s[32]; long i = lane; s[i] = 0;";
  EXPECT_TRUE(isNoted(array));
  EXPECT_TRUE(isNoted("lane", {{"element", "unsigned long"}}));
  EXPECT_TRUE(isNoted("typedef long Key;\n__global__ void k() { __shared__ Key s[32]; s[threadIdx.x] = 0; }"));
  EXPECT_FALSE(isNoted(array, {{"long_bytes", "8"}}));
  EXPECT_FALSE(isNoted(index));
  EXPECT_TRUE(isNoted(index, {{"arch", "sm_13"}}));
  EXPECT_FALSE(isNoted("__shared__ long long s[32]; s[lane] = 0;", {{"arch", "sm_35"}}));
  EXPECT_FALSE(isNoted("__global__ void k() { __shared__ int s[32]; s[threadIdx.x] = 0; }\nint main() { long t = 0; }",
                       {{"arch", "sm_20"}}));
  EXPECT_TRUE(analysisOf(array).written.report.complete);
  EXPECT_EQ(wavefrontsIn(analysisOf(array)), 2);
  EXPECT_EQ(wavefrontsIn(analysisOf(array, {{"long_bytes", "4"}})), 1);
}

TEST(LastBlock, IsCheckedForBugs) {
  const Analysis analysis = launchCase("last_block");
  EXPECT_THAT(findingsOf(analysis), ElementsAre("divergent-barrier 8"));
  EXPECT_THAT(saidOf(analysis), AllOf(HasSubstr("last block"), HasSubstr("block_index(3)")));
  // The count stays that of block 0: four warps, with three requests each.
  EXPECT_EQ(wavefrontsIn(analysis), 12);
  EXPECT_THAT(findingsOf(launchCase("last_block", {{"arg", "n, 512"}})), IsEmpty());
  EXPECT_THAT(findingsOf(launchCase("last_block", {{"block_index", "3"}})), Contains("divergent-barrier 8").Times(1));
}

TEST(LastBlock, IsNotTakenFromAGridThatWasMadeForOtherArguments) {
  const std::string text =
      "__global__ void k(int n) { __shared__ int s[64]; s[min(63, n - 1 - (int)blockIdx.x * 64)] = 0; }\n"
      "void f() { k<<<4, 1>>>(256); }";
  EXPECT_EQ(analysisOf(text, {{"arg", "n, 64"}}).outcome(), Outcome::Done);
  EXPECT_EQ(analysisOf(text, {{"arg", "n, 64"}, {"grid", "4"}}).outcome(), Outcome::AtFault);
}

TEST(LastBlock, IsRunOnlyIfItMayDiffer) {
  const auto isRun = [](const std::string& body) {
    return runScript({"test.cu",
                      "#pragma bankscope block(64) grid(4) arg(n, 200)\n"
                      "__device__ void put(float* p, int i) { p[i % 64] = 0; }\n"
                      "__global__ void k(float* x, int n) { __shared__ float s[64]; const int t = threadIdx.x;\n"
                      "int i = blockIdx.x * 64 + t; " +
                          body + " }"})
        .lastBlock.has_value();
  };
  for (const char* same :
       {"s[t] = x[i]; __syncthreads(); x[i] = s[0];", "s[t] = i < n ? x[i] : 0;",
        "float v = s[t]; if (i < n) x[i] = v;", "float* p = x + blockIdx.x; x += i; s[t] = p[t] + *x;"})
    EXPECT_FALSE(isRun(same)) << same;
  for (const char* other :
       {"if (i >= n) return; s[t] = 0;", "s[i % 64] = 0;", "put(s, i);", "s[t] = 0; if (i < n) __syncthreads();",
        "int j = 0; if (i > n) j = 1; s[t + j] = 0;", "float* p = s; if (i < n) p[t] = 0;", "x = s; x[i % 65] = 0;",
        "for (int j = 0, m = 0; j < 2; ++j) { s[t + m] = 0; m = blockIdx.x; }", "s[t] = i; x[0] = s[(int)s[t] % 64];",
        "int j = 0; int* p = &j; *p = blockIdx.x; s[t + j] = 0;", "s[t] = 0; x[n / (3 - blockIdx.x)] = 0;",
        "auto f = [&] { return i % 64; }; s[f()] = 0;"})
    EXPECT_TRUE(isRun(other)) << other;
}

TEST(AtALimit, CountsAndBugsAreKeptAndTheBoundIsNamed) {
  const Analysis analysis = launchCase("limit_drops_all");
  EXPECT_EQ(analysis.outcome(), Outcome::Broken);
  EXPECT_FALSE(analysis.written.report.complete);
  EXPECT_THAT(findingsOf(analysis), AllOf(Contains("limit 7"), Contains(StartsWith("race"))));
  EXPECT_THAT(saidOf(analysis), HasSubstr("lower 'ticks' from 2,000,000, with arg(ticks, ...)"));
  EXPECT_GT(wavefrontsIn(analysis), 1000);
  EXPECT_THAT(verdictOf(analysis.written), StartsWith("Stopped at a limit. 1 error. Not complete"));
}

TEST(AtALimit, TheBoundIsTracedThroughHelpersToItsMacro) {
  const Analysis analysis = analysisOf(
      "#define SIZE (1 << 30)\n#define TILE 4\n"
      "__device__ void walk(char* s, int count) { for (int i = 0; i < count; ++i) s[(lane ? i : warp) & 32767] = 0; }\n"
      "__global__ void k() { __shared__ char s[32768]; const int tiles = SIZE / TILE; walk(s, tiles); }",
      {{"block", "1024"}});
  EXPECT_THAT(saidOf(analysis), HasSubstr("lower 'SIZE' from 1,073,741,824"));
}

TEST(AtALimit, AnOrdinaryGemmFinishes) {
  const Analysis analysis = launchCase("long_loop", {{"arg", "K, 16384"}});
  EXPECT_TRUE(analysis.written.report.complete) << saidOf(analysis);
  // Each of the 8 warps has 8 stores and 8 x 16 loads for each of the 2,048 tiles.
  EXPECT_EQ(analysis.written.report.totals.all().requests, 8 * (8 + 8 * 16) * 2048);
}

}  // namespace
}  // namespace bankscope
