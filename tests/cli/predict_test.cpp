#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "support/files.h"

namespace bankscope {
namespace {

using nlohmann::json;
using test::CommandResult;
using test::runCommand;
using testing::HasSubstr;
using testing::IsEmpty;

std::string lanes(int stride, int count = 32) {
  json list = json::array();
  for (int lane = 0; lane < count; ++lane) list.push_back(lane * stride);
  return list.dump();
}

std::string line(const std::string& keys, const std::string& addresses = lanes(8)) {
  return fmt::format("{{{}, \"lanes\": {}}}\n", keys, addresses);
}

std::vector<json> linesOf(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string each; std::getline(stream, each);) lines.push_back(json::parse(each));
  return lines;
}

constexpr const char* load4 = R"("id": "s", "op": "load", "bytes": 4)";
constexpr const char* twoWay = "{\"id\":\"s\",\"wavefronts\":2,\"conflicts\":1,\"ways\":2,\"cycles\":2}\n";

TEST(Predict, ALineIsAsPromised) { EXPECT_EQ(runCommand({"predict", "-"}, line(load4)).out, twoWay); }

TEST(Predict, GivesWhatAnH100Counted) {
  for (const char* name : {"measured/h100-textbook.jsonl", "measured/h100-stress.jsonl"}) {
    const CommandResult result = runCommand({"predict", test::dataPath(name).string()});
    EXPECT_EQ(result.status, 0);
    const std::vector<json> records = linesOf(test::contentsOf(test::dataPath(name)));
    const std::vector<json> predicted = linesOf(result.out);
    ASSERT_EQ(predicted.size(), records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      ASSERT_EQ(predicted[i].at("id"), records[i].at("id"));
      ASSERT_EQ(predicted[i].at("wavefronts"), records[i].at("measured").at("wavefronts")) << records[i];
      ASSERT_EQ(predicted[i].at("conflicts"), records[i].at("measured").at("conflicts")) << records[i];
    }
  }
}

TEST(Predict, TakesAnotherGpu) {
  const std::string doubles = line(R"("op": "load", "bytes": 8)");
  EXPECT_THAT(runCommand({"predict", "-", "--arch", "sm_13"}, doubles).out, HasSubstr("\"wavefronts\":8"));
  EXPECT_THAT(runCommand({"predict", "-", "--arch", "K40", "--bank-bytes", "8"}, doubles).out,
              HasSubstr("\"wavefronts\":1"));
  EXPECT_EQ(runCommand({"predict", "-", "--arch", "voodoo"}, doubles).status, 2);
}

TEST(Predict, KeepsANumericIdAndSuppliesAMissingOne) {
  const std::string input =
      line(R"("id": 70, "op": "load", "bytes": 4.0)") + "\n" + line(R"("op": "ldmatrix.x4")", lanes(16));
  const std::vector<json> predicted = linesOf(runCommand({"predict", "-"}, input).out);
  EXPECT_EQ(predicted.at(0).at("id"), 70);
  EXPECT_EQ(predicted.at(1).at("id"), 3);
}

TEST(Predict, LabelsAnEstimate) {
  EXPECT_THAT(runCommand({"predict", "-"}, line(R"("op": "cp.async", "bytes": 16)", lanes(16))).out,
              HasSubstr("\"estimate\":true"));
}

TEST(Predict, ReadsAFileAsWindowsSavesIt) {
  std::string one = line(load4);
  one.pop_back();
  EXPECT_EQ(runCommand({"predict", "-"}, "\xEF\xBB\xBF" + one + "\r\n\r\n" + one).out, std::string(twoWay) + twoWay);
}

void expectRefusal(const std::string& bad, int status, const std::string& says) {
  const CommandResult result = runCommand({"predict", "-", "--arch", "sm_80"}, line(load4) + bad + line(load4));
  EXPECT_EQ(result.status, status) << says;
  EXPECT_THAT(result.err, testing::StartsWith("<stdin>:2:"));
  EXPECT_THAT(result.err, HasSubstr(says));
  EXPECT_EQ(result.out, std::string(twoWay) + twoWay);
}

TEST(Predict, ABadLineSaysWhereAndWhyAndSparesTheOthers) {
  expectRefusal(line(load4, lanes(4, 31)), 2, "but holds 31");
  expectRefusal(line(load4, lanes(6)), 1, "lane 1 is misaligned");
  expectRefusal(line(load4, lanes(-4)), 2, "lane 1 must be null or a byte address");
  expectRefusal(line(R"("op": "fetch", "bytes": 4)"), 2, "must be one of load, store");
  expectRefusal(line(R"("op": "load", "bytes": 12)"), 2, "not 12");
  expectRefusal(line(R"("op": "load", "bytes": 0)"), 2, "not 0");
  expectRefusal(line(R"("op": "load")"), 2, "\"bytes\" must be");
  expectRefusal(line(R"("op": "stmatrix.x1", "bytes": 16)", lanes(16)), 2, "needs compute capability 9.0");
  expectRefusal(line(R"("op": "load", "bytes": 1e999)"), 2, "too large");
  expectRefusal("{\"op\": \n", 2, "not JSON");
  expectRefusal("[1, 2]\n", 2, "one JSON object");
  expectRefusal("{\"id\": [[1]]}\n", 2, "\"id\" must be");
  expectRefusal("{\"x\": " + std::string(100'000, '[') + std::string(100'000, ']') + "}\n", 2, "limit of 32");
}

TEST(Predict, WarnsOfAnEmptyFile) {
  const CommandResult result = runCommand({"predict", "-"}, "\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("<stdin>: warning: the file holds no pattern"));
}

TEST(Predict, GivesUpOnAnotherKindOfFile) {
  std::string prose;
  for (int i = 0; i < 1000; ++i) prose += "no pattern\n";
  const CommandResult result = runCommand({"predict", "-"}, prose);
  EXPECT_THAT(result.err, HasSubstr("<stdin>:21:1: error: stopped here after 20 bad lines"));
  EXPECT_THAT(result.out, IsEmpty());
}

}  // namespace
}  // namespace bankscope
