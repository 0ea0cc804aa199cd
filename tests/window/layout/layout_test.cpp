#include <QHeaderView>
#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QTableView>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/details_panel.h"
#include "window/editor/script_editor.h"
#include "window/measuring/gpu_window.h"
#include "window/picture/view_canvas.h"
#include "window/workspace.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Layout : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  static std::string kernel(const std::string& name) { return contentsOf(dataPath("kernels/" + name + ".cu")); }

  static std::vector<std::string> tabsOf(const WindowDriver& user) {
    const auto& tabs = user.find<QTabBar>("Details");
    std::vector<std::string> titles(tabs.count());
    for (int tab = 0; tab < tabs.count(); ++tab) titles[tab] = tabs.tabText(tab).toStdString();
    return titles;
  }

  static bool isTall(WindowDriver& user) {
    const Workspace& workspace = user.window().workspace();
    return workspace.details().mapTo(&workspace, QPoint()).x() > workspace.width() / 4;
  }

  static void dragColumns(WindowDriver& user, int by) {
    user.drag(*user.window().findChild<QSplitter*>("columns")->handle(1), {{5, 100}, {5 + by, 100}});
  }

  static void awaitBestFix(WindowDriver& user) {
    ASSERT_TRUE(QTest::qWaitFor([&] { return user.lookFor("Best fix") != nullptr; }, 60'000));
    user.settle();
  }
};

TEST_F(Layout, ASourceFileGetsATallEditorOf80ColumnsAndOnePanelOfTabs) {
  WindowDriver user({.text = "//" + std::string(78, 'x') + '\n' + kernel("transpose")}, {1600, 768});
  awaitBestFix(user);
  EXPECT_THAT(tabsOf(user), ElementsAre("Accesses", "Fixes (2)", "Problems", "Cycles", "Generations"));
  const ScriptEditor& editor = user.editor();
  EXPECT_GT(editor.height(), 500);
  EXPECT_EQ(editor.SendScintilla(ScriptEditor::SCI_WRAPCOUNT, 0), 1);
  EXPECT_LE(editor.SendScintilla(ScriptEditor::SCI_POINTXFROMPOSITION, 0, 80),
            editor.viewport()->width() - editor.SendScintilla(ScriptEditor::SCI_GETMARGINRIGHT));

  user.paste("lane * 2");
  EXPECT_THAT(tabsOf(user), ElementsAre("Accesses", "Problems", "Generations"));
  EXPECT_FALSE(isTall(user));
  for (const char* name : {"Fixes", "Cycles for this request"}) EXPECT_NE(user.lookFor(name), nullptr) << name;
}

TEST_F(Layout, ALessonKeepsItsChartsInSightEvenWithAKernel) {
  WindowDriver user({.text = kernel("transpose")});
  user.window().course().open({{.name = "own", .title = "Own", .script = kernel("transpose")}}, 0);
  user.settle();
  EXPECT_FALSE(isTall(user));
  EXPECT_THAT(tabsOf(user), ElementsAre("Accesses", "Problems", "Generations"));
  EXPECT_NE(user.lookFor("Cycles for this request"), nullptr);
  user.window().resize(960, 1000);
  user.settle();
  EXPECT_EQ(tabsOf(user).back(), "Lesson");
  EXPECT_NE(user.lookFor("Lesson"), nullptr);
}

TEST_F(Layout, HoldsStillWhileAKernelIsTakenApartAndTypedAgain) {
  WindowDriver user({.text = "__global__ void k() { __shared__ int a[64]; a[threadIdx.x] = 0; }"});
  const int width = user.editor().width();
  const auto typeSlowly = [&](const QString& text) {
    for (const QChar key : text) {
      user.type(key);
      ASSERT_TRUE(isTall(user) && user.editor().width() == width) << user.text();
    }
  };
  user.press(Qt::Key_Home, Qt::ControlModifier);
  typeSlowly("/* x */ y");
  user.press(Qt::Key_A, Qt::ControlModifier);
  typeSlowly("__global__ void");
}

TEST_F(Layout, EachOfTheTwoRemembersItsOwnArrangement) {
  std::array<int, 2> widths{};
  {
    WindowDriver user({.text = "lane"});
    dragColumns(user, 60);
    widths[0] = user.editor().width();
    user.paste(QString::fromStdString(kernel("transpose")));
    const int usual = user.editor().width();
    dragColumns(user, 90);
    widths[1] = user.editor().width();
    EXPECT_NEAR(widths[1], usual + 90, 2);
    user.paste("lane");
    EXPECT_NEAR(user.editor().width(), widths[0], 2);
    user.window().close();
  }
  WindowDriver user({.text = kernel("transpose")});
  EXPECT_NEAR(user.editor().width(), widths[1], 2);
  user.paste("lane");
  EXPECT_NEAR(user.editor().width(), widths[0], 2);
}

TEST_F(Layout, ASmallScreenLeavesTheTableSeveralRows) {
  const std::string fragment =
      "__shared__ int a[1024];\na[lane * 2] = 0;\na[lane * 4];\na[lane * 8];\na[lane * 16];\na[lane * 32];";
  for (const std::string& text : {kernel("sgemm_register_tile"), fragment}) {
    WindowDriver user({.text = text}, {1280, 720});
    EXPECT_LE(user.window().minimumSizeHint().height(), 720);
    const auto& table = user.find<QTableView>("Accesses");
    EXPECT_GE(table.viewport()->height(), 4 * table.rowHeight(0));
    EXPECT_LE(table.horizontalHeader()->length(), table.viewport()->width());
  }
}

TEST_F(Layout, TheBestFixIsAppliedFromUnderTheTable) {
  WindowDriver user({.text = kernel("transpose")});
  awaitBestFix(user);
  EXPECT_THAT(user.labelText("Gain of the best fix"), HasSubstr("1,056 → 64 wavefronts"));
  user.click("Apply the best fix");
  EXPECT_THAT(user.text(), HasSubstr("PAD = 1;"));
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.lookFor("Best fix") == nullptr; }, 60'000));
  EXPECT_EQ(tabsOf(user)[1], "Fixes");
}

TEST_F(Layout, RunOnGpuRaisesTheCyclesEvenIfThePanelWasHidden) {
  GpuWindow ui(kernel("transpose"));
  ui.press(Qt::Key_J, Qt::ControlModifier);
  EXPECT_EQ(ui.lookFor("Details"), nullptr);
  ui.runOnGpu();
  EXPECT_THAT(ui.cost(), HasSubstr("On the GPU: 32"));
}

TEST_F(Layout, ATileOnALaptopTakesTheRoomOfTheTablesWhileItIsShown) {
  WindowDriver user({.text = kernel("transpose")}, {1366, 768});
  user.press(Qt::Key_3, Qt::ControlModifier);
  EXPECT_EQ(user.lookFor("Accesses"), nullptr);
  EXPECT_GE(user.canvas().viewport()->height(), 32 * 12);
  user.press(Qt::Key_5, Qt::ControlModifier);
  EXPECT_NE(user.lookFor("Accesses"), nullptr);
}

}  // namespace
}  // namespace bankscope::test
