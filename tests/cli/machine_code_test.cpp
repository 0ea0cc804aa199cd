// The commands on a recorded listing, which needs no toolkit.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "gpu/support/probes.h"
#include "support/files.h"

namespace bankscope {
namespace {

/// The listing's own path, which differs between machines, is in no report that has no diagnostic.
test::CommandResult onListing(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1, test::dataPath("machine_code/strided.sass"));
  return test::runCommand(arguments);
}

/// One warp stores and then loads with a stride of four words, so each takes four wavefronts.
test::CommandResult onFixedStride(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--kernel", "fixed", "--block", "32"});
  return onListing(std::move(arguments));
}

TEST(MachineCode, ReportsAreAsPromised) {
  EXPECT_EQ(onFixedStride({"analyze", "--json"}).out, test::contentsOf(test::dataPath("golden/strided.json")));
  EXPECT_EQ(onFixedStride({"analyze"}).out, test::contentsOf(test::dataPath("golden/strided.txt")));
  EXPECT_EQ(onFixedStride({"analyze", "--max-conflicts", "6"}).status, 0);
  EXPECT_THAT(onFixedStride({"analyze", "--max-conflicts", "5"}).err, testing::HasSubstr("6 conflicts as compiled"));
}

TEST(MachineCode, GetsALayoutToAdoptByHand) {
  EXPECT_THAT(onFixedStride({"fix"}).out, testing::HasSubstr("To adopt by hand, for about 8 → 2 wavefronts"));
}

TEST(MachineCode, KernelsAreListedAndOneMustBeChosen) {
  EXPECT_EQ(onListing({"kernels"}).out, "fixed\nstrided\n");
  EXPECT_EQ(nlohmann::json::parse(onListing({"kernels", "--json"}).out)["kernels"][0],
            nlohmann::json::parse(R"json({"name": "fixed", "symbol": "_Z5fixedILi4EEvPf",
                                          "signature": "void fixed<4>(float*)", "targets": []})json"));
  EXPECT_EQ(test::runCommand({"kernels", test::dataPath("machine_code/strided.cu")}).out, "fixed\nstrided\n");
  const test::CommandResult unchosen = onListing({"analyze"});
  EXPECT_EQ(unchosen.status, 2);
  EXPECT_THAT(unchosen.err, testing::HasSubstr("fixed, strided [setting]"));
}

TEST(MachineCode, AParameterIsSweptByItsPlace) {
  const test::CommandResult result = onListing(
      {"sweep", "--kernel", "strided", "--block", "32", "--arg", "2+0=1.0f", "--arg", "2+8=0ll", "--vary", "1=1..3"});
  EXPECT_EQ(result.out, "1,requests,wavefronts,conflicts,cycles\n1,3,3,0,3\n2,3,5,2,5\n3,3,3,0,3\n");
  EXPECT_EQ(result.err, "");
}

TEST(MachineCode, ItsInstructionsAreMeasuredExportedAndDrawn) {
  const std::string probe = test::standInProbe().toStdString();
  const auto measured = nlohmann::json::parse(onFixedStride({"measure", "--json", "--probe", probe}).out);
  EXPECT_EQ(measured["instructions"][0]["measured"]["cycles"], 4.01);
  EXPECT_EQ(measured["measured"]["agreement"], "agrees");
  EXPECT_TRUE(measured["measured"]["written"].is_null());
  EXPECT_THAT(onFixedStride({"measure", "--probe", probe}).out,
              testing::HasSubstr("The GPU agrees at both instructions."));
  EXPECT_THAT(onFixedStride({"export-cuda", "-o", "-"}).out,
              testing::HasSubstr("report<Load4>(\"line 9 of strided.cu: load LDS"));
  EXPECT_THAT(onFixedStride({"render", "--alt-text"}).out, testing::HasSubstr("4-way"));
  EXPECT_THAT(onFixedStride({"fix", "-o", "-"}).err, testing::HasSubstr("this file is machine code"));
}

TEST(MachineCode, AMissingCompilerIsAnErrorOnlyWithTheFlag) {
  EXPECT_EQ(test::runCommand({"analyze", "-e", "lane", "--nvcc", "/absent/nvcc"}).status, 0);
  const test::CommandResult result =
      test::runCommand({"analyze", "-e", "lane", "--nvcc", "/absent/nvcc", "--compile", "--json"});
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(nlohmann::json::parse(result.out)["diagnostics"][0]["code"], "toolchain");
}

}  // namespace
}  // namespace bankscope
