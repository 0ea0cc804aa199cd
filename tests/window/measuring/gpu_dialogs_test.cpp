#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/measuring/gpu_window.h"
#include "window/support/write_file.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

void clickInDialog(GpuWindow& ui, const QString& button) {
  QTest::mouseClick(&ui.find<QPushButton>(button), Qt::LeftButton);
}

bool comesToSay(GpuWindow& ui, const QString& label, const char* text) {
  return QTest::qWaitFor(
      [&] {
        return std::ranges::any_of(ui.window().findChildren<QLabel*>(), [&](const QLabel* each) {
          return each->accessibleName() == label && each->text().contains(text);
        });
      },
      30'000);
}

/// Answers the entry's file dialog, and gives the text of any complaint.
std::string withFile(GpuWindow& ui, const QString& entry, const QString& path) {
  const std::string complaint = choosingFile(path, [&] { ui.trigger(entry); });
  ui.settle();
  return complaint;
}

TEST(GpuSettings, TestListsTheDevicesAndOkKeepsTheChoice) {
  GpuWindow ui("lane * 2", "no-such-probe");
  ui.trigger("GPU Settings");
  clickInDialog(ui, "Test");
  EXPECT_TRUE(comesToSay(ui, "Result of the test", "cannot be started"));

  auto& command = ui.find<QLineEdit>("Probe command");
  command.selectAll();
  QTest::keyClicks(&command, standInProbe());
  clickInDialog(ui, "Test");
  ASSERT_TRUE(comesToSay(ui, "Result of the test", "finds 2 GPUs"));
  QTest::keyClick(&ui.find<QComboBox>("Device"), Qt::Key_Down);
  QTest::keyClick(&command, Qt::Key_Return);

  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), HasSubstr("Measured on Older stand-in"));
  EXPECT_EQ(GpuSettings::load(), (GpuSettings{standInProbe(), 1}));
  QSettings().remove("gpu");
}

TEST(CheckDialog, GivesAReportToCopy) {
  GpuWindow ui("lane", standInProbe("never-pairs"));
  ui.trigger("Check the Model");
  ASSERT_TRUE(comesToSay(ui, "Verdict", "breaks 1 of 17 rules"));
  clickInDialog(ui, "Copy report");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), testing::ContainsRegex("paired-loads +broken"));
}

TEST(SavedResults, OpenOnAnotherMachineIfTheRequestsMatch) {
  const QTemporaryDir folder;
  const QString path = folder.filePath("results.json");
  {
    GpuWindow ui("lane * 4");
    ui.runOnGpu();
    EXPECT_EQ(withFile(ui, "Save Measurements", path), "");
  }
  GpuWindow ui("lane * 8", "no-such-probe");
  EXPECT_THAT(withFile(ui, "Open Measurements", path), HasSubstr("other requests"));
  ui.session().setText("4 * tid");
  ui.settle();
  EXPECT_EQ(withFile(ui, "Open Measurements", path), "");
  EXPECT_THAT(ui.cost(), HasSubstr("Recorded on Stand-in GPU"));

  writeFile(path, "{");
  EXPECT_THAT(withFile(ui, "Open Measurements", path), HasSubstr("measure --json"));
  EXPECT_THAT(ui.cost(), HasSubstr("On the GPU: 4.01"));
}

TEST(ExportCuda, WritesTheProgram) {
  const QTemporaryDir folder;
  GpuWindow ui("lane * 6");
  EXPECT_EQ(withFile(ui, "CUDA Timing Program", folder.filePath("t.cu")), "");
  EXPECT_THAT(contentsOf(folder.filePath("t.cu").toStdString()), HasSubstr("return lane * 6;"));
}

}  // namespace
}  // namespace bankscope::test
