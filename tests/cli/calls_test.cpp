#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "support/files.h"
#include "toolchain/tools.h"

namespace bankscope::test {
namespace {

std::string helperSitePath() { return dataPath("calls/helper_site.cu").string(); }

/// `get` is reached by three ways: at a stride of 1 and of 4 words from line 7, and of 8 words from line 8.
constexpr auto nestedCalls = R"(#pragma bankscope block(32) grid(3, 2)
__device__ float get(const float* s, int i) { return s[i]; }
__device__ float both(const float* s) { return get(s, threadIdx.x) +
                                               get(s, threadIdx.x * 4); }
__global__ void k(float* out) {
  __shared__ float s[256];
  out[0] = both(s);
  out[1] = get(s, threadIdx.x * 8);
})";

TEST(Calls, ASiteInAFunctionHasTheCountsOfEachCall) {
  const auto sites = nlohmann::json::parse(runCommand({"analyze", helperSitePath(), "--json"}).out)["sites"];
  ASSERT_EQ(sites.size(), 2U);
  EXPECT_EQ(sites[0]["line"], 4);
  EXPECT_EQ(sites[0]["wavefronts"], 33);
  const auto callAt = [](int line, int ways) {
    return nlohmann::json{{"file", helperSitePath()}, {"line", line},          {"column", 3},    {"requests", 1},
                          {"wavefronts", ways},       {"conflicts", ways - 1}, {"cycles", ways}, {"ways", ways}};
  };
  EXPECT_EQ(sites[0]["calls"], nlohmann::json::array({callAt(8, 1), callAt(9, 32)}));
  EXPECT_FALSE(sites[1].contains("calls"));
}

TEST(Calls, AreThoseOfTheKernelItselfAndAddUpToTheSite) {
  const auto report = nlohmann::json::parse(runCommand({"analyze", "-", "--json"}, nestedCalls).out);
  EXPECT_EQ(report["grid"], nlohmann::json::array({3, 2, 1}));
  std::vector<std::array<int, 4>> calls;
  for (const auto& call : report["sites"][0]["calls"])
    calls.push_back({call["line"], call["requests"], call["wavefronts"], call["ways"]});
  EXPECT_THAT(calls, testing::ElementsAre(std::array{7, 2, 5, 4}, std::array{8, 1, 8, 8}));
  EXPECT_EQ(report["sites"][0]["wavefronts"], 13);
}

TEST(Calls, TheTerminalNamesTheOneThatConflicts) {
  EXPECT_THAT(runCommand({"analyze", helperSitePath()}).out,
              testing::AllOf(testing::ContainsRegex("8 +from put\\(base \\+ threadIdx[^\n]* 1 +1 +0 +1 +free"),
                             testing::ContainsRegex("9 +from put\\(base \\+ 4096[^\n]* 1 +32 +31 +32 +32-way"),
                             testing::HasSubstr("helper_site.cu:9:3: called from here")));
  EXPECT_THAT(runCommand({"analyze", "-"}, nestedCalls).out,
              testing::ContainsRegex("7 +from both\\(s\\), by line 4 +1 +4 +3 +4 +4-way"));
}

TEST(Calls, NeighbouringInstructionsAreToldApartByTheirAddresses) {
  if (const auto why = toolchain::whyCannotCompile()) GTEST_SKIP() << *why;
  // nvcc 13.0 says of both stores that they were inlined at line 8.
  EXPECT_THAT(
      runCommand({"analyze", helperSitePath(), "--compile"}).out,
      testing::AllOf(testing::ContainsRegex("4 from 8 [^\n]* free"), testing::ContainsRegex("4 from 9 [^\n]* 32-way"),
                     testing::HasSubstr("helper_site.cu:9:3: called from here")));
}

TEST(SweepCommand, VariesATemplateParameter) {
  constexpr auto padded = R"(template <int PAD> __global__ void k(float* x) {
  __shared__ float s[32][32 + PAD];
  s[threadIdx.x][0] = x[0];
})";
  // A column of rows of 32, 33 and 34 words lies in 1, 32 and 16 banks.
  for (const char* kernel : {"k<0>", "k<PAD>", "k"}) {
    const CommandResult result = runCommand({"sweep", "-", "--kernel", kernel, "--vary", "PAD=0..2"}, padded);
    EXPECT_EQ(result.status, 0) << kernel << result.err;
    EXPECT_EQ(result.out, "PAD,requests,wavefronts,conflicts,cycles\n0,1,32,31,32\n1,1,1,0,1\n2,1,2,1,2\n") << kernel;
  }
}

}  // namespace
}  // namespace bankscope::test
