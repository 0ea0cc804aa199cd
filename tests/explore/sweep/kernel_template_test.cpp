#include "explore/sweep/kernel_template.h"

#include <gmock/gmock.h>

#include "explore/sweep/sweep.h"
#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

/// Each warp reads a column of rows of PITCH elements.
std::string columnKernel() {
  return R"(template <typename T, int PAD, int PITCH = 32 + PAD, bool ON = true>
__global__ void k(T* out, int shift) {
  __shared__ T s[64 * PITCH + 8];
  if (ON) out[threadIdx.x] = s[threadIdx.x * PITCH + shift];
}
)";
}

/// A point that is not complete has -1.
std::vector<std::int64_t> wavefrontsAgainst(const std::string& text, const Variation& variation) {
  std::vector<std::int64_t> wavefronts;
  for (const SweepPoint& point : sweepOf({"k.cu", text}, sourceAnalyzer(), variation).points)
    wavefronts.push_back(point.complete ? point.written.totals.all().wavefronts : -1);
  return wavefronts;
}

std::string withValue(const std::string& text, const std::string& name, std::int64_t value) {
  const Outline outline = analyze({"k.cu", text}).outline;
  return applyEdits(text, setParameter(text, outline, name, value, kernelTemplateOf({"k.cu", text}, outline, {})));
}

std::vector<std::string> numbersOf(const std::string& text) {
  std::vector<std::string> names;
  for (const TemplateNumber& each : kernelTemplateOf({"k.cu", text}, analyze({"k.cu", text}).outline, {}).numbers)
    names.push_back(each.name + '=' + std::to_string(each.value.value_or(-1)));
  return names;
}

TEST(KernelTemplate, AnotherInstanceKeepsTheHostsLaunchAndItsDefaultsFollow) {
  const std::string text = columnKernel() + "void go(float* p) { k<float, 0><<<4, 64>>>(p, 3); }";
  EXPECT_THAT(numbersOf(text), testing::ElementsAre("PAD=0", "PITCH=32", "ON=1"));
  // Two warps, at strides of 32, 33 and 34 words.
  EXPECT_THAT(wavefrontsAgainst(text, {"PAD", 0, 2}), testing::ElementsAre(64, 2, 4));
  EXPECT_EQ(withValue(text, "PAD", 1),
            "#pragma bankscope kernel(k<float, 1>) block(64) grid(4) arg(shift, 3)\n" + text);
  EXPECT_THAT(withValue(text, "ON", 0), testing::HasSubstr("kernel(k<float, 0, 32, false>)"));
}

TEST(KernelTemplate, AnArgumentThatTheLaunchGivesIsNotLostToItsDefault) {
  const std::string text = columnKernel() + "void go(float* p) { k<float, 0, 40><<<1, 32>>>(p, 0); }";
  // A stride of 40 words shares a factor of 8 with the banks, whatever PAD is.
  EXPECT_THAT(wavefrontsAgainst(text, {"PAD", 0, 1}), testing::ElementsAre(8, 8));
}

TEST(KernelTemplate, TheOtherArgumentsKeepTheirSpelling) {
  const std::string text = "#define REAL float\n#pragma bankscope block(32) kernel(k<REAL, 0>)\n" + columnKernel();
  EXPECT_THAT(withValue(text, "PAD", 5), testing::HasSubstr("block(32) kernel(k<REAL, 5>)\n"));
}

TEST(KernelTemplate, AHostConstantOfTheSameNameIsChangedSoThatTheLaunchFollows) {
  const std::string text =
      columnKernel() + "void go(float* p) { const int PAD = 1; k<float, PAD><<<1, 32 * PAD>>>(p, 0); }";
  // One warp at a stride of 33 words, and two at 34.
  EXPECT_THAT(wavefrontsAgainst(text, {"PAD", 1, 2}), testing::ElementsAre(1, 4));
  EXPECT_THAT(withValue(text, "PAD", 2),
              testing::AllOf(testing::HasSubstr("const int PAD = 2;"), testing::Not(testing::HasSubstr("#"))));
}

TEST(KernelTemplate, OffersNothingWhereNoSettingCouldNameTheInstance) {
  EXPECT_THAT(numbersOf("struct P { float x; };\n" + columnKernel() + "void go(P* p) { k<P, 0><<<1, 32>>>(p, 0); }"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace bankscope::test
