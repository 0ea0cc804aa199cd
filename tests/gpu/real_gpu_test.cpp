#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gpu/rule_check.h"
#include "gpu/support/plans.h"
#include "gpu/support/probes.h"
#include "pipeline/analyze.h"
#include "support/files.h"
#include "support/records.h"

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

TEST_F(RealGpu, FollowsEveryRule) {
  const GpuCheck check = checkGpu(gpu).value();
  EXPECT_EQ(check.verdict(), RuleVerdict::Followed) << verdictOf(check) << " `bankscope check-gpu` says more.";
}

}  // namespace
}  // namespace bankscope::test
