#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "analysis/analysis.h"
#include "support/files.h"

namespace bankscope {
namespace {

/// Loads, stores and atomics.
using Wavefronts = std::array<std::int64_t, allOpGroups.size()>;

struct Profiled {
  std::string name;
  std::filesystem::path path;
  Wavefronts written{};
  Wavefronts compiled{};
};

void PrintTo(const Profiled& kernel, std::ostream* stream) { *stream << kernel.path; }

std::vector<Profiled> profiledIn(const std::filesystem::path& folder) {
  const auto wavefronts = [](const nlohmann::json& json) {
    return Wavefronts{json.at("load"), json.at("store"), json.at("atomic")};
  };
  const auto all = nlohmann::json::parse(test::contentsOf(test::dataPath(folder / "wavefronts.json")));
  std::vector<Profiled> kernels;
  for (const auto& [name, json] : all.items()) {
    kernels.push_back({name, test::dataPath(folder / (name + ".cu")), wavefronts(json.at("written")),
                       wavefronts(json.at("compiled"))});
  }
  return kernels;
}

Wavefronts wavefrontsOf(const Totals& totals) {
  return {totals[OpGroup::Load].wavefronts, totals[OpGroup::Store].wavefronts, totals[OpGroup::Atomic].wavefronts};
}

/// Where the prediction is known to differ from the profiler, by at most this share of its count. docs/kernels.md
/// gives each cause.
struct Miss {
  double written = 0;
  double compiled = 0;
};

Miss missOf(const std::string& kernel) {
  static const std::map<std::string, Miss> misses{
      {"dct_blocks", {.compiled = 0.45}},        {"fft_radix2", {.written = 0.38}},
      {"histogram_per_warp", {.written = 0.16}}, {"layer_norm", {.compiled = 0.07}},
      {"lu_diagonal", {.compiled = 0.07}},       {"nbody_tiles", {.written = 0.5}},
      {"tridiagonal", {.compiled = 0.03}},
  };
  const auto found = misses.find(kernel);
  return found == misses.end() ? Miss{} : found->second;
}

void expectAgreement(const Totals& predicted, const Wavefronts& profiled, double miss) {
  if (miss == 0) {
    EXPECT_EQ(wavefrontsOf(predicted), profiled);
    return;
  }
  const auto total = static_cast<double>(profiled[0] + profiled[1] + profiled[2]);

  EXPECT_NEAR(predicted.all().wavefronts, total, miss * total);
}

class Kernel : public testing::TestWithParam<Profiled> {};

TEST_P(Kernel, AgreesWithTheProfilerAndGetsNoErrorOrWarning) {
  const Profiled& kernel = GetParam();
  const Report report = analyze({kernel.path.string(), test::contentsOf(kernel.path)}).report;
  for (const Diagnostic& each : report.diagnostics) EXPECT_EQ(each.severity, Severity::Note) << each.message;
  EXPECT_TRUE(report.complete);
  {
    SCOPED_TRACE("as written");
    expectAgreement(report.written, kernel.written, missOf(kernel.name).written);
  }
  SCOPED_TRACE("as compiled");
  expectAgreement(report.compiled, kernel.compiled, missOf(kernel.name).compiled);
}

std::string testNameOf(const testing::TestParamInfo<Profiled>& kernel) { return kernel.param.name; }

INSTANTIATE_TEST_SUITE_P(Textbook, Kernel, testing::ValuesIn(profiledIn("kernels")), testNameOf);
INSTANTIATE_TEST_SUITE_P(Production, Kernel, testing::ValuesIn(profiledIn("kernels/production")), testNameOf);

}  // namespace
}  // namespace bankscope
