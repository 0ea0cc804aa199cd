#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/run_helpers.h"
#include "support/files.h"

// What the source reader makes of C++ whose meaning takes care, or that it cannot read. tests/data/language and
// random/ hold it to a compiler. These are the cases that need CUDA, a missing header or a mistake.

namespace bankscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Trace traceOfFile(const std::string& name, const std::string& kernel = "") {
  ScriptOptions options;
  if (!kernel.empty()) options.settings.push_back({"kernel", kernel});
  return run(contentsOf(dataPath("meaning") / name), options).trace;
}

/// The bytes between lane 0's and lane 1's address in the first request of a complete trace.
Address strideOf(const Trace& trace) {
  EXPECT_TRUE(trace.complete) << messagesOf(trace);
  return trace.requests.empty() ? 0 : trace.patternOf(0).address[1] - trace.patternOf(0).address[0];
}

std::string kernelWith(std::string_view above, std::string_view body) {
  return fmt::format(
      "#pragma bankscope block(32)\n{}\n__global__ void k(float* in, int n) {{\n__shared__ int s[4096];\n"
      "int t = threadIdx.x;\n{}\n}}",
      above, body);
}

void expectNotAnalysed(const Trace& trace) {
  EXPECT_FALSE(trace.complete);
  EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << messagesOf(trace);
  EXPECT_THAT(messagesOf(trace), testing::AllOf(HasSubstr("not analysed"), HasSubstr("--compile")));
}

TEST(Meaning, ChoicesAreThoseOfCpp) {
  for (const char* name : {"const_specialization.cu", "dependent_base.cu", "template_overload.cu", "void_t.cu"})
    EXPECT_EQ(strideOf(traceOfFile(name)), 32U * 4) << name;
  EXPECT_EQ(strideOf(traceOfFile("typename_expression.cu", "a")), 32U * 4);
  EXPECT_EQ(strideOf(traceOfFile("typename_expression.cu", "c")), 32U * 4);
  EXPECT_EQ(strideOf(traceOfFile("gnuc_align.cu")), 16U);
}

TEST(Meaning, APackMattersOnlyIfItLeadsToSharedMemory) {
  EXPECT_EQ(strideOf(traceOfFile("parameter_packs.cu", "unused")), 4U);
  expectNotAnalysed(traceOfFile("parameter_packs.cu", "unrolled"));
}

TEST(Meaning, AnArrayOfUnknownSizeIsStillShared) {
  const Trace trace = traceOfFile("cute.cu");
  expectNotAnalysed(trace);
  EXPECT_EQ(trace.sites.size(), 2U);
}

TEST(Meaning, AnUnknownTypeLeavesAChoiceOpenOnlyIfItCouldChangeIt) {
  const std::string overloads = "int f(lib::Index) { return 1; } int f(int) { return 2; }";
  EXPECT_EQ(strideOf(run(kernelWith(overloads, "s[t * f(0)] = 0;")).trace), 2U * 4);
  expectNotAnalysed(run(kernelWith(overloads, "s[t * f(0L)] = 0;")).trace);
  expectNotAnalysed(run(kernelWith("lib::Byte wrap(int x) { return x; }", "s[wrap(t * 9)] = 0;")).trace);
  expectNotAnalysed(run(kernelWith("", "s[t * sizeof(std::conditional_t<lib::wide, int, char>)] = 0;")).trace);
}

TEST(Meaning, AMacroFromAMissingHeaderMayChangeADeclaration) {
  expectNotAnalysed(run(kernelWith("", "SMEM float tile[1024]; tile[t * 32] = 0; s[t] = 0;")).trace);
  expectNotAnalysed(run(kernelWith("struct V { ALIGNED(16) float x; };", "s[t * sizeof(V)] = 0;")).trace);
}

TEST(Meaning, ValidCodeThatCannotBeReadIsNoError) {
  for (const char* statement :
       {"int x = t ?: 1;", "int x = sizeof(P());", "switch (t) { case 1 ... 3: ++t; }", "int P::*member = &P::x;",
        "P p; p.P::x = 1;", "using F = int(int);", "int other(int);", "try { ++t; } catch (...) { --t; }",
        "auto f = [*this] {};", "float y = 1.0_km;", "for (int i = 0; int j = 3 - i; ++i) ++t;"}) {
    SCOPED_TRACE(statement);
    expectNotAnalysed(run(kernelWith("struct P { int x; };", std::string(statement) + "\ns[0] = 0;")).trace);
  }
}

TEST(Meaning, AStatementThatIsSkippedLeavesTheElseAfterIt) {
  const Trace trace = run(kernelWith("", "if (t > 99) t = t ?: 1; else s[t * 2] = 0;")).trace;
  EXPECT_EQ(strideOf(trace), 2U * 4);
}

TEST(Meaning, AStatementThatIsSkippedEndsWithItsBody) {
  for (const char* next : {"{ p = 2; }", "++p;", "*&p = 2;"}) {
    const std::string body =
        fmt::format("int p = 1; if (t > 99) switch (t) {{ case 1 ... 3: ++t; }} {} s[t * p] = 0;", next);
    EXPECT_EQ(strideOf(run(kernelWith("", body)).trace), 2U * 4) << next;
  }
}

TEST(Meaning, ACaseInsideAnotherStatementIsNotPassedOver) {
  expectNotAnalysed(run(kernelWith("", "switch (t) { case 99: if (t > 5) { case 1: t = 32; } } s[t] = 0;")).trace);
}

TEST(Meaning, ANameThatAHeaderMayDeclareIsNoError) {
  expectNotAnalysed(run(kernelWith("#include <library/pitch.h>", "s[t * pitch()] = 0;")).trace);
  expectNotAnalysed(run(kernelWith("", "s[t * int(M_SQRT2)] = 0;")).trace);
  EXPECT_THAT(problemsOf(kernelWith("#include <stdio.h>", "s[t * PITCH] = 0;")), Contains("error undeclared"));
}

TEST(Meaning, ATypoIsStillAnError) {
  for (const char* statement :
       {"s[t * ] = 0;", "s[t] = ;", "int x = 1\ns[x] = 0;", "for (int i = 0, i < 4; ++i) s[i] = 0;", "s[t t] = 0;",
        "if t < 4 s[t] = 0;", "s[(t + 1] = 0;", "s[t] = load(in, n)\ns[0] = 1;", "s[2t] = 0;", "s[t +* / 2] = 0;"})
    EXPECT_THAT(problemsOf(kernelWith("", statement)), Contains("error syntax")) << statement;
}

}  // namespace
}  // namespace bankscope::test
