// `fix --compile`, and fixes in headers.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

nlohmann::json confirmed(const std::string& script) {
  return nlohmann::json::parse(runCommand({"fix", "-", "--compile", "--json"}, script).out);
}

TEST(ConfirmedFixes, TakeTheirFiguresFromTheMachineCodeAndMustCompile) {
  SKIP_WITHOUT_COMPILER();
  // Only nvcc sees this header, which takes the name of a swizzle's helper.
  const Project project;
  const std::string option =
      "-include " + project.add("first.h", "struct swizzle {};\n#define swizzle swizzle::\n").string();
  const auto report = nlohmann::json::parse(
      runCommand({"fix", dataPath("kernels/transpose.cu"), "--compile", "--json", "--nvcc-option=" + option}).out);
  EXPECT_EQ(report["compiled_from"], "sass");
  EXPECT_EQ(report["before"]["compiled"], 32 + 32 * 32);
  ASSERT_EQ(report["fixes"].size(), 1U);
  EXPECT_EQ(report["fixes"][0]["after"]["compiled"], 64);
  EXPECT_GT(report["fixes"][0]["after"]["registers"], 0);
  EXPECT_THAT(report["withdrawn"].at(0)["reason"].get<std::string>(), HasSubstr("it does not compile"));
}

TEST(ConfirmedFixes, SetThePadOfAKernelThatOnlyTheMachineCodeShows) {
  SKIP_WITHOUT_COMPILER();
  const nlohmann::json report = confirmed(contentsOf(dataPath("sass/wmma_tile.cu")));
  EXPECT_THAT(report["fixes"].at(0)["diff"].get<std::string>(), HasSubstr("+constexpr int PAD = 8;"));
  EXPECT_EQ(report["fixes"][0]["after"]["compiled"], report["before"]["floor"]);
}

TEST(ConfirmedFixes, LeaveAConstantThatDoesMoreThanSetALayout) {
  SKIP_WITHOUT_COMPILER();
  const std::string kernel = contentsOf(dataPath("sass/wmma_tile.cu"));
  const auto with = [&](std::string_view old, std::string_view fresh) {
    std::string text = kernel;
    return confirmed(text.replace(text.find(old), old.size(), fresh));
  };
  for (const nlohmann::json& report :
       {with("[step], 64 + PAD", "[step], 64"), with("sums[n], 64,", "sums[n], 64 + PAD,"),
        with("  const int warp", "  if (k == 1) c[threadIdx.x * (64 + PAD)] = 1;\n  const int warp"),
        with("__global__", "int rows() { return 64 + PAD; }\n#pragma bankscope kernel(wmma_tile)\n__global__")}) {
    EXPECT_THAT(report["fixes"], IsEmpty());
    EXPECT_EQ(report["advice"].at(0)["layout"]["title"], "Pad rows of as to 72");
  }
}

constexpr auto header =
    "\xEF\xBB\xBF#pragma once\r\n"
    "#include \"sizes.h\"\r\n"
    "__global__ void k(const float* in, float* out) {\r\n"
    "  __shared__ float tile[SIDE][SIDE];\r\n"
    "  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * SIDE + threadIdx.x];\r\n"
    "  __syncthreads();\r\n"
    "  out[threadIdx.y * SIDE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];\r\n"
    "}";
constexpr auto launcher = "#include \"all.h\"\nvoid run(float* p) { k<<<1, dim3(32, 32)>>>(p, p + 1024); }\n";

class FixInAHeader : public testing::Test {
 protected:
  FixInAHeader() {
    project.add("all.h", "#include \"kernels/k.cuh\"\n");
    project.add("kernels/sizes.h", "#define SIDE 32\n");
    project.add("kernels/k.cuh", header);
  }

  Project project;
  std::string script = project.add("main.cu", launcher).string();
};

TEST_F(FixInAHeader, IsMadeThere) {
  EXPECT_THAT(runCommand({"fix", script}).out,
              AllOf(HasSubstr("kernels/k.cuh\n@@ -3,3 +3,3 @@"), HasSubstr("1,056 → 64")));
  EXPECT_EQ(contentsOf(project.path("kernels/k.cuh")), header);
  EXPECT_EQ(runCommand({"fix", script, "--in-place"}).status, 0);
  std::string padded = header;
  padded.insert(padded.find("];"), " + 1");
  EXPECT_EQ(contentsOf(project.path("kernels/k.cuh")), padded);
  EXPECT_EQ(contentsOf(script), launcher);
}

TEST_F(FixInAHeader, IsPastedIntoAnOutputFile) {
  const std::string out = project.path("fixed.cu").string();
  EXPECT_THAT(runCommand({"fix", script, "-o", out}).err, HasSubstr("--in-place"));
  EXPECT_EQ(runCommand({"analyze", out, "--max-conflicts", "0", "-I", project.path("kernels").string()}).status, 0);
  EXPECT_EQ(contentsOf(project.path("kernels/k.cuh")), header);
}

TEST_F(FixInAHeader, ReachesATemplateStructThatTwoHeadersInclude) {
  const std::string tile =
      "#pragma once\ntemplate <int N> struct Tile { float at[N][N]; };\n"
      "template <int N> __device__ void fill(Tile<N>& t) { t.at[threadIdx.x][0] = 1; }\n";
  const std::string use =
      "#pragma once\n#include \"tile.h\"\n"
      "__device__ float first(const Tile<32>& t) { return t.at[0][threadIdx.x]; }\n";
  project.add("tile.h", tile);
  project.add("use.h", use);
  project.add("main.cu",
              "#pragma bankscope block(32)\n#include \"tile.h\"\n#include \"use.h\"\n"
              "__global__ void k(float* out) {\n"
              "  __shared__ Tile<32> t;\n  fill(t);\n  __syncthreads();\n  out[threadIdx.x] = first(t);\n}\n");
  EXPECT_THAT(runCommand({"fix", script, "--in-place"}).out, HasSubstr("33 → 2"));
  EXPECT_THAT(contentsOf(project.path("tile.h")), HasSubstr("float at[N][N + 1];"));
  EXPECT_EQ(contentsOf(project.path("use.h")), use);
}

TEST_F(FixInAHeader, ReachesAStructThatIsOnlyDefinedThere) {
  project.add("tile.h",
              "template <int N> struct Tile {\n  float v[N][N];\n"
              "  __device__ float& at(int r, int c) { return v[r][c]; }\n};\n");
  project.add("main.cu",
              "#pragma bankscope block(32)\n#include \"tile.h\"\n__global__ void k(float* out) {\n"
              "  __shared__ Tile<32> t;\n  t.at(threadIdx.x, 0) = 1;\n  __syncthreads();\n"
              "  out[threadIdx.x] = t.at(31 - threadIdx.x, 0);\n}\n");
  EXPECT_THAT(runCommand({"fix", script, "--in-place"}).out, HasSubstr("64 → 2"));
  EXPECT_THAT(contentsOf(project.path("tile.h")), HasSubstr("float v[N][N + 1];"));
}

TEST_F(FixInAHeader, IsDeclinedAtTheHeadersOwnLine) {
  std::string text = header;
  project.add("kernels/k.cuh", text.insert(text.size() - 1, "  if (blockIdx.x) *out = ((float4*)tile)[1].x;\r\n"));
  EXPECT_THAT(runCommand({"fix", script}).out, HasSubstr("line 8 of k.cuh reaches it through a cast"));
}

}  // namespace
}  // namespace bankscope::test
