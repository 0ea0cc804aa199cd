// `analyze --profile`. The pages in tests/data are recorded ones, and those here are written as the profiler prints
// them.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// In a block of 32 × 8, `column` has 8 free stores and 8 loads that are 32-way.
constexpr auto twoKernels = R"(template <int N> __global__ void row(float* out) {
  __shared__ float s[N];
  s[threadIdx.x] = 1;
}
__global__ void column(float* out) {
  __shared__ float s[32][32];
  s[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x][threadIdx.y];
})";

constexpr auto textPage = R"(==PROF== Connected to process 7 (a.out)
Result = PASS, 3 of 3
[7] a.out@127.0.0.1
  void fill<float>(T1 *) (4, 1, 1)x(64, 1, 1), Context 1, Stream 7, Device 0, CC 9.0
    l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum                        5

  column(float *) (100, 50, 1)x(32, 8, 1), Context 1, Stream 7, Device 0, CC 8.6
    Section: Command line profiler metrics
    -------------------------------------------------------- ----------- ------------
    Metric Name                                              Metric Unit Metric Value
    -------------------------------------------------------- ----------- ------------
    l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum                1,241,000
    l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum                    1,281,000
    launch__shared_mem_per_block_static                      Kbyte/block         4.10
    -------------------------------------------------------- ----------- ------------

  void row<(int)64>(float *) (3, 1, 1)x(64, 1, 1), Context 1, Stream 7, Device 0, CC 9.0
    l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum                            6
)";

constexpr auto advicePage = R"(  column(float *) (100, 50, 1)x(32, 8, 1), Context 1, Stream 7, Device 0, CC 8.6
    OPT   The memory access pattern for shared loads might not be optimal and causes on average a 32.0 - way bank
          conflict across all 40000 shared load requests.This results in 1241000 bank conflicts,  which represent
          96.88% of the overall 1281000 wavefronts for shared loads.
)";

constexpr auto rawCsv =
    R"csv("ID","Kernel Name","Context","Stream","Block Size","Grid Size","CC",)csv"
    R"csv("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum","l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"
"","","","","","","","",""
"0","column(float *)","1","7","(32, 8, 1)","(100, 50, 1)","8.6","1,241,000","1281000.000000"
)csv";

constexpr auto spreadsheetCsv =
    "\xEF\xBB\xBFID;Kernel Name;Context;Stream;Block Size;Grid Size;CC;Metric Name;Metric Unit;Metric Value\r\n"
    "0;column(float *);1;7;(32, 8, 1);(100, 50, "
    "1);8,6;l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum;;1.241.000\r\n"
    "0;column(float *);1;7;(32, 8, 1);(100, 50, "
    "1);8,6;l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum;;1\u202F281\u202F000\r\n";

std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

CommandResult withProfile(const std::string& page, std::vector<std::string> flags = {}) {
  const Project project;
  flags.insert(flags.begin(), {"analyze", "-", "--profile", project.add("report.txt", page).string()});
  return runCommand(flags, twoKernels);
}

TEST(Profile, EveryPageGivesTheLaunchAndTheSameFigures) {
  for (const char* page : {textPage, advicePage, rawCsv, spreadsheetCsv}) {
    const auto report = nlohmann::json::parse(withProfile(page, {"--json"}).out);
    ASSERT_TRUE(report.contains("profile")) << report["diagnostics"];
    EXPECT_EQ(report["arch"], "sm_86");
    EXPECT_EQ(report["grid"], nlohmann::json({100, 50, 1}));
    EXPECT_EQ(report["profile"]["blocks"], 5000);
    EXPECT_EQ(report["profile"]["load"], nlohmann::json({{"wavefronts", 1'281'000},
                                                         {"predicted", 5000 * 8 * 32},
                                                         {"conflicts", 1'241'000},
                                                         {"predicted_conflicts", 5000 * 8 * 31}}));
    EXPECT_EQ(report["profile"]["store"]["wavefronts"], nullptr);
  }
}

TEST(Profile, SaysWhatTheLayoutExplainsAndWhatItDoesNot) {
  EXPECT_THAT(withProfile(textPage).out,
              AllOf(HasSubstr("The layout explains 1,240,000 of the profiler's 1,241,000 conflicts."),
                    HasSubstr("launch 2 of 3"), HasSubstr("from line 9"),
                    HasSubstr("The other 1,000 are passes that were lost"), HasSubstr("“32.0-way”")));
  const std::string twiceTheWork = replaced(replaced(advicePage, "40000", "80000"), "1241000", "2480000");
  EXPECT_THAT(withProfile(twiceTheWork).out,
              AllOf(HasSubstr("other arguments"), testing::Not(HasSubstr("other traffic"))));
  EXPECT_THAT(withProfile(textPage, {"--launch", "3"}).out, HasSubstr("explains all of the profiler's 6 wavefronts"));
}

TEST(Profile, ThatDoesNotFitIsRefusedWithTheReason) {
  const auto refusalOf = [](const std::string& page, const std::vector<std::string>& flags = {}) {
    const CommandResult result = withProfile(page, flags);
    EXPECT_EQ(result.status, 2);
    return result.err;
  };
  EXPECT_THAT(refusalOf(textPage, {"--launch", "1"}), HasSubstr("another kernel: it has fill"));
  EXPECT_THAT(refusalOf(textPage, {"--launch", "4"}), HasSubstr("the report has 3"));
  EXPECT_THAT(refusalOf(textPage, {"--block", "32,4"}), HasSubstr("a block of 32 × 8 threads"));
  EXPECT_THAT(refusalOf(replaced(textPage, "4.10", "4.22")), HasSubstr("another build: its kernel has 4,220 bytes"));
  EXPECT_THAT(refusalOf(replaced(spreadsheetCsv, "1.241.000", "1,24E+06")), HasSubstr("a spreadsheet has rounded"));
  EXPECT_THAT(refusalOf(replaced(rawCsv, ",\"1281000.000000\"", "")), HasSubstr("cut off"));
  EXPECT_THAT(refusalOf(replaced(advicePage, "shared loads might", "")), HasSubstr("no count of shared memory"));
  EXPECT_THAT(refusalOf("int main() {}"), HasSubstr("no report of Nsight Compute"));
}

TEST(Profile, RecordedPagesOfEachKindGiveTheirLoadCounters) {
  for (const auto& [page, wavefronts, conflicts] : {std::tuple{"details.txt", 67'666'697, 65'569'545},
                                                    {"raw.csv", 67'666'697, 65'569'545},
                                                    {"metrics.csv", 67'658'666, 65'561'514}}) {
    const CommandResult result = runCommand({"analyze", dataPath("profiles/transpose32.cu"), "--json", "--profile",
                                             dataPath(std::string("profiles/transpose32.") + page)});
    const nlohmann::json loads = nlohmann::json::parse(result.out)["profile"]["load"];
    EXPECT_EQ(loads["wavefronts"], wavefronts) << page;
    EXPECT_EQ(loads["conflicts"], conflicts) << page;
    // Each of 65,536 blocks has 32 loads that are 32-way.
    EXPECT_EQ(loads["predicted"], 65'536 * 32 * 32) << page;
  }
}

TEST(Profile, ASourcePageIsComparedInstructionByInstruction) {
  const auto run = [](const std::string& page) {
    const Project project;
    return runCommand({"analyze", dataPath("sass/wmma_tile.sm_90.sass"), "--block", "128", "--arg", "3=128", "--json",
                       "--profile", project.add("page.csv", page).string()});
  };
  const std::string page = contentsOf(dataPath("profiles/wmma_tile.csv"));
  const auto report = nlohmann::json::parse(run(page).out);
  EXPECT_EQ(report["profile"]["blocks"], 1);
  ASSERT_EQ(report["instructions"].size(), 22U);
  for (const nlohmann::json& each : report["instructions"]) EXPECT_EQ(each["profiled"], each["wavefronts"]);
  EXPECT_THAT(run(replaced(page, "LDSM", "LDS")).out, HasSubstr("another build"));
}

}  // namespace
}  // namespace bankscope::test
