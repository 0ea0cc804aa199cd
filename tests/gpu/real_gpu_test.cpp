#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "explore/fix/summary.h"
#include "gpu/rule_check.h"
#include "gpu/support/plans.h"
#include "gpu/support/probes.h"
#include "gpu/time_kernel.h"
#include "pipeline/analyze.h"
#include "support/files.h"
#include "support/records.h"
#include "toolchain/analyzers.h"
#include "toolchain/project.h"

namespace bankscope::test {
namespace {

/// They print the figures that docs/measuring.md gives.
class RealGpu : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  Probe probe;
  GpuRun gpu{.probe = probe};
};

/// Expects 99% of them within the limit, and gives their median.
double expectMostWithin(std::vector<double> errors, double limit, std::string_view what) {
  std::ranges::sort(errors);
  const auto within = std::ranges::upper_bound(errors, limit) - errors.begin();
  const double median = errors[errors.size() / 2];
  std::cout << fmt::format("{}: {} of {} within {}; median {:.3f}, worst {:.3f}\n", what, within, errors.size(), limit,
                           median, errors.back());
  EXPECT_GE(within, 0.99 * errors.size()) << what;
  return median;
}

TEST_F(RealGpu, MeasuresTheRecordsAsPredicted) {
  std::vector<Request> requests;
  for (const Record& record : h100Records()) {
    if (record.cycles) requests.push_back(record.request);
  }
  const protocol::Timings measured = measureRequests(gpu, requests).value();
  std::vector<double> cycles;
  std::vector<double> plain;
  std::vector<double> latency;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const TimingResult& result = measured.timings[i];
    if (!result) continue;
    const Cost cost = costOf(requests[i], defaultArch());
    cycles.push_back(100 * std::abs(result->cycles / cost.cycles - 1));
    if (requests[i].op == Op::Load || requests[i].op == Op::Store) plain.push_back(cycles.back());
    if (result->latency) latency.push_back(std::abs(*result->latency - cost.extraLatency()));
  }
  std::cout << measured.device.name << '\n';
  EXPECT_LT(expectMostWithin(cycles, 5, "cycles, % off"), 1);
  EXPECT_LT(expectMostWithin(plain, 5, "cycles of loads and stores, % off"), 1);
  expectMostWithin(latency, 2, "latency, cycles off");
}

TEST_F(RealGpu, MeasuresEachKernelWithinThreePercent) {
  double worst = 0;
  int kernels = 0;
  for (const auto& file : std::filesystem::directory_iterator(dataPath("kernels"))) {
    if (file.path().extension() != ".cu") continue;
    const ReplayPlan plan = planOf(contentsOf(file.path()));
    const Replay replay = weigh(plan, measurePlans(gpu, std::array{&plan}).value().front());
    for (const Comparison& total : {replay.written.total, replay.compiled.total}) {
      if (total.requests == 0 || total.copyAllowance > 0) continue;
      EXPECT_NEAR(total.measured, total.predicted, 0.03 * total.predicted) << file.path();
      worst = std::max(worst, std::abs(total.measured / total.predicted - 1));
    }
    ++kernels;
  }
  std::cout << fmt::format("{} kernels; the worst is {:.2f}% off\n", kernels, 100 * worst);
  EXPECT_GE(kernels, 19);
}

TEST_F(RealGpu, ReachesTheLastWordOfSharedMemory) {
  const int words = probe.devices().value().front().sharedBytes / 4;
  const std::array requests{requestOf(Op::Store, 4, [&](int lane) { return words - 1 - 8 * lane; }),
                            requestOf(Op::Store, 4, [&](int lane) { return words - lane; })};
  const std::vector<TimingResult> timings = measureRequests(gpu, requests).value().timings;
  EXPECT_NEAR(timings[0].value().cycles, 8, 0.4);
  EXPECT_FALSE(timings[1]);
}

/// A kernel that reads a column of a tile, with `more` as its last statement.
SourceFile columnKernelWith(std::string_view more) {
  return {"column.cu", fmt::format(R"(#pragma bankscope block(32, 32) grid(1024)
__global__ void column(const float* in, float* out) {{
  __shared__ float s[32][32];
  int at = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  s[threadIdx.y][threadIdx.x] = in[at];
  __syncthreads();
  out[at] = s[threadIdx.x][threadIdx.y];
  {}
}})",
                                   more)};
}

TEST_F(RealGpu, TimesAKernelAfterOneThatFaultsOrNeverEnds) {
  SKIP_WITHOUT_COMPILER();
  const Analyzer compiler = toolchain::compilingAnalyzer({});
  const auto time = [&](std::string_view more) { return timeKernel(gpu, compiler(columnKernelWith(more)), compiler); };
  for (const auto& [more, title] : {std::pair{"if (blockIdx.x == 500) __trap();", "The kernel failed"},
                                    {"if (blockIdx.x == 500) while (clock64() > 0) {}", "The kernel does not end"}}) {
    EXPECT_EQ(std::get<GpuFault>(time(more).error()).title, title);
    EXPECT_GT(time("").value().original.microseconds, 1);
  }
}

TEST_F(RealGpu, SeesThatAFixChangesTheOutput) {
  SKIP_WITHOUT_COMPILER();
  const Analyzer compiler = toolchain::compilingAnalyzer({});
  // The output holds the size of shared memory, which a pad changes and a swizzle does not.
  const SourceFile script =
      columnKernelWith(R"(unsigned size; asm("mov.u32 %0, %%total_smem_size;" : "=r"(size)); out[at] += size;)");
  const std::vector<Fix> fixes = findFixes(sourceAnalyzer()(script), sourceAnalyzer()).fixes;
  const GridTimes times = timeKernel(gpu, compiler(script), compiler, fixes).value();
  std::set<VersionTime::Output> outputs;
  for (std::size_t at = 0; at < fixes.size(); ++at) {
    const auto expected =
        titleOf(fixes[at]).starts_with("Pad") ? VersionTime::Output::Differs : VersionTime::Output::Same;
    EXPECT_EQ(times.versions[at].output, expected) << titleOf(fixes[at]);
    outputs.insert(expected);
  }
  EXPECT_EQ(outputs.size(), 2U);
}

TEST_F(RealGpu, FollowsEveryRule) {
  const GpuCheck check = checkGpu(gpu).value();
  EXPECT_EQ(check.verdict(), RuleVerdict::Followed) << verdictOf(check) << " `bankscope check-gpu` says more.";
}

}  // namespace
}  // namespace bankscope::test
