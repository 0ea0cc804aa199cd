#include <QCoreApplication>

#include <benchmark/benchmark.h>

#include "gpu/measure.h"
#include "pipeline/analyze.h"
#include "support/files.h"
#include "support/records.h"

namespace bankscope {
namespace {

template <typename Job>
void timeWarm(benchmark::State& state, const Job& job) {
  Probe probe;
  if (const auto first = job(GpuRun{.probe = probe}); !first) state.SkipWithError(first.error().cause.c_str());
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(job(GpuRun{.probe = probe}));
}

/// Starting and ending the probe included.
template <typename Job>
void timeCold(benchmark::State& state, const Job& job) {
  for ([[maybe_unused]] auto round : state) {
    Probe probe;
    if (const auto result = job(GpuRun{.probe = probe}); !result) {
      state.SkipWithError(result.error().cause.c_str());
      break;
    }
  }
}

auto measuring(std::string text) {
  return [text = std::move(text)](const GpuRun& gpu) {
    const Analysis analysis = analyze({"script.cu", text});
    const ReplayPlan plan = planReplay(analysis);
    return measurePlans(gpu, std::array{&plan});
  };
}

void warmRequest(benchmark::State& state) { timeWarm(state, measuring("lane * 32")); }

void warmSweepOf65(benchmark::State& state) {
  timeWarm(state, [](const GpuRun& gpu) {
    return measurePlans(gpu, plansOf(sweepOf({"script.cu", "lane * S"}, sourceAnalyzer(), {"S", 0, 64})));
  });
}

void coldMatmul(benchmark::State& state) {
  timeCold(state, measuring(test::contentsOf(test::dataPath("kernels/matmul_tiled.cu"))));
}

void coldRecords(benchmark::State& state) {
  std::vector<Request> requests(test::h100Records().size());
  std::ranges::transform(test::h100Records(), requests.begin(), &test::Record::request);
  timeCold(state, [&](const GpuRun& gpu) { return measureRequests(gpu, requests); });
}

}  // namespace
}  // namespace bankscope

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  benchmark::Initialize(&argc, argv);
  using namespace bankscope;
  for (const auto& [name, function] : {std::pair{"warm/request", &warmRequest},
                                       {"warm/sweep_of_65", &warmSweepOf65},
                                       {"cold/matmul_tiled", &coldMatmul},
                                       {"cold/all_records", &coldRecords}}) {
    benchmark::RegisterBenchmark(name, function)->UseRealTime()->Unit(benchmark::kMillisecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}
