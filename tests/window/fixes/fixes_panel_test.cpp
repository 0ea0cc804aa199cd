#include "window/fixes/fixes_panel.h"

#include <QDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

#include <gmock/gmock.h>

#include "gpu/support/probes.h"
#include "support/files.h"
#include "toolchain/project.h"
#include "window/measuring/measuring.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string kernel(const std::string& name) { return test::contentsOf(test::dataPath("kernels/" + name + ".cu")); }

/// All that the visible labels say.
std::string textIn(const QWidget& widget) {
  QStringList lines;
  for (const QLabel* label : widget.findChildren<QLabel*>()) {
    if (label->isVisible()) lines.push_back(label->text());
  }
  return lines.join('\n').replace(QChar::Nbsp, ' ').toStdString();
}

void click(const QWidget& within, const QString& text, int place = 0) {
  QList<QPushButton*> buttons = within.findChildren<QPushButton*>();
  buttons.removeIf([&](const QPushButton* button) { return button->text() != text || !button->isVisible(); });
  ASSERT_LT(place, buttons.size()) << text.toStdString();
  QTest::mouseClick(buttons[place], Qt::LeftButton);
}

class Fixes : public testing::Test {
 protected:
  void open(const std::string& text) {
    driver.paste(QString::fromStdString(text));
    awaitSearch();
  }

  void awaitSearch() {
    driver.settle();
    ASSERT_TRUE(QTest::qWaitFor([&] { return !panel.finder().isSearching(); }, 60'000));
    showFixes();
  }

  /// Beside a source file the fixes have a tab of their own.
  void showFixes() {
    driver.settle();
    if (!panel.isVisible()) driver.clickTab("Details", 1);
  }

  QDialog& preview(int fix) {
    click(panel, "Preview", fix);
    EXPECT_TRUE(
        QTest::qWaitFor([&] { return !driver.find("Before and after").accessibleDescription().isEmpty(); }, 60'000));
    return *panel.findChild<QDialog*>();
  }

  test::WindowDriver driver;
  FixesPanel& panel = dynamic_cast<FixesPanel&>(driver.find("Fixes"));
};

TEST_F(Fixes, AppearByThemselvesAndApplyInOneUndoStep) {
  const std::string original = kernel("transpose");
  open(original);
  EXPECT_THAT(textIn(panel), AllOf(HasSubstr("PAD = 1"), HasSubstr("1,056 → 64 wavefronts"), HasSubstr("Swizzle")));

  click(panel, "Apply", 1);
  awaitSearch();
  EXPECT_THAT(driver.text(), HasSubstr("tile[y][swizzle(y, threadIdx.x)]"));
  EXPECT_THAT(textIn(panel), HasSubstr("Nothing to fix"));

  driver.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(driver.text(), original);
}

TEST_F(Fixes, APreviewShowsTheDiffAndBothPictures) {
  open(kernel("transpose"));
  const QDialog& dialog = preview(0);
  EXPECT_EQ(driver.find<QPlainTextEdit>("Changes").toPlainText(),
            "   4 − constexpr int PAD = 0;\n   4 + constexpr int PAD = 1;");
  EXPECT_THAT(driver.find("Before and after").accessibleDescription().toStdString(),
              AllOf(HasSubstr("32-way conflict"), HasSubstr("No conflict")));
  EXPECT_EQ(driver.text(), kernel("transpose"));

  click(dialog, "Apply");
  EXPECT_THAT(driver.text(), HasSubstr("PAD = 1;"));
  EXPECT_FALSE(dialog.isVisible());
}

TEST_F(Fixes, RunOnGpuMeasuresBeforeAndAfter) {
  panel.finder().measuring().setSettings({test::standInProbe()});
  open(kernel("transpose"));
  const QDialog& dialog = preview(0);
  EXPECT_THAT(textIn(dialog), Not(HasSubstr("measured on")));
  click(dialog, "Run on GPU");
  ASSERT_TRUE(QTest::qWaitFor([&] { return !panel.finder().measuring().isRunning(); }, 60'000));
  EXPECT_THAT(textIn(dialog), testing::ContainsRegex("1,05. → 6.\\.. cycles, measured on"));

  click(dialog, "Close");
  EXPECT_THAT(textIn(panel), HasSubstr("measured on"));
  driver.session().setText("lane * 2");
  EXPECT_THAT(textIn(panel), Not(HasSubstr("measured on")));
}

TEST_F(Fixes, AreConfirmedAndTimedOnlyOnAPress) {
  SKIP_WITHOUT_COMPILER();
  Measuring& measuring = panel.finder().measuring();
  const test::ScriptedProbe probe("standIn");
  measuring.setSettings({probe.command()});
  driver.session().setCompilerSettings({.enabled = true});
  open(kernel("transpose"));
  driver.awaitCompiler();
  awaitSearch();
  EXPECT_THAT(textIn(panel), HasSubstr("2 found · compiled"));
  EXPECT_EQ(probe.starts(), 0);

  const auto timeOn = [&](const QString& mode) {
    measuring.setSettings({test::standInProbe(mode)});
    driver.choose("What to run on the GPU", {"Time the Whole"});
    EXPECT_TRUE(QTest::qWaitFor([&] { return !measuring.isRunning(); }, 60'000));
    driver.settle();
  };
  timeOn("kernel-hangs");
  EXPECT_THAT(driver.labelText("What kept the GPU from running"), HasSubstr("does not end"));
  timeOn({});
  EXPECT_THAT(driver.labelText("The kernel's time"), HasSubstr("300 µs"));
  showFixes();
  EXPECT_THAT(textIn(panel), HasSubstr("Whole kernel: 300 → 200 µs, same output"));
  timeOn("outputs-differ");
  showFixes();
  EXPECT_THAT(textIn(panel), AllOf(HasSubstr("withdrawn"), Not(HasSubstr("wavefronts"))));
  open("lane");
  EXPECT_EQ(driver.lookFor("The kernel's time"), nullptr);
}

TEST_F(Fixes, ChangeAHeaderInItsTabAndSaveNothing) {
  const test::Project project;
  std::string text = kernel("transpose");
  const std::size_t settings = text.find("#pragma bankscope");
  const std::string launch = text.substr(settings, text.find('\n', settings) - settings);
  const auto header = project.add("k.cuh", text.erase(settings, launch.size()));
  driver.session().load({project.path("k.cu").string(), launch + "\n#include \"k.cuh\"\n"});
  awaitSearch();
  click(panel, "Apply");
  awaitSearch();
  EXPECT_EQ(test::contentsOf(header), text);
  EXPECT_THAT(driver.session().headers().all().at(0)->text, HasSubstr("PAD = 1;"));
  EXPECT_THAT(textIn(panel), HasSubstr("Nothing to fix"));
}

TEST_F(Fixes, OfAnEarlierTextCannotBeApplied) {
  open("lane * 32");
  driver.session().setText("lane * 32 +");
  click(panel, "Apply");
  awaitSearch();
  EXPECT_EQ(driver.text(), "lane * 32 +");
  EXPECT_THAT(textIn(panel), AllOf(HasSubstr("once the script runs"), Not(HasSubstr("wavefront"))));
}

TEST_F(Fixes, AskForLessRoomWhenThereAreNone) {
  open("lane * 32");
  const int withCards = panel.minimumSizeHint().height();
  open("lane");
  EXPECT_LT(panel.sizeHint().height(), withCards);
}

TEST_F(Fixes, SayWhyNothingHelps) {
  open(kernel("atomic_bins"));
  EXPECT_THAT(textIn(panel), HasSubstr("take turns at one address"));
}

TEST_F(Fixes, GiveNothingAwayWhileAClassGuesses) {
  open("lane * 32");
  driver.session().setConcealed(true);
  EXPECT_THAT(textIn(panel), Not(HasSubstr("wavefront")));
  driver.session().setConcealed(false);
  driver.settle();
  EXPECT_THAT(textIn(panel), HasSubstr("32 → 1 wavefront"));
}

}  // namespace
}  // namespace bankscope
