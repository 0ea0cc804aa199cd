// Both readers must take the same kernel and the same launch.

#include "pipeline/analyze.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

TEST(CompiledLaunch, EachKernelThatTheSourceOffersCanBeChosen) {
  SKIP_WITHOUT_COMPILER();
  const auto kernel = [](std::string_view parameters, int stride) {
    return fmt::format(
        "__global__ void k({}) {{ __shared__ int s[1024]; s[threadIdx.x * {}] = x[0]; __syncthreads(); x[1] = s[0]; "
        "}}\n",
        parameters, stride);
  };
  const std::string text = "#pragma bankscope block(32)\ntypedef unsigned Count;\n" + kernel("float* x", 1) +
                           kernel("int* x, const Count n, size_t m", 2) + "namespace a {" + kernel("int* x", 4) + "}";
  const std::vector<std::string> offered = analyze({"k.cu", text}).outline.kernels;
  ASSERT_EQ(offered.size(), 3);
  const Project project;
  EXPECT_EQ(exactWavefronts(project.compile(text)), 1);
  for (std::size_t at = 0; at < offered.size(); ++at) {
    const Analysis analysis = project.compile(text, {.settings = {{"kernel", offered[at]}}});
    EXPECT_EQ(exactWavefronts(analysis), 1 << at) << offered[at];
    EXPECT_EQ(analysis.written.report.totals[OpGroup::Store].wavefronts, 1 << at);
    EXPECT_EQ(analysis.outline.kernels, offered);
  }
}

TEST(CompiledLaunch, TheGuessIsThatOfTheSourceReader) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis = Project().compile(contentsOf(dataPath("launch/errors_on_a_guess.cu")));
  EXPECT_EQ(analysis.launch().block, Dim3{16});
  EXPECT_FALSE(analysis.compiled.report.complete);
  EXPECT_FALSE(analysis.hasWritten());
}

TEST(CompiledLaunch, TheLastBlockOfMachineCodeIsChecked) {
  SKIP_WITHOUT_COMPILER();
  Project project;
  project.add("k.cu",
              "__global__ void k(float* x) { __shared__ float s[64];\n"
              "  s[threadIdx.x + blockIdx.x] = x[0]; __syncthreads(); x[1] = s[3]; }\n");
  project.run(toolchain::Tool::Nvcc, {"-cubin", "-arch=sm_90", "k.cu", "-o", "k.cubin"});
  EXPECT_EQ(project.open("k.cubin", {{"block", "32"}, {"dynamic_smem", "0"}, {"grid", "33"}}).outcome(), Outcome::Done);
  EXPECT_THAT(problemsOf(project.open("k.cubin", {{"block", "32"}, {"dynamic_smem", "0"}, {"grid", "34"}})),
              testing::HasSubstr("out-of-bounds: in the grid's last block"));
}

}  // namespace
}  // namespace bankscope::test
