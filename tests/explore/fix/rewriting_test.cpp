#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/summary.h"

namespace bankscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

FixSearch fixesFor(const std::string& text) {
  const Analysis analysis = analyze({"s.cu", text});
  EXPECT_EQ(analysis.outcome(), Outcome::Done) << analysis.report.diagnostics.front().message;
  return findFixes(analysis);
}

/// A kernel for 32 × 32 threads, with what stands above it.
std::string kernel(std::string_view above, std::string_view body) {
  return fmt::format(
      "#pragma bankscope block(32, 32)\n{}\n__global__ void k(const float* in, float* out) {{\n"
      "  const int x = threadIdx.x, y = threadIdx.y;\n{}\n}}\n",
      above, body);
}

std::string transpose(std::string_view above, std::string_view declaration, std::string_view store,
                      std::string_view load) {
  return kernel(above,
                fmt::format("  {}\n  {} = in[x];\n  __syncthreads();\n  out[x] = {};", declaration, store, load));
}

/// The text of the fix of that kind, which must leave no conflict; or else what the search said.
std::string fixed(const std::string& text, LayoutKind kind) {
  const FixSearch search = fixesFor(text);
  for (const Fix& fix : search.fixes) {
    if (fix.changes.front().kind == kind && fix.after.compiled == fix.after.floor) return fix.text;
  }
  return search.advice.empty() ? search.note : textOf(search.advice.front(), search.before);
}

std::string padded(const std::string& text) { return fixed(text, LayoutKind::Pad); }
std::string swizzled(const std::string& text) { return fixed(text, LayoutKind::Swizzle); }

std::string square(std::string_view above, std::string_view extents) {
  return transpose(above, fmt::format("__shared__ float t{};", extents), "t[y][x]", "t[x][y]");
}

TEST(Padding, ChangesTheNumberThatAPersonWould) {
  EXPECT_EQ(padded(square("", "[32][32]")), square("", "[32][33]"));
  EXPECT_EQ(padded(square("#define N 32", "[N][N]")), square("#define N 32", "[N][N + 1]"));
  EXPECT_EQ(padded(square("", "[32][1 << 5]")), square("", "[32][(1 << 5) + 1]"));
  EXPECT_EQ(padded(square("#define PAD 4 // words", "[32][32 + PAD]")),
            square("#define PAD 1 // words", "[32][32 + PAD]"));
  EXPECT_EQ(padded(square("#define N 32\n#define PITCH N", "[N][PITCH]")),
            square("#define N 32\n#define PITCH (N + 1)", "[N][PITCH]"));
}

TEST(Padding, FindsThePitchOfAFlatArray) {
  const auto flat = [](std::string_view constant, std::string_view size) {
    return transpose(constant, fmt::format("__shared__ float t[{}];", size), "t[y * PITCH + x]", "t[x * PITCH + y]");
  };
  EXPECT_EQ(padded(flat("constexpr int PITCH = 32;", "32 * PITCH")), flat("constexpr int PITCH = 33;", "32 * PITCH"));
  EXPECT_EQ(padded(flat("#define PITCH 32", "1024")), flat("#define PITCH 33", "1056"));
}

TEST(Padding, LeavesAloneAConstantThatGlobalMemoryDependsOn) {
  const FixSearch search = fixesFor(kernel("#define W 32", R"(
  __shared__ float t[32 * W];
  const int at = y * W + x;
  t[at] = in[at];
  __syncthreads();
  out[x] = t[x * W + y];)"));
  ASSERT_FALSE(search.fixes.empty());
  for (const Fix& fix : search.fixes) EXPECT_THAT(fix.text, AllOf(HasSubstr("#define W 32\n"), HasSubstr("in[at]")));
}

TEST(Padding, LengthensAStructUnlessGlobalMemoryHoldsItToo) {
  const std::string body = "  __shared__ Pair p[32];\n  if (y == 0) p[x].a = in[x];\n";
  EXPECT_THAT(fixed(kernel("struct Pair {\n\tfloat a, b;\n};", body), LayoutKind::StructPad),
              HasSubstr("\tfloat a, b;\n\tint pad;\n};"));
  EXPECT_THAT(fixed(kernel("struct Pair { float a, b; };\nvoid f(Pair* all);", body), LayoutKind::StructPad),
              AllOf(HasSubstr("line 3 may rely on the size of Pair"), HasSubstr("Pad Pair to 12 bytes")));
}

TEST(Rewriting, SwapsDimensions) {
  const std::string text = transpose("", "__shared__ float t[32][64];", "t[x][y]", "t[31 - x][y]");
  EXPECT_EQ(fixed(text, LayoutKind::Swap), transpose("", "__shared__ float t[64][32];", "t[y][x]", "t[y][31 - x]"));
}

TEST(Rewriting, PutsOneHelperAboveTheKernelAndItsComment) {
  EXPECT_THAT(
      swizzled(square("\n// Turns a tile.", "[32][32]")),
      AllOf(HasSubstr(
                "\n\n__device__ __forceinline__ int swizzle(int row, int column) { return column ^ row; }\n\n// Turns"),
            HasSubstr("t[y][swizzle(y, x)] = in[x];"), HasSubstr("t[x][swizzle(x, y)];")));
  EXPECT_THAT(swizzled(square("int swizzle;", "[32][32]")), HasSubstr("t[y][swizzle2(y, x)]"));
}

TEST(Rewriting, KeepsLineEndings) {
  const std::string text = swizzled("\xEF\xBB\xBF__shared__ float t[32][32];\r\nt[lane][0];  // \xE9\r\n");
  EXPECT_EQ(text,
            "\xEF\xBB\xBF#define SWIZZLE(row, column) ((column) ^ (row))\r\n__shared__ float t[32][32];\r\n"
            "t[lane][SWIZZLE(lane, 0)];  // \xE9\r\n");
}

TEST(Rewriting, ReachesCodeThatDidNotRun) {
  EXPECT_THAT(swizzled(transpose("", "__shared__ float t[32][32];\n#if 0\n  t[1][2] = 0;\n#endif", "t[y][x]",
                                 "blockIdx.x > 0 ? t[y][0] : t[x][y]")),
              AllOf(HasSubstr("t[1][swizzle(1, 2)]"), HasSubstr("t[y][swizzle(y, 0)]")));
}

TEST(Rewriting, GoesThroughMacros) {
  EXPECT_THAT(swizzled(transpose("#define T(i, j) t[i][j]", "__shared__ float t[32][32];", "T(y, x)", "T(x, y)")),
              HasSubstr("#define T(i, j) t[i][swizzle(i, j)]"));
  EXPECT_THAT(
      swizzled(transpose("#define AT(a, i, j) (a)[i][j]", "__shared__ float t[32][32];", "AT(t, y, x)", "t[x][y]")),
      HasSubstr("(a)[i][swizzle(i, j)]"));
}

TEST(Rewriting, GoesThroughDeviceFunctions) {
  const std::string text = transpose("__device__ float column(const float (*a)[32], int i, int j) { return a[i][j]; }",
                                     "__shared__ float t[32][32];", "t[y][x]", "column(t, x, y)");
  EXPECT_THAT(padded(text), AllOf(HasSubstr("(*a)[33]"), HasSubstr("t[32][33]")));
  EXPECT_THAT(swizzled(text), HasSubstr("return a[i][swizzle(i, j)];"));
}

TEST(Rewriting, ChangesTogetherTheArraysThatShareAFunction) {
  const std::string text =
      kernel("__device__ void put(float t[32][32], float v) { t[threadIdx.y][threadIdx.x] = v; }", R"(
  __shared__ float a[32][32], b[32][32];
  put(a, in[x]);
  put(b, in[y]);
  __syncthreads();
  out[x] = a[x][y] + b[x][y];)");
  EXPECT_THAT(padded(text), AllOf(HasSubstr("float t[32][33]"), HasSubstr("a[32][33], b[32][33]")));
  EXPECT_THAT(swizzled(text), HasSubstr("a[x][swizzle(x, y)] + b[x][swizzle(x, y)]"));
  EXPECT_EQ(fixesFor(text).fixes.size(), 2U);
}

TEST(Rewriting, GoesThroughPointers) {
  EXPECT_THAT(swizzled(transpose("", "__shared__ float t[32][32];\n  float* row = &t[x][0];", "t[y][x]", "row[y]")),
              AllOf(HasSubstr("row = &t[x][0];"), HasSubstr("row[swizzle(x, y)]")));
  EXPECT_THAT(swizzled(transpose("", "__shared__ float t[1024];\n  float* p = t + y;", "t[y * 32 + x]", "p[x * 32]")),
              HasSubstr("t[swizzle(p - t + x * 32)]"));
}

TEST(Rewriting, GoesThroughCasts) {
  const std::string text = kernel("#define FLOAT4(e) reinterpret_cast<float4*>(&(e))[0]", R"(
  __shared__ float t[32][128];
  FLOAT4(t[y][4 * x]) = ((const float4*)in)[x];
  __syncthreads();
  ((float4*)out)[x] = reinterpret_cast<float4*>(t[x])[y];)");
  EXPECT_THAT(padded(text), HasSubstr("t[32][132]"));
  EXPECT_THAT(swizzled(text),
              AllOf(HasSubstr("FLOAT4(t[y][swizzle(y, 4 * x)])"), HasSubstr("(t[x])[swizzle(x, 4 * y) / 4]")));
}

TEST(Rewriting, GoesThroughAFlatViewOfRows) {
  const std::string text = kernel("", R"(
  __shared__ float t[32][128];
  ((float4*)&t[0][0])[y * 32 + x] = ((const float4*)in)[x];
  __syncthreads();
  ((float4*)out)[x] = *(float4*)&t[x][4 * y];)");
  EXPECT_THAT(padded(text), AllOf(HasSubstr("t[32][132]"), HasSubstr("&t[0][0])[padded(4 * (y * 32 + x)) / 4]")));
  EXPECT_THAT(swizzled(text), AllOf(HasSubstr("&t[0][0])[swizzle_flat("), HasSubstr("t[x][swizzle(x, 4 * y)]")));
}

TEST(Rewriting, ReachesAnArrayInsideASharedStruct) {
  const std::string text =
      transpose("struct Storage { int n; float a[32][32]; };", "__shared__ Storage s;", "s.a[y][x]", "s.a[x][y]");
  EXPECT_THAT(padded(text), HasSubstr("float a[32][33];"));
  EXPECT_THAT(swizzled(text), HasSubstr("s.a[x][swizzle(x, y)]"));
}

TEST(Rewriting, NeverGrowsDynamicMemoryBehindTheLaunchsBack) {
  const FixSearch search = fixesFor(transpose("#pragma bankscope dynamic_smem(4096)", "extern __shared__ float t[];",
                                              "t[y * 32 + x]", "t[x * 32 + y]"));
  ASSERT_EQ(search.fixes.size(), 1U);
  EXPECT_EQ(titleOf(search.fixes[0]), "Swizzle: t[i ^ ((i >> 5) & 31)]");
}

TEST(Rewriting, RewritesAnIndexExpression) {
  const FixSearch search = fixesFor("// A column.\nlane * 32\n");
  EXPECT_EQ(search.fixes.at(0).text, "// A column.\nlane * 33\n");
  EXPECT_THAT(search.note, HasSubstr("the data must be laid out to match"));
  EXPECT_EQ(fixesFor("#define S 32\nlane * S").fixes.at(0).text, "#define S 33\nlane * S");
  EXPECT_THAT(fixesFor("#pragma bankscope block(64)\na[tid * 2] = 0").fixes.at(0).text,
              HasSubstr("a[PADDED(tid * 2)] = 0"));
}

TEST(Declining, StillShowsTheLayout) {
  const std::string text = transpose("__device__ float at(const float* a, int i) { return a[i]; }",
                                     "__shared__ float t[1024];", "t[y * 32 + x]", "at(t, x * 32 + y) + at(in, x)");
  EXPECT_THAT(swizzled(text), AllOf(HasSubstr("calls at with something else"), HasSubstr("t[i + i / 32]"),
                                    Not(HasSubstr("__global__"))));
}

TEST(Declining, NamesTheAccessThatWasNotAnalysed) {
  const FixSearch search =
      fixesFor(transpose("", "__shared__ float t[32][32];", "t[y][x]", "t[x][y] + t[0][(int)in[0]]"));
  EXPECT_TRUE(search.fixes.empty());
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("t[0][(int)in[0]] on line 8 was not analysed"));
}

TEST(Declining, ASharedPadDoesNotChangeAnArrayThatWasNotAnalysed) {
  const std::string text = transpose("#define PAD 0", "__shared__ float t[32][32 + PAD], u[32][32 + PAD];", "t[y][x]",
                                     "t[x][y] + mystery(&u[0][0], 32)");
  EXPECT_THAT(padded(text), AllOf(HasSubstr("#define PAD 0"), HasSubstr("t[32][32 + PAD + 1], u[32][32 + PAD]")));
}

TEST(Declining, MindsWhatAnotherLaunchWouldRun) {
  const auto with = [](std::string_view load) { return transpose("", "__shared__ float t[32][32];", "t[y][x]", load); };
  EXPECT_THAT(padded(with("t[x][y] + in[sizeof(t[0])]")), Not(HasSubstr("t[32][33]")));
  EXPECT_THAT(padded(with("t[x][y] + in[&t[x][0] - &t[0][0]]")), HasSubstr("subtracts"));
  EXPECT_THAT(padded(with("blockIdx.x ? (*(float4*)&t[x][0]).x : t[x][y]")), HasSubstr("did not run"));
  EXPECT_THAT(padded(with("blockIdx.x ? outside(&t[0][0], 32) : t[x][y]")), HasSubstr("hands it to outside"));
  EXPECT_THAT(padded(transpose("", "__shared__ float t[32][32];\n  float* p = &t[0][0];", "t[y][x]",
                               "blockIdx.x ? p[x * 32] : t[x][y]")),
              HasSubstr("p[padded(x * 32)]"));
}

TEST(Rewriting, SplitsNoIndexThatDependsOnAnArgument) {
  const FixSearch search = fixesFor(R"(#pragma bankscope arg(n, 1)
__global__ void k(float* out, int n) {
  __shared__ float t[1024];
  float* p = t + threadIdx.x * 32;
  for (int i = 0; i < n; ++i) p[i] = i;
  for (int i = 0; i < n; ++i) out[i] = t[threadIdx.x * 32 + i];
})");
  ASSERT_FALSE(search.fixes.empty());
  for (const Fix& fix : search.fixes) EXPECT_THAT(fix.text, HasSubstr("(p - t + i)]"));
}

TEST(Ranking, AtEqualCostMoreBlocksComeFirst) {
  // Five blocks of 44 KiB and the system's share fit in 228 KiB, and only four once rows are padded.
  const FixSearch search = fixesFor("__shared__ float t[352][32];\nt[lane][0];");
  EXPECT_EQ(search.fixes.at(0).after.blocks, 5);
  const auto pad = std::ranges::find(search.fixes, LayoutKind::Pad, [](const Fix& fix) { return fix.changes[0].kind; });
  ASSERT_NE(pad, search.fixes.end());
  EXPECT_THAT(gainOf(search.before, pad->after), HasSubstr("5 → 4 blocks"));
}

}  // namespace
}  // namespace bankscope
