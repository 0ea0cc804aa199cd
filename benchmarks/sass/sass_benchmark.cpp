#include <benchmark/benchmark.h>

#include "sass/run.h"
#include "support/files.h"

namespace bankscope::sass {
namespace {

std::string recorded(const std::string& kernel) {
  return test::contentsOf(test::dataPath("sass/" + kernel + ".sm_90.sass"));
}

/// The items are warp instructions.
void runListing(benchmark::State& state, const std::string& kernel, const KernelCall& call) {
  const Listing listing = parseListing(recorded(kernel)).value();
  std::int64_t instructions = 0;
  while (state.KeepRunning()) instructions += runKernel(listing, listing.kernels.front(), call).instructions;
  state.SetItemsProcessed(instructions);
}

/// Addresses, tensor cores and many requests.
void product(benchmark::State& state, const char* kernel) {
  runListing(state, kernel, {.block = {.x = 128}, .arguments = {{}, {}, {}, Argument::of(state.range(0))}});
}

/// Arithmetic alone, with every lane's value known.
void division(benchmark::State& state) {
  runListing(state, "runtime_division",
             {.block = {.x = 192}, .arguments = {{}, {}, Argument::of(24), Argument::of(25), Argument::of(48'000)}});
}

void parsing(benchmark::State& state) {
  const std::string text = recorded("wmma_tile");
  while (state.KeepRunning()) benchmark::DoNotOptimize(parseListing(text));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

BENCHMARK_CAPTURE(product, wmma, "wmma_tile")->Arg(1 << 16)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(product, triton, "triton_matmul")->Arg(1 << 16)->Unit(benchmark::kMillisecond);
BENCHMARK(division)->Unit(benchmark::kMillisecond);
BENCHMARK(parsing)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bankscope::sass

BENCHMARK_MAIN();
