#include <set>

#include <benchmark/benchmark.h>

#include "explore/fix/fix.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope {
namespace {

/// From an analysed kernel to its proved and ranked fixes.
void searchFixes(benchmark::State& state, const std::filesystem::path& path) {
  const Analysis analysis = analyze({path.filename().string(), test::contentsOf(path)});
  while (state.KeepRunning()) benchmark::DoNotOptimize(findFixes(analysis, sourceAnalyzer()));
}

}  // namespace
}  // namespace bankscope

int main(int argc, char** argv) {
  std::set<std::filesystem::path> kernels;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(bankscope::test::dataPath("kernels"))) {
    if (entry.path().extension() == ".cu") kernels.insert(entry.path());
  }
  for (const std::filesystem::path& path : kernels) {
    benchmark::RegisterBenchmark(("searchFixes/" + path.stem().string()).c_str(), bankscope::searchFixes, path)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
