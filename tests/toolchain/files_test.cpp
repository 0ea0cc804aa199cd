// Files of machine code, made on the spot as their users make them.

#include <cstring>

#include <elf.h>

#include "toolchain/code_file.h"
#include "toolchain/cubin.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using toolchain::Tool;

/// Its two warps store to words 0, `stride`, 2 `stride` and so on of the dynamic allocation.
constexpr const char* stridedPtx = R"(/* As Triton writes it. */
.version 8.0
.target sm_80
.address_size 64
.extern .shared .align 16 .b8 global_smem[];
// .visible .entry commented_out(
.visible .entry strided(.param .u64 data, .param .u32 stride) {
  .reg .b32 %r<8>;
  .reg .b64 %rd<2>;
  ld.param.u32 %r1, [stride];
  mov.u32 %r2, %tid.x;
  mul.lo.u32 %r3, %r1, %r2;
  mov.u32 %r4, global_smem;
  mad.lo.u32 %r5, %r3, 4, %r4;
  st.volatile.shared.u32 [%r5], %r2;
  ret;
}
)";

TEST(Files, PtxTakesTritonsLaunchAndAsksForItsParameterByPlace) {
  SKIP_WITHOUT_TOOL(Ptxas);
  SKIP_WITHOUT_TOOL(Nvdisasm);
  const Project project;
  project.add("k.ptx", stridedPtx);
  project.add("k.json", R"({"name": "strided", "num_warps": 2, "shared": 8192})");
  const Analysis unknown = project.open("k.ptx");
  EXPECT_FALSE(unknown.compiled.report.complete);
  ASSERT_EQ(unknown.outline.missing.size(), 1U) << problemsOf(unknown);
  EXPECT_EQ(unknown.outline.missing.front().name, "1");

  const Analysis analysis = project.open("k.ptx", {{"arg", "1, 8"}});
  EXPECT_EQ(exactWavefronts(analysis), 2 * 8);
  EXPECT_EQ(analysis.launch().sharedBytes(), 8192U);
  EXPECT_EQ(analysis.launch().arch.capability, (Capability{8, 0}));

  project.add("k.json", R"({"name": "strided", "num_warps": 2, "sha)");
  EXPECT_THAT(problemsOf(project.open("k.ptx")), HasSubstr("is not as Triton writes it"));
  project.add("k.json", std::string("\xFF\xFE") + std::string("\"\0n\0u\0m\0_\0w\0a\0r\0p\0s\0\"\0", 22));
  EXPECT_THAT(problemsOf(project.open("k.ptx")), HasSubstr("UTF-16"));
  project.add("cr.ptx", QString(stridedPtx).replace('\n', '\r').toStdString());
  EXPECT_EQ(exactWavefronts(project.open("cr.ptx", {{"arg", "1, 8"}, {"block", "64"}})), 2 * 8);
  project.add("bad.ptx", QString(stridedPtx).replace("mul.lo", "mul.low").toStdString());
  EXPECT_THAT(problemsOf(project.open("bad.ptx")), HasSubstr("bad.ptx:12 compile: "));
}

TEST(Files, ACubinThatIsCutOrDamagedIsRefused) {
  SKIP_WITHOUT_TOOL(Ptxas);
  SKIP_WITHOUT_TOOL(Nvdisasm);
  const Project project;
  project.add("k.ptx", stridedPtx);
  project.run(Tool::Ptxas, {"-arch=sm_80", "k.ptx", "-o", "k.cubin"});
  // A cubin for sm_80 runs on sm_86, but not on sm_90.
  const Analysis analysis = project.open("k.cubin", {{"arg", "1, 4"}, {"block", "32"}, {"arch", "sm_86"}});
  EXPECT_EQ(exactWavefronts(analysis), 4);
  EXPECT_EQ(analysis.launch().arch.capability, (Capability{8, 6}));
  EXPECT_THAT(problemsOf(project.open("k.cubin", {{"arch", "H100"}})), HasSubstr("built for sm_80, and not for sm_90"));

  const std::string whole = contentsOf(project.path("k.cubin"));
  // CuPy 14 saves it so.
  project.add("cupy.cubin", std::string(40, 'c') + whole.substr(0, whole.size() - 1));
  EXPECT_EQ(exactWavefronts(project.open("cupy.cubin", {{"arg", "1, 4"}, {"block", "32"}})), 4);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(toolchain::readCubin(whole.substr(0, size))) << size;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = '\xFF';
    const auto cubin = toolchain::readCubin(damaged);
    EXPECT_TRUE(cubin ? cubin->kernels.size() <= 1 : cubin.error().diagnostics.front().code == DiagnosticCode::Io)
        << at;
  }
  Elf64_Ehdr header{};
  std::memcpy(&header, whole.data(), sizeof header);
  header.e_flags = 70 << 8 | 70;
  project.add("volta.cubin",
              std::string(reinterpret_cast<const char*>(&header), sizeof header) + whole.substr(sizeof header));
  EXPECT_THAT(problemsOf(project.open("volta.cubin")), HasSubstr("and not for sm_70"));
  project.add("cut.cubin", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(problemsOf(project.open("cut.cubin")), HasSubstr("io: this cubin is cut off or damaged"));
  std::filesystem::resize_file(project.path("cut.cubin"), std::uintmax_t{500} << 20);
  EXPECT_THAT(problemsOf(project.open("cut.cubin")), HasSubstr("limit: the file is larger than the limit of 256 MiB"));
}

TEST(Files, AnObjectOffersItsKernelsForEachGpu) {
  SKIP_WITHOUT_COMPILER();
  SKIP_WITHOUT_TOOL(Cuobjdump);
  const Project project;
  project.add("k.cu",
              storingWithStride("\n#if __CUDA_ARCH__ == 800\n2\n#else\n4\n#endif\n") + "__global__ void other() {}\n");
  project.run(Tool::Nvcc, {"-c", "-lineinfo", "k.cu", "-gencode=arch=compute_80,code=sm_80",
                           "-gencode=arch=compute_90,code=sm_90"});
  const auto kernels = toolchain::kernelsIn(project.path("k.o"), project.tools);
  ASSERT_EQ(kernels.value_or(std::vector<toolchain::ListedKernel>()).size(), 2U);
  EXPECT_EQ(kernels->front().symbol, "_Z1kPfi");
  EXPECT_THAT(kernels->front().targets, testing::ElementsAre("sm_80", "sm_90"));

  const Analysis unchosen = project.open("k.o");
  EXPECT_THAT(problemsOf(unchosen), HasSubstr("setting: this file has 2 kernels"));
  EXPECT_THAT(unchosen.outline.kernels, testing::ElementsAre("k", "other"));
  EXPECT_EQ(exactWavefronts(project.open("k.o", {{"kernel", "k"}, {"block", "32"}})), 4);
  EXPECT_EQ(exactWavefronts(project.open("k.o", {{"kernel", "k"}, {"block", "32"}, {"arch", "A100"}})), 2);
  EXPECT_THAT(problemsOf(project.open("k.o", {{"kernel", "k"}, {"arch", "sm_120"}})),
              HasSubstr("built for sm_80, sm_90"));

  std::filesystem::create_symlink("/bin/sh", project.path("shell"));
  EXPECT_THAT(problemsOf(project.open("shell")), HasSubstr("io: this binary file holds no CUDA code"));
}

TEST(Files, AreToldByTheirContentsAndNotTheirNames) {
  const Project project;
  EXPECT_EQ(toolchain::codeKindOf(project.add("a.cu", stridedPtx)), toolchain::CodeKind::Ptx);
  EXPECT_EQ(toolchain::codeKindOf(project.add("b.ptx", "// .version 8.0\nlane")), std::nullopt);
  EXPECT_EQ(toolchain::codeKindOf(dataPath("machine_code/strided.sass")), toolchain::CodeKind::Listing);
  EXPECT_EQ(toolchain::codeKindOf(programPath("bankscope")), toolchain::CodeKind::Container);
  EXPECT_EQ(toolchain::codeKindOf(project.path("")), std::nullopt);
}

}  // namespace
}  // namespace bankscope::test
