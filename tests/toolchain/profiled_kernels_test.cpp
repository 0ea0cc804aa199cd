// Holds the machine code of every kernel in tests/data/kernels to what Nsight Compute counted on an H100.

#include <QRegularExpression>

#include <nlohmann/json.hpp>

#include "pipeline/exact.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

struct ProfiledKernel {
  std::string name;
  SourceFile file;
  nlohmann::json wavefronts;
};

std::vector<ProfiledKernel> profiledKernels() {
  std::vector<ProfiledKernel> kernels;
  for (const std::filesystem::path& folder : {dataPath("kernels"), dataPath("kernels/production")}) {
    const auto all = nlohmann::json::parse(contentsOf(folder / "wavefronts.json"));
    for (const auto& [name, counts] : all.items()) {
      const std::filesystem::path path = folder / (name + ".cu");
      kernels.push_back({name, {path.string(), contentsOf(path)}, counts.at("compiled")});
    }
  }
  EXPECT_GE(kernels.size(), 69U);
  return kernels;
}

void expectProfiledCounts(const Analysis& analysis, const ProfiledKernel& kernel) {
  SCOPED_TRACE(kernel.name);
  for (const OpGroup group : allOpGroups)
    EXPECT_EQ(exactWavefronts(analysis, group), kernel.wavefronts.at(nameOf(group)).get<int>()) << nameOf(group);
  for (const Diagnostic& each : analysis.compiled.report.diagnostics)
    EXPECT_EQ(each.severity, Severity::Note) << each.message;
  EXPECT_TRUE(analysis.hasWritten());
}

/// Starting the tools takes longer than a kernel does. So this builds all as one file, each in a namespace of its own.
TEST(ProfiledKernels, MatchWhenBuiltTogether) {
  SKIP_WITHOUT_COMPILER();
  const std::vector<ProfiledKernel> kernels = profiledKernels();
  std::string headers;
  std::string all;
  for (const ProfiledKernel& kernel : kernels) {
    all += fmt::format("namespace of_{} {{\n#include \"{}\"\n}}\n", kernel.name, kernel.file.name);
    static const QRegularExpression definition(R"(#define (\w+))");
    static const QRegularExpression header("#include <.*>");
    const QString text = QString::fromStdString(kernel.file.text);
    for (const auto& match : definition.globalMatch(text)) all += "#undef " + match.captured(1).toStdString() + '\n';
    for (const auto& match : header.globalMatch(text)) headers += match.captured().toStdString() + '\n';
  }
  const Project project;
  project.add("all.cu", headers + all);
  project.run(toolchain::Tool::Nvcc, {"-cubin", "-lineinfo", "-arch=sm_90", "all.cu"});
  auto listing = sass::parseListing(project.run(toolchain::Tool::Nvdisasm, {"-gi", "all.cubin"}));
  ASSERT_TRUE(listing) << listing.error().message;

  const std::vector<sass::Kernel> built = std::exchange(listing->kernels, {});
  for (const ProfiledKernel& kernel : kernels) {
    MachineCode code{.listing = *listing};
    std::ranges::copy_if(built, std::back_inserter(code.listing.kernels), [&](const sass::Kernel& each) {
      return KernelName::of(each.symbol).qualified.starts_with("of_" + kernel.name + "::");
    });
    ASSERT_EQ(code.listing.kernels.size(), 1U) << kernel.name;
    expectProfiledCounts(exactAnalysis(readHandover(kernel.file, {}), {}, std::move(code)), kernel);
  }
}

/// This is just what --compile does. It takes a minute, so it runs only with --gtest_also_run_disabled_tests.
TEST(ProfiledKernels, DISABLED_MatchWhenBuiltOneByOne) {
  SKIP_WITHOUT_COMPILER();
  for (const ProfiledKernel& kernel : profiledKernels())
    expectProfiledCounts(toolchain::compilingAnalyzer({})(kernel.file), kernel);
}

}  // namespace
}  // namespace bankscope::test
