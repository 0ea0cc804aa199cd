#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/run_helpers.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long scripts are split over lines.

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A kernel under these directives, which are to define its stride `P`.
Trace traceUnder(const std::string& directives, const ScriptOptions& options = {}) {
  return run("// bankscope: block(32)\n" + directives +
                 "\n__global__ void k(int* out) { __shared__ int s[2048]; s[threadIdx.x * P] = 0; }",
             options)
      .trace;
}

int strideUnder(const std::string& directives, const ScriptOptions& options = {}) {
  const Trace trace = traceUnder(directives, options);
  EXPECT_EQ(messagesOf(trace), "") << directives;
  EXPECT_TRUE(trace.complete) << directives;
  return trace.requests.empty() ? -1 : indicesOf(trace, 0)[1];
}

std::string choosing(const std::string& condition) {
  return "#if " + condition + "\n#define P 33\n#else\n#define P 32\n#endif";
}

bool holds(const std::string& condition, const std::string& arch = "sm_90") {
  return strideUnder(choosing(condition),
                     {.settings = {{"arch", arch}}, .includeFolders = {dataPath("reading/inc")}}) == 33;
}

TEST(Conditions, TakeWordsForOperators) {
  EXPECT_TRUE(holds("not defined(A) and (0 or 1) and 1 not_eq 2 and (6 bitand 3) == 2 and (compl 0 xor -1) == 0"));
  EXPECT_FALSE(holds("1 and not 1"));
  EXPECT_EQ(strideUnder("#define OP(x) by_##x\nconstexpr int by_or = 5;\n#define P (OP(or) bitor 2)"), 7);
}

// The expected values are those of `nvcc -E -Xcompiler -dM`.
TEST(Conditions, KnowTheMacrosOfNvcc) {
  EXPECT_TRUE(holds("__CUDACC_VER_MAJOR__ == 13 && CUDART_VERSION == 13000 && __GNUC__ >= 5 && __cpp_if_constexpr"));
  EXPECT_TRUE(holds("defined(__linux__) && __SIZEOF_POINTER__ == 8 && !defined(_WIN32) && !defined(__clang__)"));
  EXPECT_TRUE(holds("defined(__align__) && defined(__host__) && !defined(__restrict__)"));
  EXPECT_TRUE(holds("__CUDA_ARCH_LIST__ == 800", "A100"));
  EXPECT_FALSE(holds("defined(__CUDA_ARCH_FEAT_SM90_ALL) || defined(__CUDA_ARCH_SPECIFIC__)"));
  EXPECT_TRUE(holds("__CUDA_ARCH_HAS_FEATURE__(SM90_ALL) && __CUDA_ARCH_SPECIFIC__ == 900", "sm_90a"));
  EXPECT_TRUE(holds("__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000 && !defined(__CUDA_ARCH_SPECIFIC__)", "sm_100f"));
  EXPECT_TRUE(holds("__CUDA_HAS_ARCH_FAMILY_SPECIFIC(100) && !__CUDA_HAS_ARCH_SPECIFIC(100)", "sm_103a"));
}

TEST(Conditions, AskWhetherAHeaderExists) {
  EXPECT_TRUE(holds("defined(__has_include) && __has_include(<pitch.cuh>) && __has_include(\"pitch.cuh\")"));
  EXPECT_TRUE(holds("__has_include(<cuda_fp16.h>) && __has_include(<cuda/std/complex>) && __has_include(<cstdint>)"));
  EXPECT_FALSE(holds("__has_include(\"absent.h\") || __has_include(<hip/hip_runtime.h>)"));
  EXPECT_EQ(strideUnder("#define HEADER <vector>\n" + choosing("__has_include(HEADER)")), 33);
}

TEST(Conditions, LeaveOpenWhatOnlyTheCompilerKnows) {
  EXPECT_TRUE(holds("__has_attribute(aligned) && __has_builtin(__builtin_expect)"));
  const Trace trace = traceUnder(choosing("__has_builtin(__builtin_bit_cast)"));
  EXPECT_FALSE(trace.complete);
  EXPECT_THAT(messagesOf(trace), HasSubstr("only the compiler can answer"));
}

TEST(Macros, ExpandAsTheStandardSays) {
  EXPECT_EQ(strideUnder("constexpr int P = __LINE__;"), 2);
  EXPECT_EQ(strideUnder("constexpr int A = __COUNTER__, B = __COUNTER__, P = 10 * B + __COUNTER__;"), 12);
  EXPECT_EQ(strideUnder("#define SUM(a, ...) (a __VA_OPT__(+ (__VA_ARGS__)))\n#define P (SUM(1) * SUM(2, 3))"), 5);
  EXPECT_EQ(strideUnder("#define B\n#ifdef A\n#define P 1\n#elifdef B\n#define P 2\n#endif"), 2);
}

TEST(Headers, AreFoundInBracketsAndThroughMacros) {
  const ScriptOptions options{.includeFolders = {dataPath("reading/inc")}};
  for (const char* lines : {"#include <pitch.cuh>", "#define NAME \"pitch.cuh\"\n#include NAME",
                            "#define IN(x) <x.cuh>\n#include IN(pitch)"})
    EXPECT_EQ(strideUnder(std::string(lines) + "\n#define P pitch()", options), 32) << lines;
}

TEST(Headers, OfALibraryThatIsTooLargeAreTakenAsMissing) {
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / "large_library";
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "large.h") << std::string(3 << 20, ' ');
  const Trace trace = traceUnder("#include <large.h>\n#define P 3", {.includeFolders = {folder}});
  std::filesystem::remove_all(folder);
  EXPECT_THAT(problemsOf(trace), ElementsAre("note assumed"));
  EXPECT_EQ(indicesOf(trace, 0)[1], 3);
}

TEST(MissingHeaders, LeaveOpenAConditionThatAnAccessDependsOn) {
  const std::string fallback = "#ifndef MODE\n#define MODE 1\n#endif\n";
  for (const std::string& directives :
       {choosing("PAD"), choosing("defined(PAD) && defined(WIDE)"), choosing("VERSION >= 12 && VERSION < 14"),
        choosing("AT_LEAST(1, 2)"), fallback + choosing("MODE == 2"),
        std::string("#ifndef P\n#define P 1\n#define Q 2\n#endif"),
        std::string("#ifndef A\n#define A\n#define P 1\n#else\n#define P 2\n#endif"),
        std::string("#define P 1\n#ifdef A\n#ifdef B\n#undef P\n#define P 2\n#endif\n#endif"),
        std::string("#if A == 1\n#define P 1\n#elif A == 2\n#define P 2\n#else\n#define P 1\n#endif")}) {
    for (const std::string header : {"\"absent.h\"", "<project/absent.h>", "CONFIG_HEADER"}) {
      const Trace trace = traceUnder(fmt::format("#include {}\n{}", header, directives));
      EXPECT_FALSE(trace.complete) << header << directives;
      EXPECT_THAT(messagesOf(trace), HasSubstr("was not read and may define it")) << header << directives;
      EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done);
      EXPECT_EQ(trace.requests.size(), 1U);
    }
  }
}

TEST(MissingHeaders, AreNamedWhereSomethingIsNotAnalysed) {
  const std::string kernel =
      "// bankscope: block(32)\n__global__ void k() { __shared__ Tile t; t.at(threadIdx.x) = 0; }";
  EXPECT_THAT(messagesOf(run("#include \"cuda.h\"\n#include \"tile.h\"\n" + kernel).trace),
              HasSubstr("\"tile.h\" was not found"));
}

TEST(MissingHeaders, ChangeNothingWhereNoAccessDependsOnThem) {
  for (const char* directives :
       {"#ifndef TILE_H\n#include <cstdio>\n#define TILE_H\n#define P 32\n#endif",
        "#if !defined(TILE_H)\n#define TILE_H 1\n#define P 32\n#endif",
        "#define P 32\n#ifdef DEBUG\nvoid dump(int n) { printf(\"%d\", n); }\n#endif",
        "#define P 32\n#ifndef REPEATS\n#define REPEATS 10\n#endif\nint repeats = REPEATS;",
        "#define P 32\n#ifdef SLOW\n__global__ void first() { __shared__ int t[4]; t[0] = 0; }\n#endif",
        "#ifdef LEGACY\n#error gone\n#else\n#define P 32\n#endif",
        "#ifdef _MSC_VER\n#define P 1\n#else\n#define P 32\n#endif",
        "#undef PAD\n#if PAD\n#define P 33\n#else\n#define P 32\n#endif"})
    EXPECT_EQ(strideUnder(std::string("#include \"absent.h\"\n") + directives), 32) << directives;
  EXPECT_TRUE(
      run("#include \"absent.h\"\n#ifndef NO_GPU\n__global__ void k() { __shared__ int s[32]; s[threadIdx.x] = 0;\n"
          "#ifdef VERBOSE\nprintf(\"%d\", threadIdx.x);\n#endif\n}\n#endif",
          {.settings = {{"block", "32"}}})
          .trace.complete);
}

TEST(MissingHeaders, MatterOnlyAfterTheyAreIncludedAndIfTheyAreNotKnown) {
  EXPECT_EQ(strideUnder(choosing("PAD") + "\n#include \"absent.h\""), 32);
  EXPECT_EQ(
      strideUnder("#include <stdio.h>\n#include \"cuda_runtime.h\"\n#include <torch/extension.h>\n" + choosing("PAD")),
      32);
  EXPECT_EQ(strideUnder("#include \"absent.h\"\n" + choosing("PAD"), {.definitions = {{"PAD", "0"}}}), 32);
  EXPECT_FALSE(traceUnder("#include <torch/extension.h>\n" + choosing("TORCH_VERSION_MAJOR > 1")).complete);
}

TEST(MissingHeaders, HideNoConditionAmongHundreds) {
  std::string directives = "#include \"absent.h\"\n";
  for (int at = 0; at < 300; ++at) directives += fmt::format("#ifdef LOG{0}\nint level{0};\n#endif\n", at);
  EXPECT_TRUE(traceUnder(directives + "#define P 32").complete);
  EXPECT_FALSE(traceUnder(directives + choosing("PAD")).complete);
}

TEST(Pragmas, AreCarriedOutOrReported) {
  EXPECT_EQ(strideUnder("#define P 3\n#pragma push_macro(\"P\")\n#undef P\n#define P 4\n#pragma pop_macro(\"P\")"), 3);
  EXPECT_EQ(strideUnder("_Pragma(\"pack(push, 1)\") struct S { char c; int i; }; _Pragma(\"pack(pop)\")\n"
                        "struct T { char c; int i; };\n#define P (sizeof(S) + sizeof(T))"),
            13);
  EXPECT_EQ(strideUnder(
                "#pragma nv_diag_suppress 177\n#pragma GCC diagnostic push\n#pragma GCC optimize(\"O3\")\n#define P 1"),
            1);
  for (const char* pragma : {"#pragma ms_struct on", "#pragma GCC optimize(\"short-enums\")", "#pragma pack(BYTES)",
                             R"x(_Pragma("push_macro(\"P\")"))x"}) {
    const Trace trace = traceUnder(std::string("#define P 1\n") + pragma);
    EXPECT_THAT(problemsOf(trace), ElementsAre("warning unsupported")) << pragma;
    EXPECT_FALSE(trace.complete) << pragma;
  }
  EXPECT_THAT(messagesOf(traceUnder("#define P 1\n#pragma unrol")), HasSubstr("#pragma unrol is not known"));
}

TEST(Languages, AreNamedWithWhatToDo) {
  const std::vector<std::array<std::string, 3>> texts{
      {"kernel void f(global float* a) { local float t[32]; t[get_local_id(0)] = 0; }", "OpenCL",
       "__shared__ for __local"},
      {"#version 450\nlayout(local_size_x = 32) in;\nshared float t[32];\nvoid main() {}", "GLSL",
       "__shared__ for shared"},
      {"# if it's slow, pad\nimport triton\n\n@triton.jit\ndef f(x):\n    pass\n", "Python", ".ptx"},
      {"//\n.version 8.0\n.target sm_90\n.visible .entry k() { ret; }", "PTX", "as a .ptx file"},
      {"ld.shared.f32 %f1, [%r2];", "PTX", "as a .ptx file"},
      {"groupshared float t[32];\n[numthreads(32, 1, 1)] void main() {}", "HLSL", "groupshared"}};
  for (const auto& [text, language, advice] : texts) {
    const Trace trace = run(text).trace;
    EXPECT_THAT(problemsOf(trace), ElementsAre("error syntax")) << text;
    EXPECT_THAT(messagesOf(trace), testing::AllOf(HasSubstr("this is " + language), HasSubstr(advice)));
  }
}

TEST(Languages, AreNotSeenInCudaThatBorrowsTheirWords) {
  EXPECT_THAT(problemsOf("#define __local __shared__\n#define get_local_id(n) threadIdx.x\n"
                         "__local int s[32]; s[get_local_id(0)];"),
              IsEmpty());
  EXPECT_THAT(problemsOf("// like get_local_id(0) * 2\nlane * 2"), IsEmpty());
}

TEST(Languages, HipIsReadAsCudaWithANote) {
  const Trace trace = run(R"(
    #include <hip/hip_runtime.h>
    template <class T, int N> __global__ void k(T* out) { HIP_DYNAMIC_SHARED(T, s) s[hipThreadIdx_x * N] = 0; }
    void go(float* out) { hipLaunchKernelGGL(HIP_KERNEL_NAME(k<float, 2>), dim3(1), dim3(64), 512, 0, out); })")
                          .trace;
  EXPECT_THAT(problemsOf(trace), ElementsAre("note assumed"));
  EXPECT_THAT(messagesOf(trace), HasSubstr("NVIDIA's"));
  EXPECT_TRUE(trace.complete);
  EXPECT_EQ(trace.launch.block.x, 64U);
  EXPECT_EQ(indicesOf(trace, 0)[3], 6);
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
