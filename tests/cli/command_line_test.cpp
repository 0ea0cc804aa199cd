#include "cli/command_line.h"

#include <QTemporaryDir>
#include <sstream>

#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "support/files.h"

namespace bankscope {
namespace {

using test::CommandResult;
using test::runCommand;
using test::runProgram;
using testing::HasSubstr;
using testing::StartsWith;

io::WindowCall windowCallFor(const std::vector<std::string>& arguments, const std::string& input = "") {
  std::istringstream in(input);
  std::ostringstream out;
  io::WindowCall made;
  const int status = cli::runCommandLine(arguments, {in, out, out}, [&](const io::WindowCall& call) {
    made = call;
    return 42;
  });
  EXPECT_EQ(status, 42) << out.str();
  return made;
}

TEST(CommandLine, HelpListsEveryCommandAndEachHasItsOwn) {
  const CommandResult help = runCommand({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const std::string name :
       {"analyze", "predict", "measure", "sweep", "fix", "render", "export-cuda", "lessons", "devices", "check-gpu"}) {
    EXPECT_THAT(help.out, HasSubstr("\n  " + name + " "));
    const CommandResult own = runCommand({name, "--help"});
    EXPECT_EQ(own.status, 0);
    EXPECT_THAT(own.out, HasSubstr("Usage: bankscope " + name));
  }
}

TEST(CommandLine, PrintsItsVersion) {
  EXPECT_THAT(runCommand({"--version"}).out, testing::MatchesRegex("bankscope [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(CommandLine, WithoutACommandItOpensTheWindow) {
  EXPECT_EQ(windowCallFor({}).file, std::nullopt);
  const std::string path = test::dataPath("kernels/transpose.cu").string();
  const io::WindowCall call = windowCallFor({"--arg", "n=128", path, "--probe", "my probe", "-D", "PAD"});
  EXPECT_EQ(call.file, path);
  EXPECT_EQ(call.probe, "my probe");
  EXPECT_EQ(call.options.settings.at(0).arguments, "n, 128");
  EXPECT_EQ(call.options.definitions.at(0).value, "1");
  EXPECT_EQ(windowCallFor({"-e", "lane"}).text, "lane");
  EXPECT_EQ(windowCallFor({"-"}, "lane * 2").text, "lane * 2");
}

TEST(CommandLine, AMistypedCommandOpensNoWindow) {
  const CommandResult result = runCommand({"analyse", "kernel.cu"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("'analyse' is neither a command nor a file"));
  EXPECT_THAT(runCommand({"\x1b[2J"}).err, HasSubstr("'?[2J' is neither"));
  EXPECT_EQ(runCommand({"--frobnicate"}).status, 2);
}

TEST(CommandLine, OutputThatCannotBeWrittenIsAFailure) {
  std::istringstream in;
  std::ostream broken(nullptr);
  std::ostringstream err;
  EXPECT_EQ(cli::runCommandLine({"analyze", "-e", "lane"}, {in, broken, err}, {}), 2);
  EXPECT_THAT(err.str(), HasSubstr("cannot write to standard output"));
}

TEST(Console, WritesAFileOrSaysWhyNot) {
  const QTemporaryDir folder;
  std::istringstream in;
  std::ostringstream out;
  const cli::Console console{in, out, out};
  const std::string path = folder.filePath("résultat.txt").toStdString();
  EXPECT_EQ(console.write(path, "text"), cli::ExitStatus::Done);
  EXPECT_EQ(test::contentsOf(path), "text");
  EXPECT_EQ(console.write(path + "/inside", "text"), cli::ExitStatus::Failed);
  EXPECT_THAT(out.str(), HasSubstr("résultat.txt/inside"));
}

TEST(Program, RunsWithNoDisplayAndGivesEachStatus) {
  const CommandResult done = runProgram({"analyze", "-"}, "lane * 2");
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.out, StartsWith("2-way conflict"));
  EXPECT_EQ(done.err, "");
  EXPECT_EQ(runProgram({"analyze", "-e", "lane / 0"}).status, 1);
  EXPECT_EQ(runProgram({"analyze", "-e", "lane +"}).status, 2);
  EXPECT_EQ(runProgram({"--version"}).status, 0);
}

}  // namespace
}  // namespace bankscope
