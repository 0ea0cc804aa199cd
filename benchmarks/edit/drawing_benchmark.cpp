#include <benchmark/benchmark.h>

#include "edit/drawing.h"

namespace bankscope {
namespace {

/// The slowest step of a drag: one lane off a line, which every formula must be tried on.
void writeDraggedDrawing(benchmark::State& state) {
  Drawing drawing;
  for (int lane = 0; lane < warpLanes; ++lane) drawing[lane] = lane == 19 ? 77 : lane;
  while (state.KeepRunning()) benchmark::DoNotOptimize(expressionFor(drawing));
}

BENCHMARK(writeDraggedDrawing)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bankscope

BENCHMARK_MAIN();
