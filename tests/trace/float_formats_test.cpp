#include "trace/float_formats.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

#include <gtest/gtest.h>

namespace bankscope {
namespace {

constexpr std::array roundingModes{std::pair{Rounding::Nearest, FE_TONEAREST},
                                   std::pair{Rounding::TowardZero, FE_TOWARDZERO},
                                   std::pair{Rounding::Down, FE_DOWNWARD}, std::pair{Rounding::Up, FE_UPWARD}};

/// What this CPU gives in that mode.
template <class T>
T fusedByCpu(T a, T b, T c, int mode) {
  std::fesetround(mode);
  // The volatile variables keep the arithmetic between the two changes of mode.
  const volatile T late = a;
  const volatile T result = std::fma(late, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

TEST(SassFormats, FloatsAndDoublesRoundAsTheCpuDoesInEveryMode) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to be the same on every run.
  // Numbers of few bits make ties and exact results common.
  const auto number = [&](int exponents) {
    const auto bits = static_cast<std::int64_t>(random());
    const auto significand = static_cast<double>(bits >> random() % 64);
    return std::ldexp(significand, static_cast<int>(random() % exponents) - exponents / 2 - 32);
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto [rounding, mode] = roundingModes[trial % 4];
    const std::array wide{number(100), number(100), number(100)};
    EXPECT_EQ(encodeFloat(fusedMultiplyAdd(wide[0], wide[1], wide[2], rounding).value(), doubleFormat, rounding),
              std::bit_cast<std::uint64_t>(fusedByCpu(wide[0], wide[1], wide[2], mode)));
    const std::array narrow{static_cast<float>(number(190)), static_cast<float>(number(190)),
                            static_cast<float>(number(190))};
    EXPECT_EQ(encodeFloat(fusedMultiplyAdd(narrow[0], narrow[1], narrow[2], rounding).value(), floatFormat, rounding),
              std::bit_cast<std::uint32_t>(fusedByCpu(narrow[0], narrow[1], narrow[2], mode)));
  }
}

// IEEE 754 gives these codes for binary16.
TEST(SassFormats, HalvesHaveTheirStandardCodes) {
  for (const auto& [code, value] :
       {std::pair{0x3c00U, 1.0}, {0xc000U, -2.0}, {0x7bffU, 65504.0}, {0x0001U, 0x1p-24}, {0x0400U, 0x1p-14}}) {
    EXPECT_EQ(decodeFloat(code, halfFormat), value);
    EXPECT_EQ(encodeFloat({value}, halfFormat), code);
  }
  EXPECT_EQ(encodeFloat({65520}, halfFormat), 0x7c00U);
  EXPECT_EQ(encodeFloat({65520}, halfFormat, Rounding::TowardZero), 0x7bffU);
  EXPECT_EQ(encodeFloat({2049}, halfFormat), 0x6800U);
}

}  // namespace
}  // namespace bankscope
