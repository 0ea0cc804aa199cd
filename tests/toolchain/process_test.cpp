// Finding, running and stopping tools. Shell scripts take their places, so no toolkit is needed.

#include <future>

#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// An nvcc that never ends, and has a child and a temporary file as the real one does.
class HangingNvcc : public testing::Test {
 protected:
  HangingNvcc() {
    project_.replaceTool("nvdisasm", "");
    project_.replaceTool(
        "nvcc",
        fmt::format("touch \"$TMPDIR/scratch\"\nsleep 600 &\necho \"$! $TMPDIR\" >'{0}.new'\nmv '{0}.new' '{0}'\nwait",
                    project_.path("started").string()));
  }

  bool hasStarted() const {
    return QTest::qWaitFor([&] { return std::filesystem::exists(project_.path("started")); }, 20'000);
  }

  void expectNothingLeft() const {
    int child = 0;
    std::string folder;
    ASSERT_TRUE(std::ifstream(project_.path("started")) >> child >> folder);
    // A process that has ended but is not collected yet has no command line.
    const auto isGone = [&] { return std::ifstream(fmt::format("/proc/{}/cmdline", child)).get() == EOF; };
    EXPECT_TRUE(QTest::qWaitFor(isGone));
    EXPECT_TRUE(QTest::qWaitFor([&] { return !std::filesystem::exists(folder); }));
  }

  Project project_;
};

TEST_F(HangingNvcc, IsCancelled) {
  std::stop_source stop;
  auto analysis =
      std::async(std::launch::async, [&] { return project_.compile("lane", {}, "k.cu", stop.get_token()); });
  EXPECT_TRUE(hasStarted());
  stop.request_stop();
  EXPECT_EQ(analysis.wait_for(3s), std::future_status::ready);
  EXPECT_THAT(problemsOf(analysis.get()), HasSubstr("limit: the build was cancelled"));
  expectNothingLeft();
}

TEST_F(HangingNvcc, TimesOut) {
  project_.tools.timeLimit = 1s;
  EXPECT_THAT(problemsOf(project_.compile("lane")), HasSubstr("limit: nvcc was stopped after 1 s"));
  expectNothingLeft();
}

TEST_F(HangingNvcc, DoesNotOutliveAKilledProgram) {
  QProcess program;
  program.start(programPath("bankscope").c_str(),
                {"analyze", "-e", "lane", "--compile", "--nvcc", project_.tools.nvcc.c_str()});
  EXPECT_TRUE(hasStarted());
  program.kill();
  program.waitForFinished();
  expectNothingLeft();
}

TEST(Tools, AreLookedForBesideNvccThenOnThePathThenUnderCudaHome) {
  Project project;
  project.replaceTool("nvcc", "");
  const ScopedVariable path("PATH", project.path("path"));
  const ScopedVariable home("CUDA_HOME", project.path("home"));
  for (const char* name : {"home/bin/cuobjdump", "path/cuobjdump", "bin/cuobjdump"}) {
    std::filesystem::permissions(project.add(name, ""), std::filesystem::perms::owner_all);
    EXPECT_EQ(toolchain::findTool(toolchain::Tool::Cuobjdump, project.tools.nvcc).value_or(""), project.path(name));
  }
}

TEST(Tools, OneThatIsMissingOrCrashesIsAToolchainError) {
  Project project;
  project.tools.nvcc = project.path("absent");
  EXPECT_THAT(problemsOf(project.compile("lane")), HasSubstr("toolchain: '" + project.path("absent").string()));
  project.replaceTool("nvdisasm", "");
  project.replaceTool("nvcc", "kill -s SEGV $$");
  EXPECT_THAT(problemsOf(project.compile("lane")), HasSubstr("toolchain: nvcc failed: it was ended by signal 11"));
}

}  // namespace
}  // namespace bankscope::test
