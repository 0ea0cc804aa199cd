#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/scripts.h"
#include "explore/fix/summary.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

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

TEST(Rewriting, PutsTheHelperAboveAConditionalThatSomeUsesAreOutside) {
  const std::string text =
      transpose("#ifdef DEBUG\n__device__ void clear(float t[32][32]) { t[1][2] = 0; }\n#endif",
                "__shared__ float t[32][32];\n#ifdef DEBUG\nclear(t);\n#endif", "t[y][x]", "t[x][y]");
  EXPECT_THAT(swizzled(text), AllOf(HasSubstr("{ return column ^ row; }\n\n#ifdef DEBUG\n__device__ void clear"),
                                    HasSubstr("t[1][swizzle(1, 2)]")));
}

TEST(Rewriting, AHelperCanBeCalledFromAFunctionThatIsForTheHostToo) {
  const std::string text = transpose("__host__ __device__ float at(float t[32][32], int i, int j) { return t[i][j]; }",
                                     "__shared__ float t[32][32];", "t[y][x]", "at(t, x, y)");
  EXPECT_THAT(swizzled(text), HasSubstr("__host__ __device__ __forceinline__ int swizzle("));
}

TEST(Rewriting, ReachesPrototypes) {
  const std::string text = transpose("__device__ float at(float[][32], int, int);", "__shared__ float t[32][32];",
                                     "t[y][x]", "at(t, x, y)") +
                           "__device__ float at(float a[][32], int i, int j) { return a[i][j]; }";
  EXPECT_THAT(padded(text), AllOf(HasSubstr("at(float[][33], int, int);"), HasSubstr("at(float a[][33], int i")));
  EXPECT_THAT(swizzled(text), HasSubstr("return a[i][swizzle(i, j)];"));
}

TEST(Rewriting, ReachesMemberFunctions) {
  const std::string text = transpose(R"(struct Tile {
  __device__ float& at(int i, int j) { return a[i][j]; }
  __device__ void clear() { this->a[1][2] = 0; }
  float a[32][32];
};)",
                                     "__shared__ Tile s;", "s.at(y, x)", "s.a[x][y]");
  EXPECT_THAT(padded(text), HasSubstr("float a[32][33];"));
  EXPECT_THAT(swizzled(text), AllOf(HasSubstr("return a[i][swizzle(i, j)];"), HasSubstr("this->a[1][swizzle(1, 2)]")));
}

TEST(Rewriting, ChangesTogetherTheArraysThatShareAPointer) {
  const std::string text = transpose("", "__shared__ float a[1024], b[1024];\nfloat* p = blockIdx.x ? b : a;",
                                     "p[y * 32 + x]", "a[x * 32 + y] + b[x]");
  EXPECT_THAT(fixed(text, LayoutKind::Skew), AllOf(HasSubstr("b[1024 + 1024 / 32]"), HasSubstr("b[padded(x)]")));
}

TEST(Rewriting, TakesWholeOffsetsThroughAPointerThatDidNotRun) {
  const std::string text = transpose("", "__shared__ float t[1024];\nfloat* p = t + 5;\nif (blockIdx.x) p[x] = 0;",
                                     "t[y * 32 + x]", "t[x * 32 + y]");
  EXPECT_THAT(swizzled(text), AllOf(HasSubstr("p = t + 5;"), HasSubstr("t[swizzle(p - t + x)] = 0")));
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
}  // namespace bankscope::test
