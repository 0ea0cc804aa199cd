#include <benchmark/benchmark.h>

#include "script/script.h"
#include "support/files.h"

namespace bankscope {
namespace {

void runText(benchmark::State& state, const std::string& text, const ScriptOptions& options = {}) {
  std::size_t requests = 0;
  while (state.KeepRunning()) requests += runScript({"script.cu", text}, options).trace.requests.size();
  state.SetItemsProcessed(static_cast<std::int64_t>(requests));
}

void indexExpression(benchmark::State& state) { runText(state, "lane % 8 * 33 + lane / 8"); }

void tiledProduct(benchmark::State& state) {
  runText(state, test::contentsOf(test::dataPath("kernels/matmul_tiled.cu")),
          {.settings = {{"arg", "n, " + std::to_string(state.range(0))}}});
}

/// How long a script that never ends takes to be refused.
void untilTheLimit(benchmark::State& state, const char* loop) {
  runText(state, std::string("#pragma bankscope block(1024)\n__shared__ int s[1024];\nint i = 0;\n") + loop);
}

BENCHMARK(indexExpression)->Unit(benchmark::kMicrosecond);
BENCHMARK(tiledProduct)->Arg(128)->Arg(4096)->Arg(16384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(untilTheLimit, empty, "for (;;);")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(untilTheLimit, counting, "for (;;) ++i;")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(untilTheLimit, accessing, "for (;;) s[tid] += 1;")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bankscope

BENCHMARK_MAIN();
