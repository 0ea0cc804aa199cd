#include <set>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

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

void searchFixesIn(benchmark::State& state, const std::string& body) {
  const std::string text =
      "#pragma bankscope block(32) arch(sm_90a)\nconstexpr int W = 32;\n"
      "__global__ void k(float* out) {\nconst int x = threadIdx.x;\nfloat sum = 0;\n" +
      body + "out[x] = sum;\n}\n";
  const Analysis analysis = analyze({"growth.cu", text});
  while (state.KeepRunning()) benchmark::DoNotOptimize(findFixes(analysis, sourceAnalyzer()));
  state.SetComplexityN(state.range());
}

/// One array is read directly, through pointers, and in branches that do not run.
void manySites(benchmark::State& state) {
  std::string body = "__shared__ float t[32][W];\n";
  for (int site = 0; site < state.range(); site += 3) {
    body += fmt::format(
        "sum += t[(x + {0}) % 32][{1}];\n{{ const float* p = t[x]; sum += p[{1}]; }}\n"
        "if (blockIdx.x) sum += t[x][{1}];\n",
        site / 32, site % 32);
  }
  searchFixesIn(state, body);
}
BENCHMARK(manySites)->Arg(1500)->Arg(3000)->Arg(6000)->Unit(benchmark::kMillisecond)->Complexity();

void manyArrays(benchmark::State& state) {
  std::string body;
  for (int array = 0; array < state.range(); ++array)
    body += fmt::format("__shared__ float t{0}[2][W];\nsum += t{0}[x % 2][0];\n", array);
  searchFixesIn(state, body);
}
BENCHMARK(manyArrays)->Arg(50)->Arg(100)->Arg(200)->Arg(400)->Unit(benchmark::kMillisecond)->Complexity();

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
