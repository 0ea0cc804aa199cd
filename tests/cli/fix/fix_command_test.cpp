#include <QTemporaryDir>

#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "support/files.h"

namespace bankscope {
namespace {

using test::runCommand;
using testing::HasSubstr;

std::string kernel(const std::string& name) { return test::contentsOf(test::dataPath("kernels/" + name + ".cu")); }

TEST(FixCommand, PrintsRankedDiffs) {
  const test::CommandResult result = runCommand({"fix", "-"}, kernel("transpose"));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::StartsWith("1. Pad rows of tile to 33: PAD = 1\n   1,056 → 64 wavefronts"));
  EXPECT_THAT(result.out, HasSubstr("@@ -3,3 +3,3 @@\n \n-constexpr int PAD = 0;\n+constexpr int PAD = 1;\n \n"));
  EXPECT_THAT(result.out, HasSubstr("2. Swizzle: tile[r][c ^ r]\n"));
  EXPECT_THAT(result.out, HasSubstr("holds for the analysed launch"));
}

TEST(FixCommand, ItsJsonKeepsItsFormat) {
  const test::CommandResult result = runCommand({"fix", "-", "--json"}, kernel("ldmatrix_plain"));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, test::contentsOf(test::sourcePath("tests/cli/fix/ldmatrix_plain.json")));
}

TEST(FixCommand, WritesTheBestFixOrTheScriptUnchanged) {
  const QTemporaryDir folder;
  const std::string out = folder.filePath("fixed.cu").toStdString();
  EXPECT_EQ(runCommand({"fix", "-", "-o", out}, kernel("transpose_16x17")).status, 0);
  EXPECT_EQ(runCommand({"analyze", out, "--max-conflicts", "0"}).status, 0);
  EXPECT_EQ(runCommand({"fix", "-", "-o", out}, kernel("merged_stores")).status, 0);
  EXPECT_EQ(test::contentsOf(out), kernel("merged_stores"));
  EXPECT_EQ(runCommand({"fix", "-e", "lane * 32", "-o", "-"}).out, "lane * 33");
}

TEST(FixCommand, LeavesAloneAConstantThatAFlagOverrides) {
  EXPECT_THAT(runCommand({"fix", "-", "-D", "PAD=32", "-o", "-"}, kernel("transpose")).out,
              testing::AllOf(HasSubstr("PAD = 0;"), HasSubstr("32 + PAD + 1")));
}

TEST(FixCommand, NeverWritesAScriptOverThePictureThatCarriesIt) {
  const QTemporaryDir folder;
  const std::string picture = folder.filePath("figure.svg").toStdString();
  ASSERT_EQ(runCommand({"render", "-e", "lane * 32", "-o", picture}).status, 0);
  EXPECT_EQ(runCommand({"fix", picture, "-o", picture}).status, 2);
  EXPECT_THAT(test::contentsOf(picture), HasSubstr("<svg"));
}

TEST(FixCommand, WritesNothingForABrokenScript) {
  const QTemporaryDir folder;
  const std::string out = folder.filePath("fixed.cu").toStdString();
  const test::CommandResult result = runCommand({"fix", "-e", "lane +", "-o", out});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("error"));
  EXPECT_FALSE(std::filesystem::exists(out));
  EXPECT_THAT(runCommand({"fix", folder.filePath("none.cu").toStdString(), "--json"}).out, HasSubstr("\"io\""));
  EXPECT_EQ(runCommand({"fix", "-e", "lane * 2", "-o", folder.filePath("no/such/folder.cu").toStdString()}).status, 2);
}

}  // namespace
}  // namespace bankscope
