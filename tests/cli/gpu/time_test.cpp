// `time` and `fix --time`, with the real compiler. The stand-in's kernels take 300 µs, and their fixes 200.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "gpu/support/probes.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Each block loads 32 floats of `in`, if they lie below n, and makes one 32-way store.
constexpr auto guardedKernel = R"(#pragma bankscope block(32)
__global__ void k(const float* in, double* out, int n, float scale) {
  __shared__ float s[32][32];
  const int i = blockIdx.x * 32 + threadIdx.x;
  if (i >= n) return;
  s[threadIdx.x][0] = in[i] * scale;
  __syncwarp();
  out[2 * i] = s[0][0];
})";

constexpr auto gatherKernel = R"(#pragma bankscope block(32) grid(4)
__global__ void k(const int* places, const float* in, float* out) {
  __shared__ float s[32];
  s[threadIdx.x] = in[places[blockIdx.x * 32 + threadIdx.x]];
  __syncwarp();
  out[threadIdx.x] = s[31 - threadIdx.x];
})";

class Time : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_COMPILER(); }

  static CommandResult run(std::vector<std::string> words, const std::string& script, const QString& mode = {}) {
    words.insert(words.end(), {"-", "--probe", standInProbe(mode).toStdString()});
    return runCommand(words, script);
  }
  static nlohmann::json reportOf(std::vector<std::string> flags, const std::string& script) {
    flags.insert(flags.begin(), {"time", "--json"});
    return nlohmann::json::parse(run(flags, script).out);
  }
  static CommandResult timeFixes(const QString& mode, std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"fix", "--time", "--grid", "64", "--arg", "n=2048"});
    return run(flags, guardedKernel, mode);
  }
};

TEST_F(Time, ItsJsonKeepsItsFormat) {
  // Each of 100 multiprocessors runs 1,000 blocks of 33 cycles, which is 33 µs at 1 GHz.
  EXPECT_EQ(reportOf({"--grid", "100000", "--arg", "n=3200000"}, guardedKernel), nlohmann::json::parse(R"({
    "format": 1, "microseconds": 300, "spread": 0, "shared_share": 0.11, "kernel": "k", "grid": [100000, 1, 1],
    "block": [32, 1, 1],
    "device": {"index": 0, "name": "Stand-in GPU", "capability": [9, 0], "shared_bytes": 232448, "driver": "13.0",
               "multiprocessors": 100},
    "buffers": [{"name": "in", "bytes": 12800000, "contents": "random"},
                {"name": "out", "bytes": 51199992, "contents": "random"}],
    "notes": ["No value is given for scale, so 1 is passed; give one with arg(...)."], "diagnostics": []})"));
}

TEST_F(Time, SizesBuffersByTheLastBlockThatHasWork) {
  const nlohmann::json report = reportOf({"--arg", "n=1000"}, guardedKernel);
  EXPECT_EQ(report["buffers"][0]["bytes"], 4000);
  // A multiprocessor holds at most 32 blocks.
  EXPECT_EQ(report["grid"][0], 16 * 100 * 32);
  EXPECT_THAT(report["notes"][0].get<std::string>(), HasSubstr("fill the GPU"));
}

TEST_F(Time, AsksForWhatDecidesAnAddress) {
  const CommandResult noArgument = run({"time"}, guardedKernel);
  EXPECT_EQ(noArgument.status, 2);
  EXPECT_THAT(noArgument.err, HasSubstr("arg(n, ...)"));
  EXPECT_THAT(run({"time"}, gatherKernel).err, HasSubstr("data(places, ...)"));
  const nlohmann::json report = reportOf({"--data", "places=10*i"}, gatherKernel);
  EXPECT_EQ(report["buffers"][0]["contents"], "data");
  EXPECT_EQ(report["buffers"][1]["bytes"], 4 * (10 * 127 + 1));
  EXPECT_THAT(run({"time", "--data", "places=7/(i-40)"}, gatherKernel).err, HasSubstr("divides by zero where i is 40"));
}

TEST_F(Time, NeedsTheSizeOfAListThatAtomicsFill) {
  const std::string append = R"(#pragma bankscope block(32) grid(4)
__global__ void k(int* list, int* count) { list[atomicAdd(count, 1)] = threadIdx.x; })";
  EXPECT_THAT(run({"time"}, append).err, HasSubstr("buffer_bytes(list, ...)"));
  const nlohmann::json report = reportOf({"--buffer-bytes", "list=512"}, append);
  EXPECT_EQ(report["buffers"][0]["bytes"], 512);
  EXPECT_EQ(report["buffers"][1]["contents"], "zeros");
}

TEST_F(Time, BuildsForTheGpuThatIsThere) {
  EXPECT_EQ(reportOf({"--device", "1", "--arch", "sm_13", "--data", "places=i"}, gatherKernel)["microseconds"], 300);
}

TEST_F(Time, SaysWhatKeptTheKernelFromRunning) {
  for (const auto& [mode, words] : {std::pair("kernel-faults", "illegal memory access"),
                                    {"kernel-hangs", "did not end within 5 s, and was stopped"},
                                    {"release-1.0", "cannot run a whole kernel"},
                                    {"no-gpu", "finds no GPU"}}) {
    const CommandResult result = run({"time", "--data", "places=i"}, gatherKernel, mode);
    EXPECT_EQ(result.status, 3) << mode;
    EXPECT_THAT(result.err, HasSubstr(words));
  }
  EXPECT_THAT(run({"time"}, "lane * 2").err, HasSubstr("only a whole kernel"));
}

TEST_F(Time, WithdrawsAFixWhoseOutputDiffersUnlessTheKernelDiffersFromItself) {
  EXPECT_THAT(timeFixes({}).out, HasSubstr("On the GPU: 300 → 200 µs, same output"));
  EXPECT_THAT(timeFixes("outputs-vary").out, HasSubstr("300 → 200 µs; the outputs cannot be compared"));
  const CommandResult differing = timeFixes("outputs-differ", {"-o", "-"});
  EXPECT_THAT(differing.err, AllOf(HasSubstr("withdrawn, because the outputs differ, in out"), Not(HasSubstr("1. "))));
  EXPECT_EQ(differing.out, guardedKernel);
  const CommandResult untimed = timeFixes("no-gpu", {"-o", "-"});
  EXPECT_EQ(untimed.status, 3);
  EXPECT_EQ(untimed.out, "");
}

}  // namespace
}  // namespace bankscope::test
