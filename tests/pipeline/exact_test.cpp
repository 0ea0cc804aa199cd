// A recorded listing joined to its source, which needs no toolkit.

#include "pipeline/exact.h"

#include <gmock/gmock.h>

#include "pipeline/analyze.h"
#include "pipeline/kernel_choice.h"
#include "support/files.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

/// Runs the kernel `strided` of strided.sass, as if nvcc had just built it from this text.
Analysis stridedAnalysis(std::vector<Setting> settings,
                         const std::string& text = test::contentsOf(test::dataPath("machine_code/strided.cu"))) {
  MachineCode code{sass::parseListing(test::contentsOf(test::dataPath("machine_code/strided.sass"))).value(),
                   "strided"};
  std::erase_if(code.listing.kernels, [](const sass::Kernel& each) { return !each.symbol.starts_with("_Z7strided"); });
  code.listing.sources.script = 0;
  settings.push_back({"kernel", "strided"});
  const ScriptOptions options{.settings = std::move(settings)};
  return exactAnalysis(readHandover({"strided.cu", text}, options), options, std::move(code));
}

std::string messagesIn(const Analysis& analysis) {
  std::string messages;
  for (const Diagnostic& each : analysis.leading().report.diagnostics) messages += each.message + '\n';
  return messages;
}

TEST(Exact, ArgumentsTakeTheTypesAndOffsetsOfTheSource) {
  // The store has a stride of 8 words. Pairs of lanes load from 16 of those words, and then all load one word.
  const Analysis analysis = stridedAnalysis(
      {{"block", "32"}, {"arg", "stride, 2"}, {"arg", "1, 8"}, {"arg", "shape.scale, 0.5"}, {"arg", "shape.rows, 3"}});
  EXPECT_EQ(messagesIn(analysis), "");
  ASSERT_TRUE(analysis.hasWritten());
  for (const Reading* reading : {&analysis.written, &analysis.compiled}) {
    EXPECT_EQ(reading->report.totals[OpGroup::Store].wavefronts, 8);
    EXPECT_EQ(reading->report.totals[OpGroup::Load].wavefronts, 4 + 1);
  }
  for (SiteId id = 0; id < analysis.written.trace.sites.size(); ++id)
    EXPECT_EQ(analysis.compiledCountsAt(id), analysis.written.report.sites[id].counts);
}

TEST(Exact, AsksOnlyForWhatAnAddressNeeds) {
  const Analysis analysis = stridedAnalysis({{"block", "32"}, {"arg", "shape.scale, 1"}});
  std::vector<std::string> missing;
  std::ranges::transform(analysis.outline.missing, std::back_inserter(missing), &MissingOutline::name);
  EXPECT_THAT(missing, testing::ElementsAre("stride", "shape.rows"));
  EXPECT_FALSE(analysis.compiled.report.complete);
  EXPECT_FALSE(analysis.hasWritten());
  EXPECT_TRUE(analysis.written.trace.sites.empty());
}

TEST(Exact, RefusesAnArgumentThatDoesNotFit) {
  for (const auto& [argument, message] : {std::pair{"3, 1", "there is no parameter 3"},
                                          {"stride, 1ll << 32", "does not fit the 4 bytes"},
                                          {"2, 1", "give a part of it by its offset"},
                                          {"2+12, 1ll", "reaches past parameter 2"},
                                          {"strde, 1", "no parameter or member named 'strde'"}}) {
    const Analysis analysis = stridedAnalysis({{"arg", argument}});
    EXPECT_EQ(analysis.outcome(), Outcome::Broken) << argument;
    EXPECT_THAT(messagesIn(analysis), testing::HasSubstr(message));
  }
}

TEST(Exact, AGuessedBlockProvesNoBugAndIsNotComplete) {
  std::vector<Setting> settings{{"arg", "stride, 64"}, {"arg", "shape.scale, 1"}, {"arg", "shape.rows, 0"}};
  const Analysis guessed = stridedAnalysis(settings);
  EXPECT_EQ(guessed.outcome(), Outcome::Done);
  EXPECT_FALSE(guessed.compiled.report.complete);
  settings.push_back({"block", "32"});
  EXPECT_EQ(stridedAnalysis(settings).outcome(), Outcome::AtFault);
}

TEST(Exact, NeedsOnlyTheSettingsOfASourceThatCannotBeRead) {
  const std::string settings = "#define N 32\n#pragma bankscope block(N) arg(1, 2) arg(2+0, 1.0f) arg(2+8, 0ll)\n";
  std::string pastTheLimit;
  for (int statement = 0; statement < 3000; ++statement) pastTheLimit += "int = ;\n";
  for (const std::string& rest : {std::string("__global__ void strided(@) { ) }"), pastTheLimit}) {
    const Analysis analysis = stridedAnalysis({}, settings + rest);
    EXPECT_EQ(messagesIn(analysis), "");
    EXPECT_EQ(analysis.compiled.report.totals.all().wavefronts, 2 + 2 + 1);
    EXPECT_FALSE(analysis.hasWritten());
  }
}

TEST(KernelChoice, TakesEveryWayOfNamingAKernel) {
  const std::vector<std::string> symbols{
      "_ZN4sort4scanIfLj16ELb1EEEvPKT_PS1_",  // void sort::scan<float, 16u, true>(float const*, float*)
      "_ZN4sort4scanIiLj16ELb0EEEvPKT_PS1_",  // void sort::scan<int, 16u, false>(int const*, int*)
      "_Z4twinPf",                            // twin(float*)
      "_Z4twinPKf",                           // twin(float const*)
      "_ZN12_GLOBAL__N_16hiddenEj",           // (anonymous namespace)::hidden(unsigned int)
      "triton_kernel",
      "_ZN8__main__4flipB2v1B4cw51Ex"};  // __main__::flip[abi:v1][abi:cw51](long long), as Numba names it
  const std::vector<std::pair<std::string, std::vector<std::size_t>>> cases{
      {"scan", {0, 1}},         {"can", {}},
      {"sort::scan<int>", {1}}, {"scan<float, 16, true>", {0}},
      {"scan<float, 32>", {}},  {"void sort::scan<int, (unsigned int)16, (bool)0>(const T1 *, T1 *)", {1}},
      {"_Z4twinPKf", {3}},      {"twin(const float *)", {3}},
      {"twin(double *)", {}},   {"<unnamed>::hidden(unsigned)", {4}},
      {"triton_kernel", {5}},   {"flip", {6}}};
  for (const auto& [name, meant] : cases) EXPECT_EQ(kernelsNamed(symbols, name), meant) << name;

  const std::vector<std::string> names = shortestNamesOf(symbols);
  EXPECT_THAT(names, testing::ElementsAre("sort::scan<float, 16u, true>", "sort::scan<int, 16u, false>", "twin(float*)",
                                          "twin(float const*)", "hidden", "triton_kernel", "__main__::flip"));
  for (std::size_t at = 0; at < names.size(); ++at)
    EXPECT_THAT(kernelsNamed(symbols, names[at]), testing::ElementsAre(at));
}

TEST(KernelChoice, TheSourceReaderTakesThoseNamesAndPlacesToo) {
  const std::string text =
      "template <int N> __global__ void k(float* p, int n) { __shared__ float s[1024]; s[threadIdx.x * N * n] = 0; }";
  for (const char* name : {"_Z1kILi4EEvPfi", "void k<(int)4>(float *, int)"})
    EXPECT_EQ(test::analysisOf(text, {{"kernel", name}, {"arg", "1, 2"}, {"block", "32"}})
                  .written.report.totals.all()
                  .wavefronts,
              8)
        << name;
  EXPECT_EQ(test::analysisOf(text, {{"kernel", "k<4>"}, {"arg", "2, 2"}}).outcome(), Outcome::Broken);
}

}  // namespace
}  // namespace bankscope
