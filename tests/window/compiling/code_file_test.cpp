#include <QApplication>
#include <QLineEdit>
#include <QListView>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <numeric>

#include <gmock/gmock.h>

#include "figure/export/figure.h"
#include "gpu/support/probes.h"
#include "support/files.h"
#include "support/records.h"
#include "window/exporting/export_command.h"
#include "window/exporting/shown_figure.h"
#include "window/measuring/gpu_window.h"
#include "window/picture/view_canvas.h"
#include "window/support/write_file.h"

namespace bankscope {
namespace {

/// A listing needs no toolkit, and otherwise takes the way of any file of machine code.
class CodeFile : public testing::Test {
 protected:
  void SetUp() override { test::writeFile(path, listing); }
  void TearDown() override { QSettings().clear(); }

  io::WindowCall stridedBy(int stride) const {
    return {
        .file = path.toStdString(),
        .options = {.settings = {{"kernel", "read_strided"}, {"block", "32"}, {"arg", "1, " + std::to_string(stride)}}},
        .probe = test::standInProbe().toStdString()};
  }

  std::string listing = test::contentsOf(test::sourcePath("tests/window/data/two_kernels.sass"));
  QTemporaryDir folder;
  QString path = folder.filePath("two_kernels.sass");
};

TEST_F(CodeFile, AsksForTheKernelAndThenForTheArgumentThatAnAddressNeeds) {
  test::WindowDriver user({.file = path.toStdString()});
  EXPECT_EQ(user.verdict(), "Choose a kernel");
  EXPECT_EQ(user.labelText("Matches"), "2 kernels");
  QTest::keyClicks(&user.find("Search"), "STRIDE read");
  EXPECT_EQ(user.labelText("Matches"), "1 of 2 kernels");
  QTest::keyClick(&user.find("Search"), Qt::Key_Return);
  user.settle();

  auto& field = user.find<QLineEdit>("What is argument 1 (the 2nd)?");
  QTest::keyClicks(&field, "4");
  QTest::keyClick(&field, Qt::Key_Return);
  user.settle();
  EXPECT_THAT(user.text(), testing::HasSubstr("kernel(read_strided) arg(1, 4)"));
  EXPECT_THAT(user.column("wavefr"),
              testing::ElementsAre(testing::StartsWith("1"), testing::StartsWith("4"), testing::StartsWith("5")));

  // The argument was that of the first kernel.
  user.click("Kernel");
  QTest::keyClick(&user.find("Search"), Qt::Key_Down);
  QTest::keyClick(&user.find("Search"), Qt::Key_Return);
  user.settle();
  EXPECT_THAT(user.text(), testing::EndsWith("#pragma bankscope kernel(reverse)\n"));
  EXPECT_THAT(user.verdict(), testing::StartsWith("No conflict"));
}

TEST_F(CodeFile, IsNeverWrittenAndItsSettingsAreRemembered) {
  {
    test::WindowDriver user(stridedBy(8));
    user.press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_THAT(user.labelText("Notice"), testing::HasSubstr("is never changed"));
    EXPECT_FALSE(user.window().document().isModified());
  }
  test::WindowDriver user({.file = path.toStdString()});
  EXPECT_THAT(user.verdict(), testing::StartsWith("8-way"));

  // A script cannot be saved over it either.
  user.press(Qt::Key_N, Qt::ControlModifier);
  const std::string refusal = test::choosingFile(path, [&] { user.press(Qt::Key_S, Qt::ControlModifier); });
  EXPECT_THAT(refusal, testing::HasSubstr("holds machine code"));
  EXPECT_EQ(test::contentsOf(path.toStdString()), listing);
}

TEST_F(CodeFile, HasEveryViewASweepAMeasurementAndAFigure) {
  test::WindowDriver user(stridedBy(8));
  const Request& request = user.request();
  EXPECT_EQ(request.address[1] - request.address[0], 32U);
  for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_1}) {
    user.press(view, Qt::ControlModifier);
    const View& shown = *user.canvas().view();
    const bool showsMemory = view == Qt::Key_2 || view == Qt::Key_3;
    EXPECT_TRUE(showsMemory ? shown.rectOfElement(31 * 32) : shown.rectOfLane(31)) << view;
  }

  Measuring& measuring = user.window().measuring();
  user.click(test::runButton);
  ASSERT_TRUE(QTest::qWaitFor([&] { return !measuring.isRunning() && !measuring.sweeper().isBusy(); }, 60'000));
  user.clickTab("Details", 0);
  EXPECT_THAT(user.column("meas"), testing::Each(testing::Ne("–")));
  EXPECT_EQ(measuring.agreementPlot().value().points.size(), 2U);
  // A stride of 4-byte words takes as many wavefronts as it has in common with the 32 banks.
  const std::vector<SweepBar> bars = measuring.sweepPlot().value().bars;
  ASSERT_GT(bars.size(), 16U);
  for (const SweepBar& bar : std::span(bars).subspan(1, 16))
    EXPECT_EQ(bar.cycles, std::gcd(bar.value, 32)) << bar.value;

  const FigureSource source = figureSourceOf(user.session());
  const io::FigureCall call{.subject = subjectOf(user.session())};
  const Figure figure(gatherFigure(source, call.subject).value(), {}, {});
  EXPECT_THAT(figure.picture().altText.toStdString(), testing::HasSubstr("8-way"));
  EXPECT_FALSE(figure.embedsScript());
  EXPECT_THAT(shellLine(renderArguments(call, source)),
              testing::EndsWith(".sass --compiled --kernel read_strided --block 32 --arg '1, 8'"));
}

}  // namespace
}  // namespace bankscope
