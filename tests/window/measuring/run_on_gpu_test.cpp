#include <QLineEdit>
#include <QPushButton>
#include <QTest>
#include <iostream>

#include <gmock/gmock.h>

#include "lessons/catalogue.h"
#include "support/files.h"
#include "window/measuring/gpu_window.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr auto strided = "#pragma bankscope slider(S, 0, 8)\nconstexpr int S = 4;\nlane * S";

constexpr auto transpose = R"(#pragma bankscope block(32, 8)
constexpr int PAD = 4;

__shared__ float tile[32][32 + PAD];

for (int y = ty; y < 32; y += 8)
  tile[y][tx] = in[y * 1024 + tx];
__syncthreads();
for (int y = ty; y < 32; y += 8)
  out[y * 1024 + tx] = tile[tx][y];
)";

auto showsNoMeasurement() { return Not(HasSubstr("On the GPU")); }

TEST(RunOnGpu, PutsTheMeasurementBesideThePredictionUntilTheScriptChanges) {
  GpuWindow ui("lane * 4");
  EXPECT_THAT(ui.cost(), AllOf(HasSubstr("Predicted cycles: 4"), showsNoMeasurement()));
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), AllOf(HasSubstr("On the GPU: 4.01 ± 0.01"), HasSubstr("The GPU agrees"),
                               HasSubstr("Measured on Stand-in GPU"), HasSubstr("measured +6.0")));
  for (const char* script : {"lane * 4 +", "lane * 12", "lane"}) {
    ui.paste(script);
    EXPECT_THAT(ui.cost(), showsNoMeasurement()) << script;
    EXPECT_FALSE(ui.measuring().replay());
  }
}

TEST(RunOnGpu, AnAnswerThatComesAfterAnEditIsNotShown) {
  const ScriptedProbe slow("sleep 0.5; standIn");
  GpuWindow ui("lane * 4", slow.command());
  ui.click(runButton);
  ui.paste("lane * 8");
  ui.finish();
  EXPECT_THAT(ui.cost(), showsNoMeasurement());
  ui.press(Qt::Key_R, Qt::ControlModifier);
  ui.finish();
  EXPECT_THAT(ui.cost(), HasSubstr("On the GPU: 8.01"));
  EXPECT_EQ(slow.starts(), 1);
}

TEST(RunOnGpu, SaysWhatIsMissingAndTheNextPressWorks) {
  const ScriptedProbe probe("exec " + standInProbe("no-gpu"));
  GpuWindow ui("lane * 4", probe.command());
  ui.runOnGpu();
  EXPECT_THAT(ui.labelText("What kept the GPU from running"), HasSubstr("No NVIDIA GPU"));
  EXPECT_THAT(ui.find<QPushButton>(runButton).toolTip().toStdString(), HasSubstr("nvidia-smi"));
  probe.rewrite("standIn");
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), HasSubstr("The GPU agrees"));
}

TEST(RunOnGpu, AHungProbeLeavesTheWindowAliveAndCanBeCancelled) {
  const ScriptedProbe hung("greet; sleep 600");
  GpuWindow ui("lane * 4", hung.command());
  ui.click(runButton);
  ui.paste("lane * 2");
  EXPECT_THAT(ui.verdict(), HasSubstr("2-way"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return ui.lookFor("■  Cancel") != nullptr; }));
  ui.click("■  Cancel");
  EXPECT_FALSE(hung.leftProcesses());
  hung.rewrite("standIn");
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), HasSubstr("On the GPU: 2.01"));
}

TEST(RunOnGpu, ClosingTheWindowEndsAHungProbe) {
  const ScriptedProbe hung("sleep 600");
  {
    GpuWindow ui("lane", hung.command());
    ui.click(runButton);
    ASSERT_TRUE(QTest::qWaitFor([&] { return hung.starts() > 0; }));
  }
  EXPECT_FALSE(hung.leftProcesses());
}

TEST(RunOnGpu, OffersToPredictForTheGpuThatWasMeasured) {
  GpuWindow ui("#pragma bankscope arch(sm_13)\nlane * 32");
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), HasSubstr("The prediction is for sm_13, but this GPU is sm_90"));
  ui.click("Switch GPU");
  EXPECT_THAT(ui.text(), HasSubstr("arch(sm_90)"));
  EXPECT_EQ(ui.lookFor("Switch GPU"), nullptr);
}

TEST(SweepCard, IsPredictedAtOnceAndMeasuredOnAPressAndAClickSetsTheValue) {
  GpuWindow ui(strided);
  ASSERT_EQ(ui.plot().plotLayout().marks.size(), 9);
  EXPECT_EQ(ui.plot().plotLayout().marks[8].tooltip, "S = 8: 8 predicted");
  ui.runOnGpu();
  EXPECT_EQ(ui.plot().plotLayout().marks[8].tooltip, "S = 8: 8 predicted, 8.01 ± 0.01 measured");
  ui.clickMark(6);
  EXPECT_THAT(ui.text(), HasSubstr("S = 6;"));
  EXPECT_THAT(ui.cost(), HasSubstr("On the GPU: 2.01"));
  ui.plot().setFocus();
  ui.press(Qt::Key_Right);
  EXPECT_THAT(ui.text(), HasSubstr("S = 7;"));
}

TEST(SweepCard, TakesARangeAScopeAndAnArgument) {
  GpuWindow ui(R"(#pragma bankscope block(64) arg(pitch, 1)
constexpr int N = 4096;
__global__ void k(float* out, int pitch) {
  __shared__ float a[N];
  out[threadIdx.x] = a[threadIdx.x * pitch];
})");
  ui.clickTab("Details", 3);
  ui.choose("Choice of plot", {"Cycles against pitch"});
  auto& range = ui.find<QLineEdit>("Range of the sweep");
  range.setFocus();
  range.selectAll();
  ui.type("0..32:16");
  ui.press(Qt::Key_Return);
  ui.finish();
  ui.choose("What the sweep counts", {"block, as written"});
  ASSERT_EQ(ui.plot().plotLayout().marks.size(), 3);
  EXPECT_EQ(ui.plot().plotLayout().marks[1].tooltip, "pitch = 16: 32 predicted");
  ui.clickMark(16);
  EXPECT_THAT(ui.text(), HasSubstr("arg(pitch, 16)"));
}

TEST(SweepCard, FollowsTheConstantThatWasChangedLast) {
  GpuWindow ui("const int A = 1, B = 1;\nlane * A * B");
  ui.paste("const int A = 1, B = 2;\nlane * A * B");
  ui.finish();
  EXPECT_EQ(ui.measuring().sweepPlot().value().name, "B");
}

TEST(SweepCard, ALongSweepCanBeCancelled) {
  GpuWindow ui("lane");
  ui.paste(
      "#pragma bankscope slider(N, 0, 128)\nconst int N = 0;\n__shared__ float a[32];\n"
      "for (int i = 0; i <= N * 4000; ++i) a[lane];");
  ui.finish();
  ui.click("Cancel or restart the sweep");
  ASSERT_TRUE(QTest::qWaitFor([&] { return ui.lookFor("Cancel or restart the sweep") != nullptr; }));
  ui.click("Cancel or restart the sweep");
  EXPECT_EQ(ui.plot().plotLayout().picture.altText, "The sweep was cancelled.");
}

TEST(Plots, GiveNothingAwayWhileAClassGuesses) {
  GpuWindow ui(strided);
  ui.session().setConcealed(true);
  EXPECT_EQ(ui.cost(), "Hidden until the answer is shown.");
  EXPECT_TRUE(ui.plot().plotLayout().marks.empty());
  ui.session().setConcealed(false);
  EXPECT_THAT(ui.cost(), HasSubstr("Predicted cycles: 4"));
  EXPECT_EQ(ui.plot().plotLayout().marks.size(), 9);
}

TEST(AgreementCard, HasAPointForEachSiteAndAClickChoosesIt) {
  GpuWindow ui(transpose);
  ui.choose("Choice of plot", {"Measured against predicted"});
  EXPECT_TRUE(ui.plot().plotLayout().marks.empty());
  ui.runOnGpu();
  EXPECT_THAT(ui.plot().plotLayout().picture.altText.toStdString(),
              AllOf(HasSubstr("agrees at both sites"), HasSubstr("not the kernel's run time")));
  for (const SiteId site : {0, 1}) {
    ui.clickMark(site);
    EXPECT_EQ(ui.session().site(), site);
  }
}

TEST(AgreementCard, SitesOnOnePointTakeTurns) {
  GpuWindow ui("__shared__ float a[32], b[32];\na[lane];\nb[lane];");
  ui.runOnGpu();
  for (const SiteId expected : {1, 0}) {
    ui.clickMark(0);
    EXPECT_EQ(ui.session().site(), expected);
  }
}

TEST(Recording, IsShownOnlyWhileTheRequestsAreTheRecordedOnes) {
  GpuWindow ui("lane");
  ui.session().load({"", std::ranges::find(builtInLessons(), "strides", &Lesson::name)->script});
  ui.measuring().showRecording("strides");
  ui.settle();
  EXPECT_THAT(ui.cost(), HasSubstr("Recorded on NVIDIA H100"));
  ui.paste("lane * 4 + 1000");
  EXPECT_THAT(ui.cost(), showsNoMeasurement());
}

TEST(RealGpu, TheButtonMeasures) {
  SKIP_WITHOUT_GPU();
  GpuWindow ui(transpose, "");
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), AllOf(HasSubstr("On the GPU: 4.0"), HasSubstr("The GPU agrees"), HasSubstr("Measured on")));
  const std::filesystem::path screenshot = programPath("run-on-gpu.png");
  EXPECT_TRUE(ui.window().grab().save(QString::fromStdString(screenshot.string())));

  QElapsedTimer clock;
  clock.start();
  ui.runOnGpu();
  std::cout << "saved " << screenshot << "; a second press, with its sweep, took " << clock.elapsed() << " ms\n";
}

}  // namespace
}  // namespace bankscope::test
