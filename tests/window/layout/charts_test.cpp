#include <QSlider>
#include <QTest>

#include <gmock/gmock.h>

#include "lessons/catalogue.h"
#include "window/measuring/gpu_window.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

constexpr int cyclesTab = 3;
constexpr auto sweepButton = "Cancel or restart the sweep";

std::string plotText(const GpuWindow& ui) { return ui.plot().plotLayout().picture.altText.toStdString(); }

TEST(UnaskedSweep, IsASentenceIfItIsFlat) {
  GpuWindow ui("#pragma bankscope slider(SHIFT, 0, 8)\nconst int SHIFT = 1;\nlane + SHIFT");
  EXPECT_EQ(plotText(ui), "This site costs the same at every value of SHIFT in this range.");
  ui.click(sweepButton);
  ui.finish();
  EXPECT_EQ(ui.plot().plotLayout().marks.size(), 9U);
}

TEST(UnaskedSweep, WaitsForAPressIfItIsLong) {
  GpuWindow ui(
      "#pragma bankscope slider(S, 0, 64)\nconst int S = 1;\n__shared__ float a[4096];\n"
      "for (int i = 0; i < 20000; ++i) a[lane * S];");
  EXPECT_THAT(plotText(ui), HasSubstr("Press Sweep"));
  ui.click(sweepButton);
  ui.finish();
  EXPECT_EQ(ui.plot().plotLayout().marks.size(), 65U);
}

TEST(TemplateParameter, HasASliderAndASweepThatKeepTheHostsLaunch) {
  const std::string original = R"(template <int PAD> __global__ void k(float* x) {
  __shared__ float s[64][32 + PAD];
  s[threadIdx.x][0] = x[0];
}
void go(float* x) { k<0><<<1, 64>>>(x); })";
  GpuWindow ui(original);
  ui.find("PAD").setFocus();
  ui.press(Qt::Key_Right);
  ui.finish();
  EXPECT_EQ(ui.text(), "#pragma bankscope kernel(k<1>) block(64)\n" + original);
  EXPECT_EQ(ui.column("wavefronts").back(), "2");

  ui.clickTab("Details", cyclesTab);
  ASSERT_EQ(ui.plot().plotLayout().marks.size(), 9U);
  EXPECT_EQ(ui.plot().plotLayout().marks[0].tooltip, "PAD = 0: 32 predicted");
  EXPECT_EQ(ui.plot().plotLayout().marks[2].tooltip, "PAD = 2: 2 predicted");
  ui.clickMark(4);
  ui.finish();
  EXPECT_THAT(ui.text(), HasSubstr("kernel(k<4>) block(64)"));
  auto& slider = ui.find<QSlider>("PAD");
  EXPECT_EQ(slider.value(), 4);

  ui.paste(QString::fromStdString(original));
  ui.finish();
  const int y = slider.height() / 2;
  ui.drag(slider, {{8, y}, {slider.width() / 4, y}, {slider.width() / 2, y}, {slider.width() - 2, y}});
  EXPECT_EQ(ui.text(), "#pragma bankscope kernel(k<8>) block(64)\n" + original);
}

TEST(NoGpu, TheMessageLeavesTheRecordedBarsAndCanBeDismissed) {
  GpuWindow ui("lane", standInProbe("no-gpu"));
  ui.session().load({"", std::ranges::find(builtInLessons(), "strides", &Lesson::name)->script});
  ui.measuring().showRecording("strides");
  ui.settle();
  ui.runOnGpu();
  EXPECT_THAT(ui.labelText("What kept the GPU from running"), HasSubstr("No NVIDIA GPU"));
  EXPECT_THAT(ui.cost(), HasSubstr("Recorded on NVIDIA H100"));
  ui.click("Dismiss");
  EXPECT_EQ(ui.lookFor("What kept the GPU from running"), nullptr);
  EXPECT_THAT(ui.cost(), HasSubstr("Recorded on NVIDIA H100"));
}

TEST(CyclesCard, DoesNotApproveOfARace) {
  GpuWindow ui("#pragma bankscope block(64)\n__shared__ int a[64];\na[tid] = tid;\nout[tid] = a[63 - tid];");
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), testing::AllOf(HasSubstr("The cycles agree, but the code has a race."),
                                        testing::Not(HasSubstr("The GPU agrees"))));
}

}  // namespace
}  // namespace bankscope::test
