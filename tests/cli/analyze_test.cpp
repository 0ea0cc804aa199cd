#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "io/files.h"
#include "support/files.h"

namespace bankscope {
namespace {

using nlohmann::json;
using test::CommandResult;
using test::runCommand;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string kernelText(const std::string& name) { return test::contentsOf(test::dataPath("kernels") / name); }
std::string golden(const std::string& name) { return test::contentsOf(test::dataPath("golden") / name); }

json reportOf(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"analyze", "--json"});
  return json::parse(runCommand(arguments, input).out);
}

std::int64_t loadWavefronts(const std::vector<std::string>& arguments, const std::string& input = "") {
  return reportOf(arguments, input).at("written").at("load").at("wavefronts");
}

class Folder {
 public:
  std::string path() const { return folder_.path().toStdString(); }
  std::string add(const std::string& name, const std::string& bytes) const {
    std::ofstream(path() + "/" + name, std::ios::binary) << bytes;
    return path() + "/" + name;
  }

 private:
  QTemporaryDir folder_;
};

TEST(Analyze, JsonIsAsPromised) {
  const CommandResult result = runCommand({"analyze", "-", "--json"}, kernelText("transpose.cu"));
  EXPECT_EQ(result.out, golden("transpose.json"));
  EXPECT_THAT(result.err, IsEmpty());
  EXPECT_EQ(result.status, 0);
}

TEST(Analyze, TextIsAsPromised) {
  EXPECT_EQ(runCommand({"analyze", "-"}, kernelText("four_stores.cu")).out, golden("four_stores.txt"));
  EXPECT_EQ(runCommand({"analyze", "-e", "lane * 2"}).out, golden("stride.txt"));
}

TEST(Analyze, DiagnosticsLookLikeACompilers) {
  const CommandResult result =
      runCommand({"analyze", "-e", "__shared__ int a[8];\n\t/* é */ a[lane] = 0;", "--block", "32"});
  EXPECT_THAT(result.err, StartsWith("<text>:2:11: error: "));
  EXPECT_THAT(result.err,
              testing::EndsWith(" [out-of-bounds]\n    2 | \t/* é */ a[lane] = 0;\n      | \t        ^~~~~~~\n"));
}

TEST(Analyze, ALongLineIsShownAroundTheCaretAndControlCharactersAreNot) {
  const std::string comment = "/*" + std::string(5000, 'x') + "\x1b[2J*/";
  const CommandResult result = runCommand({"analyze", "-e", comment + " lane / 0 " + comment});
  EXPECT_THAT(result.err, HasSubstr("x?[2J*/ lane / 0 /*x"));
  EXPECT_LT(result.err.size(), 600U);
}

TEST(Analyze, FlagsWinOverTheScript) {
  const std::string script = "#pragma bankscope block(64) element(double)\nconstexpr int S = 1;\nlane * S";
  EXPECT_EQ(loadWavefronts({"-"}, script), 4);
  EXPECT_EQ(loadWavefronts({"-", "--block", "32,4"}, script), 8);
  EXPECT_EQ(loadWavefronts({"-", "--element=float"}, script), 2);
  EXPECT_EQ(loadWavefronts({"-DS=2", "-"}, script), 8);
  EXPECT_EQ(loadWavefronts({"--block", "256", "--block", "32", "-"}, script), 2);
  EXPECT_EQ(reportOf({"-", "--arch", "RTX 4090"}, script).at("arch"), "sm_89");
  EXPECT_EQ(reportOf({"-", "--op", "store"}, script).at("sites").at(0).at("op"), "store");
}

TEST(Analyze, EverySettingHasItsFlag) {
  const std::string script =
      "template <int N> __global__ void k(int a, int b) {\n"
      "  extern __shared__ long s[];\n"
      "  s[threadIdx.x * (N * a * b * blockIdx.x * gridDim.x)] = 0;\n"
      "}";
  const json report =
      reportOf({"-", "--kernel", "k<1>", "--arg", "a=2", "--arg", "b=1", "--grid", "4", "--block-index", "2",
                "--dynamic-smem", "4096", "--long-bytes", "4", "--arch", "sm_35", "--bank-bytes", "8"},
               script);
  // A stride of 16 ints is 8 words of 8 bytes, which reaches 4 of the 32 banks.
  EXPECT_EQ(report.at("sites").at(0).at("ways"), 8) << report;
  EXPECT_EQ(report.at("shared_bytes"), 4096);
}

TEST(Analyze, AScriptMayBeginWithAMinus) { EXPECT_EQ(loadWavefronts({"-e", "-lane * 2 + 62"}), 2); }

TEST(Analyze, IncludesAreFoundThroughTheFlag) {
  const Folder folder;
  folder.add("stride.h", "#define STRIDE 4\n");
  EXPECT_EQ(loadWavefronts({"-I", folder.path(), "-e", "#include \"stride.h\"\nlane * STRIDE"}), 4);
}

TEST(Analyze, MaxConflictsGuardsABuild) {
  EXPECT_EQ(runCommand({"analyze", "-e", "lane * 4", "--max-conflicts", "3"}).status, 0);
  const CommandResult over = runCommand({"analyze", "-e", "lane * 4", "--max-conflicts", "2"});
  EXPECT_EQ(over.status, 1);
  EXPECT_THAT(over.err, HasSubstr("3 conflicts as written, and --max-conflicts is 2"));
  EXPECT_EQ(runCommand({"analyze", "-e", "tile[tx][ty]"}).status, 0);
  EXPECT_EQ(runCommand({"analyze", "-e", "tile[tx][ty]", "--max-conflicts", "0"}).status, 1);
  EXPECT_EQ(runCommand({"analyze", "-e", "lane +", "--max-conflicts", "0"}).status, 2);
}

struct BadCall {
  std::vector<std::string> arguments;
  int status;
  std::string code;
  std::string says;
};

void expectRefusal(const BadCall& call) {
  SCOPED_TRACE(testing::PrintToString(call.arguments));
  std::vector<std::string> arguments = call.arguments;
  arguments.insert(arguments.begin(), "analyze");
  const CommandResult text = runCommand(arguments);
  EXPECT_EQ(text.status, call.status);
  EXPECT_THAT(text.err, HasSubstr(call.says));
  EXPECT_THAT(text.out, testing::Not(StartsWith("No conflicts")));

  arguments.emplace_back("--json");
  const CommandResult result = runCommand(arguments);
  EXPECT_EQ(result.status, call.status);
  const json report = json::parse(result.out);
  EXPECT_EQ(report.at("diagnostics").at(0).at("code"), call.code);
  if (call.status == 2) {
    EXPECT_EQ(report.at("complete"), false);
  }
}

TEST(Analyze, BadScriptsSayWhereAndWhy) {
  expectRefusal({{"-e", "lane / 0"}, 1, "division-by-zero", "<text>:1:"});
  expectRefusal({{"-e", "lane +"}, 2, "syntax", "<text>:1:"});
  expectRefusal({{"-e", "lane - 1"}, 1, "out-of-bounds", "-1"});
  expectRefusal({{"-e", "lane", "--block", "2000"}, 2, "setting", "1024"});
  expectRefusal({{"-e", "lane", "--arch", "sm_99"}, 2, "setting", "sm_99"});
}

TEST(Analyze, BadCallsSayWhy) {
  expectRefusal({{}, 2, "io", "no script: give FILE, - or -e TEXT"});
  expectRefusal({{"a.cu", "-e", "lane"}, 2, "io", "not both"});
  expectRefusal({{"a.cu", "b.cu"}, 2, "setting", "unexpected argument 'b.cu'"});
  expectRefusal({{"-e", "lane", "--blok=3"}, 2, "setting", "unknown flag '--blok=3'"});
  expectRefusal({{"-e", "lane", "--arg", "n"}, 2, "setting", "--arg takes NAME=VALUE, not 'n'"});
  expectRefusal({{"-e", "lane", "--max-conflicts", "-1"}, 2, "setting", "a whole number from 0 up"});
}

TEST(Analyze, BadFilesNameTheCause) {
  using namespace std::string_literals;
  const Folder folder;
  expectRefusal({{folder.path() + "/absent.cu"}, 2, "io", "absent.cu: error: cannot read the file"});
  expectRefusal({{folder.path()}, 2, "io", "a folder"});
  expectRefusal({{folder.add("wide.cu", "\xFF\xFEl\0a\0n\0"s)}, 2, "io", "UTF-16"});
  expectRefusal({{folder.add("program", "\177ELF\2\1\0\0"s)}, 2, "io", "binary"});
  expectRefusal({{folder.add("photo.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>")}, 2, "io", "script"});
  const std::string huge = folder.add("huge.cu", "");
  std::filesystem::resize_file(huge, io::fileBytesLimit + 1);
  expectRefusal({{huge}, 2, "limit", "64 MiB"});
}

TEST(Analyze, AFileAsWindowsSavesItGivesTheSameReport) {
  const std::string clean = kernelText("transpose.cu");
  std::string saved = "\xEF\xBB\xBF// Gr\xF6\xDF e";
  for (const char c : clean.substr(2, clean.size() - 3)) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(reportOf({"-"}, saved), reportOf({"-"}, clean));
}

TEST(Analyze, AnyPathStaysValidJson) {
  const Folder folder;
  const std::string accented = folder.add("mon \"café\".cu", "lane");
  EXPECT_EQ(reportOf({accented}).at("sites").at(0).at("file"), accented);
  EXPECT_EQ(reportOf({"caf\xE9.cu"}).at("diagnostics").at(0).at("file"), "caf\uFFFD.cu");
}

}  // namespace
}  // namespace bankscope
