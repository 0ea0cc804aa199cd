#include "gpu/cuda_export.h"

#include <QProcess>
#include <QRegularExpression>
#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gpu/cuda_instruction.h"
#include "gpu/measure.h"
#include "gpu/support/plans.h"
#include "gpu/support/probes.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// As an editor on Windows saves it, with names that the program uses too.
constexpr auto awkwardExpression =
    "\xEF\xBB\xBF#pragma bankscope block(8, 6) element(double) grid(4) block_index(3)\r\n"
    "#define warps(x) ((x) * 2) // caf\xE9\r\nconst unsigned rounds = 3;\r\n"
    "if (lane != 5) warps(tid) * (warp + 1) + threadIdx.y / rounds + blockIdx.x // the end";

std::string programFor(std::string script) { return cudaProgramFor(analyze({"test.cu", std::move(script)})).value(); }

std::string kernel(const std::string& name) { return contentsOf(dataPath("kernels") / (name + ".cu")); }

/// Starts nvcc at once, so that several programs build side by side.
class Build {
 public:
  Build(const std::string& source, QStringList flags) {
    QFile file(folder_.filePath("timing.cu"));
    if (file.open(QIODevice::WriteOnly)) file.write(source.data(), std::ssize(source));
    file.close();
    process_.setWorkingDirectory(folder_.path());
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.start(NVCC, flags << "-o" << "timing" << "timing.cu");
  }

  /// Warnings too.
  std::string complaints() {
    const bool built = process_.waitForFinished(-1) || process_.error() == QProcess::UnknownError;
    return process_.readAll().toStdString() + (built && process_.exitCode() == 0 ? "" : "nvcc failed");
  }

  QString output() {
    process_.start(folder_.filePath("timing"), QStringList());
    process_.waitForFinished();
    return process_.readAll();
  }

 private:
  QTemporaryDir folder_;
  QProcess process_;
};

TEST(CudaExport, AnExpressionStaysCode) {
  const std::string program = programFor("constexpr int S = 6;\nif (lane < 16) lane * S");
  EXPECT_THAT(program, HasSubstr("    constexpr int S = 6;\n    if (!(lane < 16)) return -1;\n    return lane * S;\n"));
  EXPECT_LT(std::ranges::count(program, '\n'), 150);
}

TEST(CudaExport, SoDoesEveryExpressionThatNvccIsSureToReadAlike) {
  for (const char* script : {"#ifndef PAD\n#define PAD 1\n#endif\nthreadIdx.x * (32 + PAD) // not long",
                             "const int order[] = {0, 2, 1}; a[order[lane % 3]] = 0", "min(lane, 3) * sizeof(float4)",
                             "#pragma bankscope block(64)\rconst int S = 2;\rlane * S"}) {
    EXPECT_THAT(programFor(script), HasSubstr("elementOfThread")) << script;
  }
  EXPECT_THAT(programFor("#pragma bankscope block(64)\rconst int S = 2;\rlane * S"),
              HasSubstr("    const int S = 2;\n"));
}

TEST(CudaExport, AnythingElseBecomesTablesWithARowForEachShape) {
  EXPECT_THAT(programFor("if (lane < 3) {0, _, 32}[lane]"), HasSubstr("{1, 2, {0, -1, 128, -1,"));
  const std::string program = programFor(kernel("transpose"));
  EXPECT_THAT(program, HasSubstr("{32, 32, {"));
  EXPECT_THAT(program, Not(HasSubstr("elementOfThread")));
  EXPECT_LT(std::ranges::count(programFor(kernel("matmul_tiled")), '\n'), 150);
}

TEST(CudaExport, AnExpressionThatNvccMightRefuseOrReadOtherwiseBecomesATable) {
  for (const char* script :
       {"std::min(lane, 31) * 4", "const int n = outside(); lane * 4",
        "#pragma bankscope long_bytes(4)\nlane * sizeof(long)", "lane * (__CUDA_ARCH__ == 900 ? 4 : 1)",
        "__device__ int times4(int i) { return 4 * i; }\ntimes4(lane)"}) {
    EXPECT_THAT(programFor(script), HasSubstr("{1, 4, {0, 16, 32, 48,")) << script;
  }
}

TEST(CudaExport, AnElementOfSeveralRequestsHasThemAll) {
  // Three words, each at a stride of six.
  EXPECT_THAT(programFor("#pragma bankscope element(float3)\nlane * 2"), HasSubstr("{3, 2, {0, 24, 48,"));
}

TEST(CudaExport, SaysWhichInstructionsNeedATarget) {
  EXPECT_THAT(programFor("lane"), HasSubstr("//   nvcc -o timing"));
  EXPECT_THAT(
      programFor("#pragma bankscope op(cp.async)\nlane"),
      testing::AllOf(HasSubstr("//   nvcc -arch=native -o timing"), HasSubstr("cp.async needs sm_80 or later")));
}

TEST(CudaExport, SaysWhatItDoesNotRun) {
  EXPECT_THAT(programFor("__shared__ float a[32];\na[in[lane]];\na[lane];"), HasSubstr("a[in[lane]]: not analysed"));
  EXPECT_FALSE(cudaProgramFor(analyze({"test.cu", "__shared__ float a[32];\na[in[lane]];"})));
}

TEST(CudaExport, BuildsWithABareNvcc) {
  if (!QFile::exists(NVCC)) GTEST_SKIP() << "needs nvcc";
  Build expression(programFor(awkwardExpression), {});
  EXPECT_EQ(expression.complaints(), "");

  std::string everyInstruction = programFor("__shared__ float a[256];\na[lane + '\"' + '\\\\' + '%'];");
  for (const Op op : allOps) {
    for (const int bytes : widthsOf(op)) {
      if (op != Op::Load || bytes != 4) everyInstruction += instructionSource(op, bytes);
      everyInstruction += fmt::format("template __global__ void issueRounds<{}>(Request, int, unsigned);\n",
                                      instructionName(op, bytes));
    }
  }
  for (const QStringList& flags : {QStringList{"-cubin"}, QStringList{"-cubin", "-arch=sm_90"}}) {
    EXPECT_EQ(Build(everyInstruction, flags).complaints(), "");
  }
}

std::vector<std::string> scriptsOfEveryKind() {
  std::vector<std::string> scripts{
      awkwardExpression,        "lane * 1792",       "#pragma bankscope element(float3)\nlane * 2",
      "std::min(lane, 7) * 32", kernel("transpose"), kernel("sums_interleaved"),
      kernel("ldmatrix_plain")};
  constexpr std::array elements{"char", "short", "float", "double", "float4"};
  for (const Op op : allOps) {
    for (const int bytes : widthsOf(op)) {
      scripts.push_back(fmt::format("#pragma bankscope op({}) element({})\nlane / 2 * {}", nameOf(op),
                                    elements[std::countr_zero(static_cast<unsigned>(bytes))], bytes < 16 ? 1 : 2));
    }
  }
  return scripts;
}

TEST(CudaExport, BuiltWithoutATargetItSaysWhatIsMissingOnARealGpu) {
  SKIP_WITHOUT_GPU();
  Build build(programFor("#pragma bankscope op(stmatrix.x4)\nlane"), {});
  ASSERT_EQ(build.complaints(), "");
  EXPECT_THAT(build.output().toStdString(), HasSubstr("not run  line 2: stmatrix.x4 lane: needs sm_90 or later, "));
}

TEST(CudaExport, AgreesWithTheProbeOnARealGpu) {
  SKIP_WITHOUT_GPU();
  const std::vector<std::string> scripts = scriptsOfEveryKind();
  std::vector<std::unique_ptr<Build>> builds;
  for (const std::string& script : scripts) {
    const std::string program = programFor(script);
    const bool needsTarget = program.find("//   nvcc -arch=native") != std::string::npos;
    builds.push_back(std::make_unique<Build>(program, needsTarget ? QStringList{"-arch=native"} : QStringList{}));
  }

  Probe probe;
  const QRegularExpression row(R"(^ *(\d+) +([\d.]+)  line)", QRegularExpression::MultilineOption);
  double worst = 0;
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    ASSERT_EQ(builds[i]->complaints(), "") << scripts[i];
    const QString output = builds[i]->output();
    const ReplayPlan plan = planOf(scripts[i]);
    auto rows = row.globalMatch(output);
    for (const auto& site :
         weigh(plan, measurePlans({.probe = probe}, std::array{&plan}).value().front()).written.sites) {
      if (!site) continue;
      ASSERT_TRUE(rows.hasNext()) << output.toStdString();
      const QRegularExpressionMatch match = rows.next();
      const double error = std::abs(match.captured(2).toDouble() / site->cycles.measured - 1);
      EXPECT_EQ(match.captured(1).toInt(), site->cycles.predicted) << scripts[i];
      EXPECT_LE(error, 0.05) << output.toStdString() << site->cycles.measured << '\n' << scripts[i];
      worst = std::max(worst, error);
    }
  }
  std::cout << fmt::format("{} programs; the worst site is {:.2f}% off the probe\n", scripts.size(), 100 * worst);
}

}  // namespace
}  // namespace bankscope::test
