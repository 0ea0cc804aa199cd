#include "edit/settings.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "edit/constants.h"
#include "edit/missing.h"
#include "script/script.h"

namespace bankscope {
namespace {

ScriptRun ran(const std::string& text, const ScriptOptions& options = {}) { return runScript({"s.cu", text}, options); }

/// The text after `edit(text, outline, arguments...)`.
template <typename Edit, typename... Arguments>
std::string edited(const std::string& text, Edit edit, const Arguments&... arguments) {
  return applyEdits(text, edit(text, ran(text).outline, arguments...));
}

std::string withConstant(const std::string& text, std::int64_t value) {
  return applyEdits(text, setConstant(text, ran(text).outline.constants.at(0), value));
}

std::string answered(const std::string& text, MissingOutline::Kind kind, std::string_view answer) {
  const Outline outline = ran(text).outline;
  const auto missing = std::ranges::find(outline.missing, kind, &MissingOutline::kind);
  return missing == outline.missing.end() ? "nothing is missing" : edited(text, answerMissing, *missing, answer);
}

TEST(Settings, ChangeWhereTheyStand) {
  EXPECT_EQ(edited("#pragma bankscope  block( 64 )  arch(sm_80) // two warps\nlane", setBlock, Dim3{32, 8}),
            "#pragma bankscope  block(32, 8)  arch(sm_80) // two warps\nlane");
  EXPECT_EQ(edited("// bankscope: block(64)\nlane", setArch, *archNamed("sm_90a")),
            "// bankscope: block(64) arch(sm_90a)\nlane");
}

TEST(Settings, GetALineOfTheirOwnInTheTextsEndings) {
  EXPECT_EQ(edited("\xEF\xBB\xBF// A stride.\r\nlane * 2", setArch, withBankBytes(*archNamed("sm_35"), 8)),
            "\xEF\xBB\xBF// A stride.\r\n#pragma bankscope arch(sm_35) bank_bytes(8)\r\nlane * 2");
}

TEST(Settings, ArgumentsAreKnownByName) {
  const std::string kernel = "\n__global__ void k(int m, int n) { __shared__ int a[64]; a[m + n] = 0; }";
  const std::string text = "#pragma bankscope arg(m, 1) arg(n, 2)" + kernel;
  EXPECT_EQ(edited(text, setSetting, Setting{"arg", "n, 5"}), "#pragma bankscope arg(m, 1) arg(n, 5)" + kernel);
}

TEST(Settings, OneThatIsNoLongerNeededGoesAndLeavesTheRest) {
  EXPECT_EQ(edited("#pragma bankscope op(store) block(64)\nlane", setOp, Op::Load),
            "#pragma bankscope block(64)\nlane");
  EXPECT_EQ(edited("#pragma bankscope block(64) op(store)\nlane", setOp, Op::Load),
            "#pragma bankscope block(64)\nlane");
  EXPECT_EQ(edited("#pragma bankscope op(store)\r\nlane", setOp, Op::Load), "lane");
  EXPECT_EQ(edited("#pragma bankscope op(store) // why\nlane", setOp, Op::Load), " // why\nlane");
}

TEST(Settings, AnAssignmentFollowsTheOperation) {
  EXPECT_EQ(edited("a[lane]", setOp, Op::Store), "a[lane] = 0");
  EXPECT_EQ(edited("a[lane] = 0;", setOp, Op::Load), "a[lane];");
  EXPECT_EQ(edited("a[lane] = 0", setOp, Op::Atomic), "#pragma bankscope op(atomic)\na[lane]");
  EXPECT_EQ(edited("lane", setOp, Op::Store), "#pragma bankscope op(store)\nlane");
}

void expectIssues(const std::string& text, std::optional<Op> op, std::optional<int> bytes) {
  const Trace trace = ran(text).trace;
  ASSERT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << text;
  EXPECT_EQ(trace.patterns.at(0).op, op.value_or(trace.patterns.at(0).op)) << text;
  EXPECT_EQ(trace.patterns.at(0).bytes, bytes.value_or(trace.patterns.at(0).bytes)) << text;
}

TEST(Settings, AnyChoiceOfOperationOrElementLeavesAValidScript) {
  for (const std::string start : {"lane", "a[lane] = 0"}) {
    for (const ElementType element : usualElements()) {
      for (const Op op : allOps) {
        expectIssues(edited(edited(start, setElement, element), setOp, op), op, std::nullopt);
        expectIssues(edited(edited(start, setOp, op), setElement, element), std::nullopt, element.bytes);
      }
    }
  }
}

TEST(Settings, AdoptedOptionsMeanWhatTheFlagsMeant) {
  const std::string text =
      "#pragma bankscope block(64)\n#define T float\nconstexpr int S = 1;\n"
      "__shared__ T a[4096];\na[tid * S + OFFSET];\n";
  const ScriptOptions options{.settings = {{"block", "16"}, {"arch", "sm_80"}, {"block", "96"}},
                              .definitions = {{"S", "2"}, {"T", "double"}, {"OFFSET", "3"}, {"S", "4"}}};
  const Trace adopted = ran(edited(text, adoptOptions, options)).trace;
  EXPECT_EQ(adopted.patterns, ran(text, options).trace.patterns);
  EXPECT_EQ(adopted.patterns.at(0).address[1], 7U * 8);
  EXPECT_EQ(adopted.launch.arch, archNamed("sm_80"));
  EXPECT_EQ(adopted.launch.warps(), 3);
}

TEST(Settings, AnAdoptedDefinitionReachesInnerConstants) {
  const ScriptOptions options{.definitions = {{"N", "2"}}};
  const auto adopted = [&](const std::string& text) { return edited(text, adoptOptions, options); };
  EXPECT_EQ(adopted("__global__ void k() { const int M = 3, N = min(M, 1); __shared__ int s[64]; s[tx * N]; }"),
            "__global__ void k() { const int M = 3, N = 2; __shared__ int s[64]; s[tx * N]; }");
  EXPECT_EQ(adopted("enum { N = 1 };\nlane * N"), "enum { N = 2 };\nlane * N");
  EXPECT_EQ(adopted("const int N = 1;\n__device__ int f() { const int N = 5; return N; }\nlane * f()"),
            "const int N = 2;\n__device__ int f() { const int N = 2; return N; }\nlane * f()");
}

TEST(Settings, AnArgumentSpelledWithAnEqualsSignIsReplaced) {
  const std::string kernel = "\n__global__ void k(int n) { __shared__ int s[256]; s[tx * n]; }";
  EXPECT_EQ(edited("#pragma bankscope arg(n = 2)" + kernel, setSetting, argumentSetting("n", "8")),
            "#pragma bankscope arg(n, 8)" + kernel);
}

TEST(Constants, KeepTheirSpelling) {
  EXPECT_EQ(withConstant("constexpr unsigned S = 0x1Fu; // mask\nlane & S", 26),
            "constexpr unsigned S = 0x1Au; // mask\nlane & S");
  EXPECT_EQ(withConstant("#define S (-1)\n40 + lane * S", 2), "#define S (2)\n40 + lane * S");
  EXPECT_EQ(withConstant("#define S 1 + 2\nlane * S", 5), "#define S 5\nlane * S");
}

TEST(Constants, SlidersHoldTheValueAndSuitTheName) {
  EXPECT_EQ(sliderRangeOf({.name = "PAD", .value = 1}), (SliderRange{0, 8}));
  EXPECT_EQ(sliderRangeOf({.name = "kStride", .value = 2}), (SliderRange{0, 64}));
  EXPECT_EQ(sliderRangeOf({.name = "TILE", .value = 32}), (SliderRange{1, 64}));
  EXPECT_EQ(sliderRangeOf({.name = "N", .value = -100}), (SliderRange{-100, 32}));
  EXPECT_EQ(sliderRangeOf({.name = "N", .value = 9, .slider = SliderRange{2, 4}}), (SliderRange{2, 9}));
}

TEST(Missing, AnswersGoIntoTheText) {
  using enum MissingOutline::Kind;
  EXPECT_EQ(answered("__shared__ int a[N];\na[tid];", Constant, " 64 "), "#define N 64\n__shared__ int a[N];\na[tid];");
  const std::string kernel = "__global__ void k(int n) { __shared__ int a[64]; a[n] = 0; }";
  EXPECT_EQ(answered(kernel, Argument, "3"), "#pragma bankscope arg(n, 3)\n" + kernel);
  const std::string generic = "template <int N> __global__ void k() { __shared__ int a[N]; a[0] = 0; }";
  EXPECT_EQ(answered(generic, TemplateArguments, "8"), "#pragma bankscope kernel(k<8>)\n" + generic);
  EXPECT_EQ(answered(generic, TemplateArguments, "k<8>"), "#pragma bankscope kernel(k<8>)\n" + generic);
  EXPECT_EQ(answered("tile[tx][ty]", Array, "__shared__ float tile[32][32];"),
            "__shared__ float tile[32][32];\ntile[tx][ty];");
  EXPECT_EQ(
      answered("const int n = 4;\nfor (int y = 0; y < n; ++y)\n  tile[tx][y];\n", Array, "__shared__ int tile[32][n]"),
      "const int n = 4;\n__shared__ int tile[32][n];\nfor (int y = 0; y < n; ++y)\n  tile[tx][y];\n");
}

}  // namespace
}  // namespace bankscope
