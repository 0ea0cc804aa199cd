// Fixes random kernels, and runs each with and without every fix on the host. FIX_KERNELS sets how many, and FIX_SEED
// the first one's seed.

#include <cstdlib>
#include <iostream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "explore/fix/host_run.h"
#include "explore/fix/summary.h"
#include "pipeline/analyze.h"
#include "script/random/grammar.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

unsigned numberFromEnvironment(const char* name, unsigned otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoul(value) : otherwise;
}

struct Tally {
  unsigned withConflicts = 0;
  unsigned fixed = 0;
  std::size_t fixes = 0;
};

/// All these kernels and their fixes go through one run of the compiler.
void checkKernels(Grammar& grammar, unsigned firstSeed, unsigned endSeed, Tally& tally) {
  struct Version {
    std::string name;
    std::size_t original = 0;
  };
  std::vector<Version> versions;
  std::vector<std::string> files;
  for (unsigned seed = firstSeed; seed < endSeed; ++seed) {
    const Analysis analysis = analyze({"k.cu", grammar.generate("file", seed).value()});
    const FixSearch search = findFixes(analysis, sourceAnalyzer());
    tally.withConflicts += search.before.compiled > search.before.floor ? 1 : 0;
    if (search.fixes.empty()) continue;
    ++tally.fixed;
    tally.fixes += search.fixes.size();
    const std::size_t original = files.size();
    files.push_back(analysis.script.text);
    versions.push_back({fmt::format("seed {} as generated", seed), original});
    for (const Fix& fix : search.fixes) {
      files.push_back(fix.text);
      versions.push_back({fmt::format("seed {} with \"{}\"", seed, titleOf(fix)), original});
    }
  }
  const std::vector<HostResult> results = runOnHost(files, BANKSCOPE_HOST_FOLDER);
  for (std::size_t id = 0; id < files.size(); ++id) {
    const HostResult& original = results[versions[id].original];
    if (id != versions[id].original && !original.failure.empty()) continue;
    if (!results[id].failure.empty() || results[id].output != original.output) {
      ADD_FAILURE() << versions[id].name << ": "
                    << (results[id].failure.empty() ? "the output differs" : results[id].failure) << '\n'
                    << files[id];
    }
  }
}

TEST(RandomKernels, EveryFixLeavesTheOutputAlone) {
  constexpr unsigned batch = 200;
  const unsigned first = numberFromEnvironment("FIX_SEED", 1);
  const unsigned count = numberFromEnvironment("FIX_KERNELS", 90);
  Grammar grammar(contentsOf(sourcePath("tests/explore/fix/kernels.grammar")));
  Tally tally;
  for (unsigned done = 0; done < count; done += batch)
    checkKernels(grammar, first + done, first + std::min(done + batch, count), tally);
  std::cout << fmt::format("{} kernels, {} with conflicts, {} fixed, {} fixes\n", count, tally.withConflicts,
                           tally.fixed, tally.fixes);
  EXPECT_GE(4 * tally.fixed, count);
}

}  // namespace
}  // namespace bankscope::test
