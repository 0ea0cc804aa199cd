#include <gmock/gmock.h>

#include "script/run_helpers.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(IndexExpression, RunsForEveryWarp) {
  const Trace trace =
      run("#pragma bankscope block(80) element(double)\nconstexpr int S = 3;\nif (lane < 20) tid * S; // three").trace;
  ASSERT_EQ(trace.requests.size(), 3U);
  EXPECT_EQ(indicesOf(trace, 1), byLane([](int lane) { return lane < 20 ? (32 + lane) * 3 : -1; }));
  EXPECT_EQ(trace.patternOf(2).active, 0xFFFFU);
  EXPECT_EQ(trace.patternOf(0).bytes, 8);
  EXPECT_TRUE(trace.arrays[0].implicit);
}

TEST(IndexExpression, OutlinesItsParts) {
  const std::string text = "if ((lane) < 4) buf[(lane * 2)] = 0;\n";
  const ScriptRun result = run(text);
  const ExpressionOutline& outline = result.outline.expression.value();
  EXPECT_EQ(textIn(text, outline.whole), "if ((lane) < 4) buf[(lane * 2)] = 0");
  EXPECT_EQ(textIn(text, outline.index), "(lane * 2)");
  EXPECT_EQ(textIn(text, outline.condition.value()), "(lane) < 4");
  EXPECT_EQ(outline.op, Op::Store);
  EXPECT_EQ(result.trace.arrays[0].name, "buf");
  EXPECT_EQ(textIn("lane +", run("lane +").outline.expression.value().whole), "lane +");
}

TEST(IndexExpression, TablesSwitchLanesOff) {
  const Trace trace = run("{5, _,\n 7, _,}[lane % 4]").trace;
  EXPECT_EQ(indicesOf(trace, 0), byLane([](int lane) { return lane % 2 == 1 ? -1 : 5 + lane % 4; }));
  EXPECT_THAT(problemsOf("{1, 2}[lane]"), ElementsAre("error out-of-bounds"));
}

TEST(IndexExpression, BlankScriptsCanBeDrawnOn) {
  for (const char* text : {"", "#pragma bankscope block(64)\n", "{_}[0]", "if (0) 0"}) {
    const ScriptRun result = run(text);
    EXPECT_TRUE(result.outline.expression) << text;
    EXPECT_THAT(problemsOf(result.trace), ElementsAre("warning no-shared-access")) << text;
    EXPECT_FALSE(result.trace.complete);
  }
}

TEST(IndexExpression, BadIndicesNameTheLane) {
  EXPECT_THAT(messagesOf("3 - lane"), HasSubstr("lane 4 (and 27 more) is -1"));
  EXPECT_THAT(messagesOf("threadIdx.x - 1"), HasSubstr("unsigned"));
  EXPECT_THAT(problemsOf("lane / 0"), ElementsAre("error division-by-zero"));
  EXPECT_THAT(problemsOf("lane * 0.5"), ElementsAre("error syntax"));
  EXPECT_THAT(problemsOf("lane * 100000"), ElementsAre("error capacity"));
}

TEST(Fragment, ABareArrayIsOfferedForDeclaring) {
  const ScriptRun result = run("tile[tx][ty]");
  EXPECT_EQ(result.outline.form, Form::Fragment);
  EXPECT_EQ(result.trace.launch.block, (Dim3{32, 8, 1}));
  EXPECT_EQ(result.outline.missing.back().suggestion, "__shared__ float tile[32][32];");
  EXPECT_FALSE(result.trace.complete);
}

TEST(Settings, FlagsWinAndHaveNoPlace) {
  EXPECT_EQ(run("#pragma bankscope block(2000)\nlane", {.settings = {{"block", "16,4"}}}).trace.launch.block,
            (Dim3{16, 4, 1}));
  const Trace trace = run("lane", {.settings = {{"dynamic_smem", "-1"}}}).trace;
  EXPECT_THAT(messagesOf(trace), HasSubstr("--dynamic-smem"));
  EXPECT_FALSE(trace.diagnostics.at(0).location.file);
}

TEST(Settings, WrongOnesAreErrors) {
  for (const std::string setting :
       {"block(2000)", "block(0)", "block()", "block(32", "block(N)", "blocks(2)", "arch(sm_99)", "op(fetch)",
        "element(floaty)", "bank_bytes(5)", "kernel(none)", "slider(K, 0, 8)", "grid(2) block_index(2)",
        "arch(sm_70) op(ldmatrix.x4)", "op(atomic) element(char)", "arch(sm_13) block(1024)"}) {
    EXPECT_THAT(problemsOf("#pragma bankscope " + setting + "\nlane"), ElementsAre("error setting")) << setting;
  }
}

TEST(Settings, ReachTheScript) {
  const Trace trace = run("// bankscope: arch(3.5) bank_bytes(8) long_bytes(4) grid(4, N) block_index(3, 1)\n#define N "
                          "2\nsizeof(long) * 100 + gridDim.y * 10 + blockIdx.x")
                          .trace;
  EXPECT_EQ(indicesOf(trace, 0)[0], 423);
  EXPECT_EQ(trace.launch.arch.bankBytes, 8);
}

TEST(Settings, AMissingGridGetsANoteWhereItDecidesTheCount) {
  const auto notesOn = [](const std::string& body, const std::string& settings = "") {
    const Trace trace =
        run("// bankscope: block(32) arg(n, 32) " + settings +
            "\n__global__ void k(int* g, int n) { __shared__ int s[4096]; int t = threadIdx.x;\n" + body + " }")
            .trace;
    EXPECT_TRUE(trace.complete) << body;
    return messagesOf(trace);
  };
  const std::string strided = "for (int i = blockIdx.x * 32 + t; i < 4 * n; i += gridDim.x * 32) s[t] = g[i];";
  for (const std::string& body : {strided, std::string("for (int i = t; i < gridDim.x; i += 32) s[i] = g[i];"),
                                  std::string("s[t * gridDim.y] = 0;")})
    EXPECT_THAT(notesOn(body), testing::HasSubstr("the count rests on gridDim, which is taken as 1;")) << body;
  const std::string widening = "s[t * (blockIdx.x + 1)] = 0;";
  EXPECT_THAT(notesOn(widening), testing::HasSubstr("the count rests on blockIdx"));
  EXPECT_EQ(notesOn(strided, "grid(2)"), "");
  EXPECT_EQ(notesOn(widening, "block_index(0)"), "");
  EXPECT_EQ(notesOn("s[t] = g[gridDim.x * blockIdx.y + blockIdx.x];"), "");
  EXPECT_EQ(notesOn("if (blockIdx.x * 32 + t < n) s[t] = min(gridDim.x, 2u);"), "");
}

TEST(Definitions, OverrideOrSupply) {
  for (const char* text : {"#define K 1\nlane * K", "constexpr int J = 0, K = 1;\nlane * K",
                           "enum { K = 1 };\nlane * K", "lane * K", "#ifndef K\n#define K 1\n#endif\nlane * K"}) {
    EXPECT_EQ(indicesOf(run(text, {.definitions = {{"K", "2"}, {"K", "5"}}}).trace, 0)[1], 5) << text;
  }
}

TEST(Outline, ListsConstantsEvenWhenTheScriptIsBroken) {
  const std::string text =
      "#pragma bankscope slider(A, 0, 8)\n#define A (4)\n#define F(x) x\n#define T float\nconst int B = A * 2, C = "
      "lane;\nlane +";
  const Outline outline = run(text).outline;
  ASSERT_EQ(outline.constants.size(), 2U);
  EXPECT_EQ(textIn(text, outline.constants[0].initializer), "(4)");
  EXPECT_EQ(outline.constants[0].slider, (SliderRange{0, 8}));
  EXPECT_EQ(outline.constants[1].value, 8);
  EXPECT_FALSE(outline.constants[1].literal);
  EXPECT_EQ(textIn(text, outline.settings.at(0).arguments), "A, 0, 8");
}

TEST(Launch, GivesShapeSizesAndTemplateArguments) {
  const ScriptRun result = run(R"(
    __global__ void fill(float* p) { p[0] = 0; }
    template <int K, class T> __global__ void k(T* p, int n) { extern __shared__ T s[]; s[threadIdx.x * K + n]; }
    template <int K> void start(double* p, int threads) { dim3 block; block.x = threads; k<K><< <dim3(2, 3), block, 1024 * sizeof(double)>> >(p, 7); }
    int main() { std::vector<double> v(1 << 20); double* p; cudaMalloc(&p, 8); int t = 1; while (t < 50) t *= 2; start<2>(p, t); })");
  const Launch& launch = result.trace.launch;
  EXPECT_THAT(result.outline.kernels, ElementsAre("fill", "k"));
  EXPECT_THAT(problemsOf(result.trace), IsEmpty());
  EXPECT_EQ(launch.block, (Dim3{64, 1, 1}));
  EXPECT_EQ(launch.grid, (Dim3{2, 3, 1}));
  EXPECT_EQ(launch.dynamicBytes, 8192U);
  EXPECT_EQ(indicesOf(result.trace, 0)[1], 9);
  EXPECT_EQ(result.outline.arguments.at(0).value, 7);
}

TEST(Launch, WhatTheHostReadsIsNotGuessed) {
  for (const std::string change : {"std::cin >> n;", "scanf(\"%d\", &n);", "if (argc > 1) n = atoi(argv[1]);",
                                   "for (int i = 0; i < 1000; ++i) n += 1;"}) {
    const ScriptRun result =
        run("__global__ void k(int n) { __shared__ int s[32]; s[n]; }\nint main(int argc, char** argv) { int n = 1; " +
            change + " k<<<1, 32>>>(n); }");
    EXPECT_THAT(problemsOf(result.trace), ElementsAre("note unknown-value")) << change;
  }
}

TEST(Launch, ATemplateWithoutArgumentsAsksForThem) {
  const std::string text = "template <class T, int N> __global__ void k() { __shared__ T s[N]; s[lane]; }";
  EXPECT_EQ(run(text).outline.missing.back().name, "k<T, N>");
  EXPECT_THAT(sitesOf(run(text, {.settings = {{"kernel", "k<double, 32>"}}}).trace), ElementsAre("load 8 s[lane] x1"));
}

TEST(Launch, ChoosesAKernelsSpecialization) {
  const Trace trace = run(R"(
    template <int N> __global__ void k() { __shared__ int s[32]; s[0]; }
    template <> __global__ void k<1>() { __shared__ int s[32]; s[1]; }
    int main() { k<1><<<1, 32>>>(); })")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("load 4 s[1] x1"));
}

TEST(SavedScripts, AKernelOfTheFirstReleaseStillRuns) {
  const ScriptRun result = run(contentsOf(dataPath("scripts/kernel_1.0.cu")));
  EXPECT_EQ(messagesOf(result.trace), "");
  EXPECT_THAT(sitesOf(result.trace), ElementsAre(testing::StartsWith("store 4 tile[")));
  EXPECT_EQ(indicesOf(result.trace, 1), byLane([](int lane) { return 65 + 2 * lane + 5 + 3 * 2; }));
  EXPECT_EQ(result.trace.launch.arch.bankBytes, 8);
  EXPECT_EQ(result.trace.launch.dynamicBytes, 4096U);
  EXPECT_EQ(result.outline.constants.at(1).slider, (SliderRange{0, 8}));
}

TEST(SavedScripts, AnExpressionOfTheFirstReleaseStillRuns) {
  const Trace trace = run(contentsOf(dataPath("scripts/expression_1.0.cu"))).trace;
  EXPECT_EQ(indicesOf(trace, 0), byLane([](int lane) { return lane < 8 && lane % 4 != 2 ? lane % 4 * 4 : -1; }));
  EXPECT_EQ(trace.patternOf(0).op, Op::Store);
  EXPECT_EQ(trace.patternOf(0).bytes, 8);
}

TEST(Includes, AreFoundBesideTheFileOrThroughAFolder) {
  const std::string text = "#include \"transpose.cu\"\n";
  const Trace beside = runScript({dataPath("kernels/main.cu").string(), text}).trace;
  const Trace through = run(text, {.includeFolders = {dataPath("kernels")}}).trace;
  for (const Trace* trace : {&beside, &through}) {
    ASSERT_EQ(trace->sites.size(), 2U);
    EXPECT_EQ(trace->sites[1].location.file, 1U);
    EXPECT_EQ(startOf(trace->sites[1].location), (LineColumn{10, 84}));
  }
}

}  // namespace
}  // namespace bankscope::test
