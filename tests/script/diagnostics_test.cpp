#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long scripts are split over lines.

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string kernel(const std::string& body) {
  return "#pragma bankscope block(64)\n__global__ void k(int* in, int n) {\n__shared__ int s[64], t[8][8];\n" + body +
         "\n}";
}

std::vector<std::string> sitesIn(const std::string& body) { return sitesOf(run(kernel(body)).trace); }

TEST(Bugs, OutOfBoundsOnceForEachSite) {
  EXPECT_THAT(problemsOf(kernel("for (int i = 1; i < 9; ++i) s[tid + i];")), ElementsAre("error out-of-bounds"));
  EXPECT_THAT(messagesOf(kernel("s[tid + 1];")), HasSubstr("in thread 63 the index is 64, and 's' has 64 elements"));
  EXPECT_THAT(messagesOf(kernel("t[0][tid % 9];")), HasSubstr("the index is 8, and 't[0]' has 8 elements"));
  EXPECT_THAT(messagesOf(kernel("int* p = s; p[tid - 1];")), HasSubstr("in thread 0 it reaches index -1 of 's'"));
  EXPECT_THAT(messagesOf(kernel("s[threadIdx.x - 1];")), HasSubstr("-1 wrapped around"));
  EXPECT_THAT(problemsOf("#pragma bankscope dynamic_smem(64)\nextern __shared__ int s[]; s[lane];"),
              ElementsAre("error out-of-bounds"));
}

TEST(Bugs, AnAddressPastTheEndIsNoAccess) {
  EXPECT_THAT(problemsOf(kernel("int* end = &s[64]; end[-1 - tid]; (&t[0][0])[tid]; if (tid < 63) s[tid + 1];")),
              IsEmpty());
}

TEST(Bugs, Misaligned) {
  const Trace trace = run(kernel("*(int2*)&s[tid / 2];")).trace;
  EXPECT_THAT(problemsOf(trace), ElementsAre("error misaligned"));
  EXPECT_THAT(messagesOf(trace), HasSubstr("thread 2"));
  EXPECT_TRUE(trace.sites[0].faulty);
}

TEST(Bugs, DivergentBarrier) {
  EXPECT_THAT(messagesOf(kernel("if (tid < 32) __syncthreads(); s[0];")), HasSubstr("only 32 of the 64 threads"));
  EXPECT_THAT(problemsOf(kernel("for (int i = 0; i < tid; ++i) __syncthreads(); s[0];")),
              ElementsAre("error divergent-barrier"));
  EXPECT_THAT(problemsOf(kernel("if (tid >= 40) return; __syncthreads(); s[0];")), IsEmpty());
  EXPECT_THAT(problemsOf(kernel("if (tid < 40) { __syncthreads(); } else return; s[0];")), IsEmpty());
}

TEST(Bugs, DivisionByZero) {
  EXPECT_THAT(messagesOf(kernel("s[8 % (tid - 5)];")), HasSubstr("divides by zero in thread 5"));
  EXPECT_THAT(problemsOf(kernel("s[tid ? 63 / tid : 0];")), IsEmpty());
}

TEST(Bugs, Capacity) {
  EXPECT_THAT(problemsOf("__shared__ char s[49152]; s[0];"), IsEmpty());
  EXPECT_THAT(problemsOf("__shared__ char s[49153]; s[0];"), ElementsAre("error capacity"));
  EXPECT_THAT(problemsOf("#pragma bankscope arch(sm_90a)\n__shared__ char s[49153]; s[0];"), IsEmpty());
  EXPECT_THAT(problemsOf("#pragma bankscope arch(sm_75) dynamic_smem(65537)\nextern __shared__ char s[]; s[0];"),
              ElementsAre("error capacity"));
}

TEST(Unknowns, AnAddressFromGlobalMemoryIsNotAnalysed) {
  const Trace trace = run(kernel("s[in[tid] % 64] = 0; s[tid];")).trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("store 4 s[in[tid] % 64] x0 unknown", "load 4 s[tid] x2"));
  EXPECT_THAT(problemsOf(trace), ElementsAre("note unknown-value"));
  EXPECT_FALSE(trace.complete);
}

TEST(Unknowns, AMissingArgumentIsAskedFor) {
  const ScriptRun result = run(kernel("s[tid * n];"));
  EXPECT_THAT(messagesOf(result.trace), HasSubstr("arg(n, ...)"));
  ASSERT_EQ(result.outline.missing.size(), 1U);
  EXPECT_EQ(result.outline.missing[0].kind, MissingOutline::Kind::Argument);
  EXPECT_TRUE(run(kernel("s[tid * n];"), {.settings = {{"arg", "n, 1"}}}).trace.complete);
}

TEST(Unknowns, ABranchTakesEachArmAndRaisesNoError) {
  const std::string body =
      "int i = tid; if (tid < n) { i += 9; s[i]; } else { t[0][i / 8]; __syncthreads(); } s[tid]; s[i];";
  EXPECT_THAT(sitesIn(body), ElementsAre("load 4 s[i] x2 assumed", "load 4 t[0][i / 8] x2 assumed", "load 4 s[tid] x2",
                                         "load 4 s[i] x0 unknown"));
  EXPECT_THAT(problemsOf(kernel(body)), ElementsAre("note assumed", "note unknown-value"));
}

TEST(Unknowns, ALoopRunsOnce) {
  EXPECT_THAT(sitesIn("for (int i = 0; i < n; ++i) s[i]; s[1];"),
              ElementsAre("load 4 s[i] x2 assumed", "load 4 s[1] x2"));
  EXPECT_THAT(sitesIn("int i = 0; do s[i]; while (++i < n); s[i];"),
              ElementsAre("load 4 s[i] x2 assumed", "load 4 s[i] x0 unknown"));
  EXPECT_THAT(sitesIn("for (;;) { s[0]; if (in[0]) break; } s[1];"),
              ElementsAre("load 4 s[0] x2 assumed", "load 4 s[1] x2"));
  EXPECT_THAT(sitesIn("while (true) { s[0]; if (in[0]) return; }"), ElementsAre("load 4 s[0] x2 assumed"));
}

TEST(Unknowns, AnEarlyExitIsNotTaken) {
  EXPECT_THAT(sitesIn("s[0]; if (tid >= n) return; s[tid];"),
              ElementsAre("load 4 s[0] x2", "load 4 s[tid] x2 assumed"));
  EXPECT_THAT(sitesIn("for (int i = 0; i < 3; ++i) { s[0]; if (in[i]) continue; s[i]; } s[1];"),
              ElementsAre("load 4 s[0] x6", "load 4 s[i] x6 assumed", "load 4 s[1] x2"));
  EXPECT_THAT(sitesIn("int i = 0; for (; i < 3; ++i) { if (in[i]) break; s[i]; } s[i];"),
              ElementsAre("load 4 s[i] x6 assumed", "load 4 s[i] x0 unknown"));
  EXPECT_THAT(sitesIn("auto f = [](int x) { if (x) return 1; return 2; }; s[f(n)]; s[f(0)];"),
              ElementsAre("load 4 s[f(n)] x0 unknown", "load 4 s[f(0)] x2"));
  EXPECT_THAT(sitesIn("switch (n) { case 0: s[0]; break; default: s[1]; } s[2];"),
              ElementsAre("load 4 s[0] x2 assumed", "load 4 s[1] x2 assumed", "load 4 s[2] x2"));
}

TEST(Unknowns, APointerThatMayStillBeSharedIsNotLost) {
  EXPECT_THAT(sitesIn("int* p = s; if (n) p = in; p[tid];"), ElementsAre("load 4 p[tid] x0 unknown"));
  EXPECT_THAT(sitesIn("int* p = in; if (n) p = s; else p = in + 1; p[tid];"), ElementsAre("load 4 p[tid] x0 unknown"));
  EXPECT_THAT(sitesIn("(n ? in : s)[tid];"), ElementsAre("load 4 (n ? in : s)[tid] x0 unknown"));
}

TEST(Unknowns, WhatBearsOnNoAddressIsHarmless) {
  const Trace trace =
      run(kernel("int v = 0; if (tid < n) v = in[tid]; s[tid] = n > 0 ? v : 1; if (n && tid > 99) s[0];")).trace;
  EXPECT_THAT(problemsOf(trace), IsEmpty());
  EXPECT_TRUE(trace.complete);
}

TEST(Unknowns, AnUndeclaredNameIsAnErrorOnlyInAnAddressOrSize) {
  EXPECT_THAT(problemsOf("__shared__ int s[32]; s[lane] = f(in[i]);"),
              ElementsAre("note undeclared", "note undeclared", "note undeclared"));
  EXPECT_THAT(problemsOf("__shared__ int s[SIZE]; s[lane % SIZE];"), ElementsAre("error undeclared"));
  EXPECT_THAT(problemsOf("__shared__ real s[32]; s[lane];"), ElementsAre("error undeclared"));
}

TEST(Unknowns, WhatCannotBeFollowedIsReportedAndTheRestGoesOn) {
  for (const char* construct : {"wmma::load_matrix_sync(wmma::a, &t[0][0], 8);", "FLOAT4(wmma::a, s[tid]) = 0;",
                                "int2 v{.a.x = s[0]};", "compareAndSwap(s[0], s[1]);", "cuda::atomic_ref<int> r(s[0]);",
                                "cuda::atomic_ref<int>(s[0]).fetch_add(1);", "cute::Tensor<int, 2> view(s);",
                                "asm volatile(\"cp.async.bulk.shared.global [%0], [%1], 16;\" :: "
                                "\"r\"((int)__cvta_generic_to_shared(s)), \"l\"(in));",
                                "...\n"}) {
    const Trace trace = run(kernel(std::string(construct) + " s[tid];")).trace;
    EXPECT_THAT(problemsOf(trace), Contains("warning unsupported")) << construct;
    EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << construct;
    EXPECT_THAT(sitesOf(trace), Contains("load 4 s[tid] x2")) << construct;
    EXPECT_FALSE(trace.complete) << construct;
  }
}

TEST(Unknowns, AMissingMacroThatIsHandedSharedMemoryGetsOneDiagnostic) {
  EXPECT_THAT(problemsOf(kernel("FLOAT4(s[tid]) = 0;")), ElementsAre("warning unsupported"));
}

TEST(Unknowns, ABarrierThatIsAssumedGetsANoteAndChangesNoCount) {
  const Trace trace = run(kernel("s[tid] = 0; if (n > 0) __syncthreads(); s[63 - tid];")).trace;
  EXPECT_THAT(messagesOf(trace), HasSubstr("assumed to reach the barrier that this guards: 'n > 0'"));
  EXPECT_TRUE(trace.complete);
}

TEST(Unknowns, NothingThatIsIgnoredGoesUnsaid) {
  EXPECT_THAT(problemsOf("#pragma pack(push, outer, 1)\n__shared__ int s[1]; s[0];"),
              ElementsAre("warning unsupported"));
  EXPECT_THAT(problemsOf("#if TILE == 16\n#endif\nlane"), ElementsAre("note assumed"));
  EXPECT_THAT(problemsOf("__shared__ int s[1]; goto end; s[0]; end: s[0];"), ElementsAre("warning unsupported"));
  EXPECT_THAT(problemsOf("__shared__ int s[1]; again: s[0]; if (lane > 99) s[0]; else goto again;"),
              ElementsAre("warning unsupported"));
  EXPECT_THAT(problemsOf("struct __align__(BYTES) P { int v[4]; }; __shared__ P s[1]; s[0];"),
              ElementsAre("error undeclared"));
  EXPECT_THAT(sitesIn("struct R { int* p; int& operator[](int i) { return p[i]; } }; for (int& x : R{s}) x = 0;"),
              ElementsAre("store 4 x x2 assumed"));
  EXPECT_THAT(messagesOf(kernel("auto [q, r] = divmod(tid, 8); s[r];")), HasSubstr("depends on a structured binding"));
  EXPECT_FALSE(run(kernel("struct G { int* p; ~G() { p[0] = 0; } }; G g{s}; s[0];")).trace.complete);
}

TEST(Places, AreTheSameUnderEveryLineEnding) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    const Trace trace = run(fmt::format("// one{0}{0}  lane / 0{0}", ending)).trace;
    EXPECT_EQ(startOf(trace.diagnostics.at(0).location), (LineColumn{3, 3}));
  }
  const Trace mixed = run("// one\r// two\r\n\n lane / 0").trace;
  EXPECT_EQ(startOf(mixed.diagnostics.at(0).location), (LineColumn{4, 2}));
}

TEST(Slips, GetAHint) {
  EXPECT_THAT(messagesOf(kernel("int right = tid; s[rightx];")), HasSubstr("did you mean 'right'?"));
  EXPECT_THAT(messagesOf(kernel("s[thread.idx];")), HasSubstr("did you mean 'threadIdx.x'?"));
  EXPECT_THAT(messagesOf(kernel("s[threadidx.x];")), HasSubstr("did you mean 'threadIdx'?"));
  EXPECT_THAT(messagesOf(kernel("syncthreads(); s[0];")), HasSubstr("did you mean '__syncthreads'?"));
  EXPECT_THAT(messagesOf("global void k() { shared int s[4]; s[0]; }"), HasSubstr("'global' should be '__global__'"));
  EXPECT_THAT(messagesOf(kernel("s[63 \u2212 tid];")), HasSubstr("typographic minus"));
}

TEST(Syntax, EachBrokenStatementIsReportedWhereItStands) {
  const Trace trace = run(kernel("s[tid = 0;\ns[1] = 2\ns[2] = 3;")).trace;
  ASSERT_THAT(problemsOf(trace), ElementsAre("error syntax", "error syntax"));
  EXPECT_EQ(startOf(trace.diagnostics[0].location), (LineColumn{4, 10}));
  EXPECT_EQ(trace.diagnostics[1].location.line, 5);
  EXPECT_THAT(problemsOf("__global__ void k() { __shared__ int s[1]; if (1) { s[0]; }"), ElementsAre("error syntax"));
  EXPECT_THAT(problemsOf("__global__ void k() { __shared__ int s[1]; } s[0] = 1; }"), ElementsAre("error syntax"));
}

TEST(Files, GiveTheSameResultHoweverTheyAreSaved) {
  const Trace trace = run("\xEF\xBB\xBF#define K \\\r\n 2\r\n// bankscope: block(64)\r\n\tlane * K").trace;
  ASSERT_EQ(trace.requests.size(), 2U);
  EXPECT_EQ(indicesOf(trace, 0)[3], 6);
  EXPECT_THAT(messagesOf(std::string("\xFF\xFEl\0a\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(problemsOf(std::string("\x7F"
                                     "ELF\0\0",
                                     6)),
              ElementsAre("error io"));
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
