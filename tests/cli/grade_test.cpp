#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using Replacements = std::vector<std::pair<std::string, std::string>>;

constexpr auto paddedTranspose = R"(constexpr int TILE = 32;
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE + 1];
  int x = threadIdx.x, bx = blockIdx.x * TILE, by = blockIdx.y * TILE;
  for (int y = threadIdx.y; y < TILE; y += 8) tile[y][x] = in[(by + y) * n + bx + x];
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += 8) out[(bx + y) * n + by + x] = tile[x][y];
}
void run(const float* a, float* b) { transpose<<<dim3(4, 4), dim3(32, 8)>>>(a, b, 128); }
)";

constexpr auto longSum = R"(#pragma bankscope block(256) arg(n, 65536)
__global__ void sum(const float* in, float* out, int n, float scale) {
  __shared__ float s[256];
  int t = threadIdx.x;
  float own = 0;
  for (int i = t; i < n; i += 256) own += in[i];
  s[t] = own;
  for (int h = 128; h > 0; h /= 2) { __syncthreads(); if (t < h) s[t] += s[t + h]; }
  if (t == 0) *out = scale * s[0];
}
)";

std::string edited(std::string text, const Replacements& edits) {
  for (const auto& [old, fresh] : edits) {
    EXPECT_THAT(text, HasSubstr(old));
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
      text.replace(at, old.size(), fresh);
  }
  return text;
}

/// "bug: line 7: ..."
std::string verdictOn(const std::string& reference, const Replacements& edits) {
  const Project project;
  const CommandResult result =
      runCommand({"grade", "--json", "--against", project.add("reference.cu", reference).string(),
                  project.add("own.cu", edited(reference, edits)).string()});
  if (result.status == 2) return result.err;
  const auto row = nlohmann::json::parse(result.out)["files"].at(0);
  EXPECT_EQ(result.status, row["verdict"] == "pass" ? 0 : 1);
  return row["verdict"].get<std::string>() + ": " + row["reason"].get<std::string>();
}

TEST(Grade, GivesEachKindOfTransposeItsVerdict) {
  const std::pair<std::string, std::string> noPad{"TILE + 1", "TILE"};
  const std::vector<std::pair<Replacements, std::string>> cases{
      {{{"TILE + 1", "35"},
        {"in,", "idata,"},
        {"in[", "idata["},
        {"out", "odata"},
        {"int n", "int w"},
        {"* n", "* w"},
        {"transpose", "mine"}},
       "pass"},
      {{noPad, {"tile[y][x]", "tile[y][x ^ y]"}, {"tile[x][y]", "tile[x][x ^ y]"}}, "pass"},
      {{{"bx = blockIdx.x", "bx = (blockIdx.x + blockIdx.y + 1) % gridDim.x"}}, "pass"},
      {{noPad}, "conflicts: it has 992 conflicts: the load on line 7 is 32-way"},
      {{noPad, {"dim3(32, 8)", "dim3(1, 1)"}}, "conflicts"},
      {{noPad, {"constexpr", "#pragma bankscope block(1, 1) arg(n, 0) data(in, 0) arch(sm_13)\nconstexpr"}},
       "conflicts: it has 992"},
      {{noPad, {"tile[x][y]", "tile[x][x ^ y]"}}, "wrong-output: out[1] is in[129], and should be in[128]"},
      {{{"tile[x][y]", "tile[y][x]"}}, "wrong-output"},
      {{{"float tile", "int tile"}}, "wrong-output"},
      {{{"out[(bx + y) * n + by + x] = ", ""}}, "wrong-output: out[0] is never written"},
      {{{"tile[y][x] = in", "in"}}, "wrong-output"},
      {{{"out[(bx + y) * n + by + x]", "out[(by + y) * n + bx + x]"}}, "wrong-output"},
      {{{"  __syncthreads();", ""}}, "bug: line"},
      {{{"tile[x][y]", "tile[x + 1][y]"}}, "bug"},
      {{{"  __syncthreads();", "  for (int i = 0; i >= 0; i = 1 - i) __syncthreads();"}}, "not-analysed"},
      {{{"= tile[x][y]", "= helper(tile[x][y])"}}, "not-analysed"},
      {{{"__syncthreads();", "__syncthreads()"}}, "unreadable: line 6"},
      {{{", int n)", ")"}}, "unreadable: its kernel takes 2 parameters"}};
  for (const auto& [edits, verdict] : cases)
    EXPECT_THAT(verdictOn(paddedTranspose, edits), testing::StartsWith(verdict)) << edits.back().second;
}

TEST(Grade, AllowsForTheOrderOfASumButNotForOneLostTerm) {
  EXPECT_EQ(verdictOn(longSum, {{"int i = t; i < n; i += 256", "int i = 256 * t; i < 256 * t + 256; ++i"}}), "pass: ");
  EXPECT_THAT(verdictOn(longSum, {{"i < n;", "i < n - 1;"}}), HasSubstr("wrong-output"));
  EXPECT_THAT(verdictOn(longSum, {{"scale * ", ""}}), HasSubstr("wrong-output"));
}

TEST(Grade, FollowsARaggedGridAndItsGuards) {
  const std::string ragged =
      edited(paddedTranspose, {{"tile[y][x] = in", "if (by + y < n && bx + x < n) tile[y][x] = in"},
                               {"out[(bx", "if (bx + y < n && by + x < n) out[(bx"},
                               {"128", "100"}});
  EXPECT_EQ(verdictOn(ragged, {{"bx = blockIdx.x", "bx = (blockIdx.x + blockIdx.y + 1) % gridDim.x"}}), "pass: ");
  // The first block of the last row reads up to row 127 and column 31.
  EXPECT_THAT(verdictOn(ragged, {{"if (by + y < n && bx + x < n)", ""}}),
              HasSubstr("not-analysed: it reads in[12731]"));
  EXPECT_THAT(verdictOn(ragged, {{"  int x", "  if (blockIdx.y == 2) return;\n  int x"}}),
              testing::Not(HasSubstr("pass")));
}

TEST(Grade, HoldsASumAcrossBlocksToItsAtomic) {
  const std::string atomic =
      edited(longSum, {{"*out = scale * s[0]", "atomicAdd(out, s[0])"}, {"65536)", "1024) grid(4)"}});
  EXPECT_EQ(verdictOn(atomic, {{"own += in[i]", "own = fmaf(in[i], 1.0f, own)"}}), "pass: ");
  EXPECT_THAT(verdictOn(atomic, {{"atomicAdd(out, s[0])", "*out += s[0]"}}), HasSubstr("without an atomic"));
}

TEST(Grade, PassesNoKernelThatOnlyPretendsOrAsksForTooFewBytes) {
  EXPECT_THAT(verdictOn(paddedTranspose, {{"= tile[x][y]", "= in[(by + x) * n + bx + y]"}}),
              HasSubstr("not-analysed: it never reads"));
  const std::string dynamic = edited(
      paddedTranspose, {{"__shared__ float tile[TILE]", "extern __shared__ float tile[]"}, {"8)>>>", "8), 4224>>>"}});
  EXPECT_THAT(verdictOn(dynamic, {{"4224", "4096"}}), testing::StartsWith("bug"));
}

TEST(Grade, UsesTheReferencesDataWhateverTheSubmissionsConstants) {
  const std::string reference = R"(#define STEP 32
#pragma bankscope block(32) data(keys, i * STEP)
__global__ void k(const int* keys, int* out) { __shared__ int s[1100]; int at = keys[threadIdx.x]; at += at / 32; s[at] = at % 33; out[threadIdx.x] = s[at]; })";
  EXPECT_THAT(verdictOn(reference, {{"STEP 32", "STEP 1"}, {"at += at / 32;", ""}, {"at % 33", "at % 32"}}),
              HasSubstr("62 conflicts"));
}

TEST(Grade, RefusesAReferenceThatCannotServe) {
  EXPECT_THAT(verdictOn(edited(longSum, {{"block(256)", ""}}), {}), HasSubstr("its block is not known"));
  EXPECT_THAT(verdictOn(edited(longSum, {{"__syncthreads();", ""}}), {}), HasSubstr("no barrier between"));
  EXPECT_THAT(verdictOn(edited(longSum, {{"scale * s[0]", "helper(s[0])"}}), {}),
              HasSubstr("out[0] cannot be worked out"));
  EXPECT_THAT(verdictOn(edited(longSum, {{"*out = ", ""}}), {}), HasSubstr("writes nothing"));
}

TEST(Grade, TakesAFolderAsStudentsHandItIn) {
  const Project project;
  const std::string reference = project.add("class/reference.cu", paddedTranspose).string();
  project.add("class/a, \"b\"/My Work.CU", "\xEF\xBB\xBF" + edited(paddedTranspose, {{"\n", "\r\n"}}));
  project.add("class/a, \"b\"/README.md", "I padded it.");
  project.add("class/b/src/main.cu", "constexpr int TILE = 32;\n#include \"k.cuh\"\n");
  project.add("class/b/include/k.cuh", edited(paddedTranspose, {{"constexpr int TILE = 32;", ""}}));
  project.add("class/c/essay.pdf", std::string("%PDF\0\0", 6));
  project.add("class/d.cu", "#include \"reference.cu\"\n");
  project.add("class/__MACOSX/._x.cu", "litter");
  project.add("class/=1+1", paddedTranspose);
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(project.path("class"));
  const CommandResult result = runCommand({"grade", "--against", reference, "."});
  std::filesystem::current_path(before);
  EXPECT_EQ(result.status, 1);
  // A block stores 32 rows, and loads 32 columns.
  EXPECT_THAT(
      result.out,
      testing::StartsWith(
          "file,verdict,wavefronts,conflicts,reason\n./=1+1,pass,64,0,\n\"a, \"\"b\"\"/My Work.CU\",pass,64,0,\n"
          "b/src/main.cu,pass,64,0,\nc/essay.pdf,unreadable,,,"));
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 6);
  EXPECT_THAT(result.out, HasSubstr("d.cu,not-analysed"));
}

}  // namespace
}  // namespace bankscope::test
