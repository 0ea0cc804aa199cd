#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "pipeline/analyze.h"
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

/// The wavefronts that the profiler counts beyond the prediction. docs/kernels.md gives each cause.
struct Miss {
  std::int64_t written = 0;
  std::int64_t compiled = 0;
};

Miss missOf(const std::string& kernel) {
  static const std::map<std::string, Miss> misses{
      {"bounding_box", {.written = 2}},        {"dct_blocks", {.compiled = 64}},  {"fft_radix2", {.written = 400}},
      {"histogram_per_warp", {.written = 48}}, {"lu_diagonal", {.compiled = 89}}, {"nbody_tiles", {.written = 768}},
  };
  const auto found = misses.find(kernel);
  return found == misses.end() ? Miss{} : found->second;
}

void expectAgreement(const Totals& predicted, const Wavefronts& profiled, std::int64_t miss) {
  if (miss == 0) {
    EXPECT_EQ(wavefrontsOf(predicted), profiled);
  } else {
    EXPECT_EQ(predicted.all().wavefronts + miss, profiled[0] + profiled[1] + profiled[2]);
  }
}

class Kernel : public testing::TestWithParam<Profiled> {};

TEST_P(Kernel, AgreesWithTheProfilerAndGetsNoErrorOrWarning) {
  const Profiled& kernel = GetParam();
  const Analysis analysis = analyze({kernel.path.string(), test::contentsOf(kernel.path)});
  const Report& report = analysis.written.report;
  for (const Diagnostic& each : report.diagnostics) EXPECT_EQ(each.severity, Severity::Note) << each.message;
  EXPECT_TRUE(report.complete);
  {
    SCOPED_TRACE("as written");
    expectAgreement(report.totals, kernel.written, missOf(kernel.name).written);
  }
  SCOPED_TRACE("as compiled");
  expectAgreement(analysis.compiled.report.totals, kernel.compiled, missOf(kernel.name).compiled);
}

std::string testNameOf(const testing::TestParamInfo<Profiled>& kernel) { return kernel.param.name; }

INSTANTIATE_TEST_SUITE_P(Textbook, Kernel, testing::ValuesIn(profiledIn("kernels")), testNameOf);
INSTANTIATE_TEST_SUITE_P(Production, Kernel, testing::ValuesIn(profiledIn("kernels/production")), testNameOf);

}  // namespace
}  // namespace bankscope
