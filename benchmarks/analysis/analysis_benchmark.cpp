#include <benchmark/benchmark.h>

#include "pipeline/analyze.h"
#include "script/script.h"
#include "support/files.h"

namespace bankscope {
namespace {

SourceFile kernelNamed(const std::string& name) {
  return {name, test::contentsOf(test::dataPath("kernels") / (name + ".cu"))};
}

ScriptOptions withSize(const benchmark::State& state) {
  return {.settings = {{"arg", "n, " + std::to_string(state.range(0))}}};
}

/// From text to report, with all checks on.
void analyzeRepeatedly(benchmark::State& state, const SourceFile& script, const ScriptOptions& options) {
  std::size_t requests = 0;
  while (state.KeepRunning()) {
    const Analysis analysis = analyze(script, options);
    if (analysis.outcome() != Outcome::Done) state.SkipWithError("the kernel did not run to its end");
    requests = analysis.written.trace.requests.size();
  }
  state.counters["requests"] = static_cast<double>(requests);
}

void analyzeMatmul(benchmark::State& state) {
  analyzeRepeatedly(state, kernelNamed("matmul_tiled"), withSize(state));
  state.SetComplexityN(state.range(0));
}

void analyzeKernel(benchmark::State& state, const char* name) { analyzeRepeatedly(state, kernelNamed(name), {}); }

/// A million random bytes.
void analyzeHistogram(benchmark::State& state) {
  analyzeRepeatedly(state, {"histogram", test::contentsOf(test::dataPath("global/histogram.cu"))},
                    {.settings = {{"arg", "n, 1000000"}, {"data", "pixels, random(0, 255)"}}});
}

/// The share of `analyzeMatmul` that comes after the trace as written: the estimate, and a report on each.
void reportOnMatmul(benchmark::State& state) {
  const ScriptRun run = runScript(kernelNamed("matmul_tiled"), withSize(state));
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(reportOn(run.trace));
    benchmark::DoNotOptimize(reportOn(estimateCompiled(run.trace, run.facts).trace));
  }
}

BENCHMARK(analyzeMatmul)->Arg(128)->Arg(1024)->Arg(4096)->Arg(16384)->Complexity()->Unit(benchmark::kMillisecond);
BENCHMARK(analyzeHistogram)->Unit(benchmark::kMillisecond);
BENCHMARK(reportOnMatmul)->Arg(128)->Arg(16384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(analyzeKernel, transpose, "transpose")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(analyzeKernel, sgemm, "sgemm_register_tile")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(analyzeKernel, attention, "production/attention_tiles")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(analyzeKernel, bitonic, "production/bitonic_sort")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bankscope

BENCHMARK_MAIN();
