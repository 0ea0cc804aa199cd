#include "support/files.h"

#include <QTemporaryDir>
#include <filesystem>
#include <fstream>
#include <future>

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/support/command.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class UserFiles : public testing::Test {
 protected:
  // Qt cannot remove a file whose name is not UTF-8.
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string holding(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  QTemporaryDir temporary;
  std::filesystem::path folder = temporary.path().toStdString();
};

/// Each command that takes `-o`, with a piece of what it writes.
// NOLINTNEXTLINE(misc-multiple-inheritance): this is how GoogleTest gives a fixture parameters.
class Output : public UserFiles, public testing::WithParamInterface<std::pair<const char*, const char*>> {
 protected:
  static int statusWritingTo(const std::string& path) {
    return runCommand({GetParam().first, "-e", "lane * 2", "-o", path}).status;
  }
};

INSTANTIATE_TEST_SUITE_P(Commands, Output,
                         testing::Values(std::pair{"render", "PNG"}, std::pair{"fix", "lane"},
                                         std::pair{"export-cuda", "__global__"}));

TEST_P(Output, GoesThroughAPipe) {
  const std::filesystem::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  auto received =
      std::async(std::launch::async, [&] { return (std::ostringstream() << std::ifstream(pipe).rdbuf()).str(); });
  EXPECT_EQ(statusWritingTo(pipe), 0);
  EXPECT_THAT(received.get(), HasSubstr(GetParam().second));
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
}

TEST_P(Output, IsAddedToAFileThatTheShellHasOpened) {
  const std::string log = holding("log", "earlier\n");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  EXPECT_EQ(statusWritingTo(fmt::format("/dev/fd/{}", descriptor)), 0);
  close(descriptor);
  EXPECT_THAT(contentsOf(log), testing::AllOf(StartsWith("earlier\n"), HasSubstr(GetParam().second)));
}

TEST_P(Output, KeepsALinkAndTheFilesMode) {
  const std::string target = holding("target", "old");
  std::filesystem::permissions(target, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink("target", folder / "link.png");
  EXPECT_EQ(statusWritingTo(folder / "link.png"), 0);
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link.png"));
  EXPECT_THAT(contentsOf(target), HasSubstr(GetParam().second));
  EXPECT_EQ(std::filesystem::status(target).permissions(), std::filesystem::perms::owner_all);
}

TEST_P(Output, TakesANameThatIsNotUtf8) {
  EXPECT_EQ(statusWritingTo(folder / "caf\xE9.png"), 0);
  EXPECT_THAT(contentsOf(folder / "caf\xE9.png"), HasSubstr(GetParam().second));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder)), 1);
}

TEST_F(UserFiles, InputsAndFoldersMayHaveNamesThatAreNotUtf8) {
  const std::filesystem::path course = folder / "le\xE7ons";
  std::filesystem::create_directory(course);
  holding("le\xE7ons/size.h", "#define S 4\n");
  holding("le\xE7ons/1-\xE9t\xE9.md", "# Summer\n```\nlane\n```\n");
  const std::string script = holding("le\xE7ons/caf\xE9.cu", "#include \"size.h\"\nlane * S");
  EXPECT_THAT(runCommand({"analyze", script}).out, StartsWith("4-way"));
  EXPECT_THAT(runCommand({"lessons", "--folder", course}).out, HasSubstr("Summer"));
  EXPECT_EQ(runCommand({"render", script, "--frames", course / "\xFF"}).status, 0);
  EXPECT_TRUE(std::filesystem::exists(course / "\xFF/wavefront-04.png"));
}

TEST_F(UserFiles, ALessonsLinkThatNamesNoConstantGetsAWarning) {
  const std::filesystem::path lesson =
      holding("1-strides.md", "# Strides\n```\nconstexpr int S = 2;\nlane * S\n```\n[a](set:S=3) [b](set:Z=3)\n");
  const CommandResult result = runCommand({"lessons", "--folder", lesson.parent_path()});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("strides: the link set:Z=3"), testing::Not(HasSubstr("S=3"))));
}

TEST_F(UserFiles, MeasurementsPastALimitAreRefusedByIt) {
  const auto errorOn = [&](const std::string& json) {
    return runCommand({"render", "-e", "lane", "--measured", holding("m.json", json), "-o", "-"}).err;
  };
  EXPECT_THAT(errorOn(std::string(1000, '[')), HasSubstr("deeper than the limit of 32"));
  EXPECT_THAT(errorOn('[' + std::string(2 << 20, '\n')), HasSubstr("limit of 1 MiB"));
  std::string values = "[";
  for (int count = 0; count < 2'100'000; ++count) values += count % 1000 == 0 ? "\"\"," : "{},";
  EXPECT_THAT(errorOn(values), HasSubstr("4 million values"));
}

TEST_F(UserFiles, AFigureWithAScriptPastTheLimitIsRefusedByIt) {
  const std::string svg =
      R"(<svg><figure xmlns="urn:bankscope:figure">)" + std::string(5 << 20, '[') + "</figure></svg>";
  EXPECT_THAT(runCommand({"analyze", holding("f.svg", svg)}).err, HasSubstr("limit of 2 MiB"));
}

TEST_F(UserFiles, AFigureStillOpensOnceAnEditorHasGivenItsScriptAPrefix) {
  const std::string svg = R"(<svg xmlns:ns1="urn:bankscope:figure"><title>a figure</title><metadata><ns1:figure
      id="f">{&quot;format&quot;:1,"script":"bGFuZSAqIDI="}</ns1:figure></metadata></svg>)";
  EXPECT_THAT(runCommand({"analyze", holding("f.svg", svg)}).out, StartsWith("2-way"));
}

}  // namespace
}  // namespace bankscope::test
