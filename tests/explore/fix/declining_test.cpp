#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/scripts.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The textbook's transpose of `t`, with more statements before its store.
std::string transposeWith(std::string_view above, std::string_view statements) {
  return transpose(above, fmt::format("__shared__ float t[32][32];\n{}", statements), "t[y][x]", "t[x][y]");
}

bool offers(const std::string& text, LayoutKind kind) {
  return std::ranges::any_of(fixesFor(text).fixes, [&](const Fix& fix) { return fix.changes.front().kind == kind; });
}

void expectOnlyAPad(const std::string& text) {
  EXPECT_TRUE(offers(text, LayoutKind::Pad)) << text;
  EXPECT_FALSE(offers(text, LayoutKind::Swizzle)) << text;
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

TEST(Declining, AnAddressForCodeThatDidNotRun) {
  for (const char* statements : {"#if __CUDA_ARCH__ < 800\n__pipeline_memcpy_async(&t[y][x / 4 * 4], in, 16);\n#endif",
                                 "if (blockIdx.x) copy16(&t[y][x / 4 * 4]);", "float* both[2] = {t[0], out};",
                                 "if (blockIdx.x) for (float each : t[y]) *out++ = each;"}) {
    const std::string text = transposeWith(
        R"(__device__ void copy16(float* to) { asm("" :: "l"(__cvta_generic_to_shared(to))); })", statements);
    EXPECT_THAT(padded(text), HasSubstr("code that did not run")) << statements;
    EXPECT_TRUE(fixesFor(text).fixes.empty()) << statements;
  }
  EXPECT_THAT(swizzled(transposeWith("", "if (blockIdx.x) atomicAdd(&t[y][x], 1);")),
              HasSubstr("atomicAdd(&t[y][swizzle(y, x)], 1)"));
}

TEST(Declining, AHaloIsNoPad) {
  const auto stencil = [](std::string_view edge) {
    return fmt::format(
        "#pragma bankscope block(16, 16)\n__shared__ float s[16][17];\ns[ty][tx] = in[tid];\nif (blockIdx.x) {} = 0;\n",
        edge);
  };
  EXPECT_THAT(padded(stencil("s[ty][tx]")), HasSubstr("s[16][16]"));
  for (const Fix& fix : fixesFor(stencil("s[ty][16]")).fixes) EXPECT_THAT(fix.text, Not(HasSubstr("s[16][16]")));
}

TEST(Declining, APitchThatAnIndexWhichDidNotRunWouldNotFollow) {
  const auto with = [](std::string_view index) {
    return transpose("#define W 32", fmt::format("__shared__ float t[32 * W];\nif (blockIdx.x) t[{}] = 0;", index),
                     "t[y * W + x]", "t[x * W + y]");
  };
  EXPECT_TRUE(offers(with("y * W"), LayoutKind::Pad));
  EXPECT_FALSE(offers(with("y * 32"), LayoutKind::Pad));
}

TEST(Declining, ASharedPadDoesNotChangeAnArrayThatIsCastInCodeThatDidNotRun) {
  const std::string text = transpose(
      "#define PAD 0",
      "__shared__ float t[32][32 + PAD], u[32][32 + PAD];\nif (blockIdx.x) *(float4*)&u[y][0] = {};\nu[y][x] = 0;",
      "t[y][x]", "t[x][y]");
  EXPECT_THAT(padded(text), HasSubstr("t[32][32 + PAD + 1], u[32][32 + PAD]"));
}

TEST(Declining, APadUnderAFlatPointerThatMovesTwice) {
  EXPECT_FALSE(offers(transposeWith("", "float* p = &t[0][0] + 5;\nif (blockIdx.x) p[x] = 0;"), LayoutKind::Pad));
}

TEST(Declining, ASwizzleWhoseRowCannotBeRepeated) {
  // Out of scope, though a script is lent a `tx` of its own.
  expectOnlyAPad(transpose("__device__ float pick(const float* row, int j) { return row[j]; }",
                           "__shared__ float t[32][32];\nint tx = threadIdx.x;", "t[y][x]", "pick(t[tx], y)"));
  expectOnlyAPad(transposeWith("", "float* row = t[y];\nauto clear = [row](int j) { row[j] = 0; };\nclear(x);"));
  expectOnlyAPad(transposeWith("", "int r = 0;\nif (blockIdx.x) out[0] = t[r++][x];"));
  expectOnlyAPad(transposeWith("", "int r = y;\nfloat* row = t[r];\nif (blockIdx.x) ++r;\nrow[x] = 0;"));
  expectOnlyAPad(transposeWith("", "float* row = t[y];\nif (blockIdx.x) row = t[31 - y];\nrow[x] = 0;"));
}

TEST(Declining, APointerThatMayPointElsewhere) {
  expectOnlyAPad(transposeWith("", "float* row = blockIdx.x ? out : t[y];\nrow[x] = 0;"));
  expectOnlyAPad(transposeWith("", "float* row = t[y];\nif (blockIdx.x) row = out;\nrow[x] = 0;"));
}

TEST(Declining, ASwizzleOfATemplateWithSeveralSizes) {
  const std::string generic = R"(template <int N> __global__ void k(float* out) {
  __shared__ float t[N][N];
  out[0] = t[threadIdx.x][threadIdx.y];
}
void large(float* out) { k<32><<<1, dim3(32, 32)>>>(out); }
)";
  EXPECT_TRUE(offers(generic, LayoutKind::Swizzle));
  expectOnlyAPad(generic + "void small(float* out) { k<24><<<1, dim3(24, 24)>>>(out); }");
}

TEST(Declining, NewIndicesWhereAnotherArmDeclaresTheArrayToo) {
  expectOnlyAPad(transpose("", "#ifdef WIDE\n__shared__ float t[32][40];\n#else\n__shared__ float t[32][32];\n#endif",
                           "t[y][x]", "t[x][y]"));
}

TEST(Declining, APadThatATypedefWouldNotFollow) {
  const std::string text = transposeWith("typedef float Row[32];\n__device__ void clear(Row* rows) { rows[1][2] = 0; }",
                                         "if (blockIdx.x) clear(t);");
  EXPECT_FALSE(offers(text, LayoutKind::Pad));
  EXPECT_THAT(swizzled(text), HasSubstr("rows[1][swizzle(1, 2)]"));
}

TEST(Declining, ASwapOfAnArrayThatIsAlsoFlat) {
  const auto with = [](std::string_view load) { return transpose("", "__shared__ float t[32][64];", "t[x][y]", load); };
  EXPECT_TRUE(offers(with("t[x][y]"), LayoutKind::Swap));
  EXPECT_FALSE(offers(with("(&t[0][0])[x * 64 + y]"), LayoutKind::Swap));
}

TEST(Declining, APointerThatMayLeaveItsRow) {
  for (const std::string use :
       {"cell[blockIdx.x * 32] = 0;", "cell[blockIdx.x] = 0;", "cell += blockIdx.x; *cell = 0;"}) {
    const std::string text = transposeWith("", "float* cell = &t[1][2];\n" + use + "\n__syncthreads();");
    EXPECT_THAT(padded(text), HasSubstr("from one of its rows into the next")) << use;
  }
}

TEST(Declining, ASwizzleWhereARowsStartHasNoIndex) { expectOnlyAPad(transposeWith("", "if (blockIdx.x) *t[y] = 0;")); }

TEST(Declining, ASwizzleOfExtentsThatAnIfChooses) {
  expectOnlyAPad(transpose("#ifdef SMALL\n#define N 24\n#else\n#define N 32\n#endif", "__shared__ float t[N][N];",
                           "t[y][x]", "t[x][y]"));
}

TEST(Declining, AllButTheWorstOfManyArrays) {
  std::string text = "#pragma bankscope block(32)\n";
  for (int array = 0; array < 13; ++array)
    text += fmt::format("__shared__ float t{0}[4][32];\nt{0}[lane % {1}][0];\n", array, array == 5 ? 2 : 4);
  const FixSearch search = fixesFor(text);
  EXPECT_EQ(search.fixes.at(0).after.compiled, 12 + 2);
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("only the worst 12 were searched. The next is t5"));
}

TEST(Declining, ALongerStructThatIsPartOfAnother) {
  const std::string text = kernel("struct Pair { float a, b; };\nstruct Body { Pair at; };",
                                  "__shared__ Pair p[32];\nif (y == 0) p[x].a = in[x];");
  EXPECT_THAT(fixed(text, LayoutKind::StructPad), HasSubstr("line 3 may rely on the size of Pair"));
}

TEST(Declining, ALongerMemberOfAStructThatGlobalMemoryHolds) {
  const std::string text = transpose("struct Tile { float a[1024]; };\nvoid f(Tile* all);", "__shared__ Tile s;",
                                     "s.a[y * 32 + x]", "s.a[x * 32 + y]");
  EXPECT_FALSE(offers(text, LayoutKind::Skew));
  EXPECT_TRUE(offers(text, LayoutKind::Swizzle));
}

}  // namespace
}  // namespace bankscope::test
