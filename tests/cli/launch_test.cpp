// What the commands do on a guessed block, and with the last block.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

std::string launchFile(const std::string& name) { return dataPath("launch/" + name + ".cu").string(); }

TEST(LaunchCommands, AGuessPassesNoCheck) {
  const CommandResult result = runCommand({"analyze", launchFile("passes_on_a_guess"), "--max-conflicts", "0"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("a guessed block of 32 × 16 threads"));
  EXPECT_THAT(result.err, HasSubstr("give --block"));
}

TEST(LaunchCommands, AFixKeepsTheGuessAndSaysThatItIsOne) {
  const CommandResult result = runCommand(
      {"fix", "-e", "__global__ void k(float* x) { __shared__ float s[1024]; s[threadIdx.x * 8] = x[0]; }", "--json"});
  EXPECT_FALSE(nlohmann::json::parse(result.out).at("fixes").empty());
  EXPECT_THAT(result.out, HasSubstr("block of 128 threads is a guess"));
}

TEST(LaunchCommands, TheReportHasTheGridAndTheBugsOfItsLastBlock) {
  const CommandResult result = runCommand({"analyze", launchFile("last_block"), "--json"});
  const auto report = nlohmann::json::parse(result.out);
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(report.at("grid"), nlohmann::json({4, 1, 1}));
  EXPECT_EQ(report.at("diagnostics").at(0).at("code"), "divergent-barrier");
}

}  // namespace
}  // namespace bankscope::test
