#include "explore/sweep/sweep.h"

#include <numeric>

#include <gmock/gmock.h>

#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;

constexpr auto withArgument = R"(#pragma bankscope block(32)
__global__ void k(float* out, int pitch) {
  __shared__ float a[1024];
  out[threadIdx.x] = a[threadIdx.x * pitch];
})";

Sweep swept(std::string text, std::string_view variation, const ScriptOptions& options = {}) {
  return sweepOf({"test.cu", std::move(text)}, sourceAnalyzer(options), parseVariation(variation).value());
}

/// -1 for a point without a count.
std::vector<std::int64_t> wavefrontsOf(const Sweep& sweep) {
  std::vector<std::int64_t> wavefronts(sweep.points.size());
  std::ranges::transform(sweep.points, wavefronts.begin(), [](const SweepPoint& point) {
    return point.counted ? point.written.totals.all().wavefronts : -1;
  });
  return wavefronts;
}

TEST(Variation, TakesARangeAndPerhapsAStep) {
  EXPECT_EQ(parseVariation("PAD=0..8").value(), (Variation{"PAD", 0, 8, 1}));
  EXPECT_EQ(parseVariation("shape.n=1..2").value(), (Variation{"shape.n", 1, 2, 1}));
  EXPECT_EQ(parseVariation(" n_2 = -4 .. 100 : 16 ").value(), (Variation{"n_2", -4, 100, 16}));
  for (const char* bad : {"", "PAD", "PAD=3", "=0..8", "2x=0..8", "a,b=0..8", "P=0..", "P=0...8", "P=0.5..8", "P=8..0",
                          "P=0..8:0", "P=0..8x", "P=0..4097", "P=-9223372036854775808..9223372036854775807"}) {
    EXPECT_FALSE(parseVariation(bad)) << bad;
  }
}

TEST(Sweep, StridesGiveTheSawtooth) {
  const std::vector<std::int64_t> wavefronts = wavefrontsOf(swept("lane * S", "S=0..64"));
  ASSERT_EQ(wavefronts.size(), 65);
  EXPECT_EQ(wavefronts[0], 1);
  for (int stride = 1; stride <= 64; ++stride) EXPECT_EQ(wavefronts[stride], std::gcd(stride, 32)) << stride;
}

TEST(Sweep, VariesConstantsMacrosAndArgumentsOverWhateverSetThem) {
  EXPECT_THAT(wavefrontsOf(swept("constexpr int S = 7;\nlane * S", "S=2..4")), ElementsAre(2, 1, 4));
  EXPECT_THAT(wavefrontsOf(swept("#define S 7\nlane * S", "S=2..4", {.definitions = {{"S", "32"}}})),
              ElementsAre(2, 1, 4));
  EXPECT_THAT(wavefrontsOf(swept(withArgument, "pitch=2..4")), ElementsAre(2, 1, 4));
  EXPECT_THAT(wavefrontsOf(swept(withArgument, "pitch=2..4", {.settings = {{"arg", "pitch, 32"}}})),
              ElementsAre(2, 1, 4));
}

TEST(Sweep, KeepsOneGuessAtTheBlockForAllValues) {
  // The guess is the 256 threads that a pitch of 4 has room for, which are 8 warps.
  const Sweep sweep =
      swept("__global__ void k(int pitch) { __shared__ float a[1024]; a[threadIdx.x * pitch] = 0; }", "pitch=1..4");
  EXPECT_THAT(wavefrontsOf(sweep), ElementsAre(8, 16, 8, 32));
  EXPECT_FALSE(sweep.points.front().complete);
}

TEST(Sweep, AValueThatBreaksTheScriptHasNoCountAndTheRestGoOn) {
  const Sweep sweep = swept("lane / S", "S=0..1");
  EXPECT_THAT(wavefrontsOf(sweep), ElementsAre(-1, 1));
  EXPECT_EQ(sweep.points[0].error.value().code, DiagnosticCode::DivisionByZero);
  EXPECT_THAT(wavefrontsOf(swept(withArgument, "pitch=33..34")), ElementsAre(1, -1));
}

TEST(Sweep, EndsAtTheFirstValueThatMeetsALimit) {
  const std::string tooDeep = "#if S > 1\n" + std::string(100'000, '(') + "\n#endif\nlane";
  EXPECT_THAT(wavefrontsOf(swept(tooDeep, "S=1..64")), ElementsAre(1, -1));
}

TEST(Sweep, ReportsProgressAndStops) {
  const std::stop_source stop;
  const Sweep sweep = sweepOf({"test.cu", "lane * S"}, sourceAnalyzer(), {"S", 0, 64}, stop.get_token(),
                              [&](std::int64_t done, std::int64_t total) {
                                EXPECT_EQ(total, 65);
                                if (done == 3) stop.request_stop();
                              });
  EXPECT_EQ(sweep.points.size(), 3);
}

TEST(Sweep, WritesAValueIntoTheScript) {
  for (const auto& [text, name] :
       {std::pair{withArgument, "pitch"}, {"#define S 1\nlane * S", "S"}, {"lane * S", "S"}}) {
    const std::string edited = applyEdits(text, setParameter(text, analyze({"", text}).outline, name, 8));
    EXPECT_EQ(analyze({"", edited}).written.report.totals.all().wavefronts, 8) << edited;
  }
}

TEST(Sweep, ALongSliderIsCoveredInStepsThatMeetThePresentValue) {
  const Outline outline = analyze({"", "#pragma bankscope slider(S, 0, 1000)\nconst int S = 35;\nlane * S"}).outline;
  EXPECT_EQ(sweepParametersOf(outline).at(0).variation, (Variation{"S", 3, 1000, 8}));
}

}  // namespace
}  // namespace bankscope::test
