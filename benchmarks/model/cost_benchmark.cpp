#include <benchmark/benchmark.h>

#include "model/cost.h"
#include "support/records.h"

namespace bankscope {
namespace {

/// Goes through every recorded pattern, so that no branch predictor can learn one of them.
template <typename Work>
void overTheRecords(benchmark::State& state, Work work) {
  const std::vector<test::Record>& records = test::h100Records();
  const Arch& arch = defaultArch();
  while (state.KeepRunningBatch(std::ssize(records))) {
    for (const test::Record& record : records) benchmark::DoNotOptimize(work(record.request, arch));
  }
  state.SetItemsProcessed(state.iterations());
}

void countRequests(benchmark::State& state) {
  overTheRecords(state, [](const Request& request, const Arch& arch) { return costOf(request, arch); });
}

void scheduleRequests(benchmark::State& state) { overTheRecords(state, scheduleOf); }

BENCHMARK(countRequests);
BENCHMARK(scheduleRequests);

}  // namespace
}  // namespace bankscope

BENCHMARK_MAIN();
