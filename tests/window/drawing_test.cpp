#include <QApplication>
#include <QScrollBar>

#include <gmock/gmock.h>

#include "script/script.h"
#include "support/records.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::requestOf;
using test::WindowDriver;
using testing::HasSubstr;
using testing::StartsWith;

/// What the text itself gives, apart from what the window shows.
Request requestOfText(const std::string& text) {
  const Trace trace = runScript({"drawn.cu", text}).trace;
  return trace.requests.empty() ? Request{} : trace.patternOf(0);
}

class DrawingByHand : public testing::Test {
 protected:
  void start(const QString& script) {
    user.paste(script);
    user.click("Draw");
  }
  QWidget& grid() const { return *user.canvas().viewport(); }
  void clickCell(int element, Qt::MouseButton button = Qt::LeftButton) {
    user.click(grid(), user.cellPoint(element), button);
  }

  WindowDriver user;
};

TEST_F(DrawingByHand, ASweepPlacesTheLanesInTurnAndIsOneUndoStep) {
  start("lane * 4");
  EXPECT_EQ(user.session().view(), ViewKind::Memory);
  user.click("Clear");
  const std::string blank = user.text();
  EXPECT_EQ(user.verdict(), "No lane is active");

  user.drag(grid(), {user.cellPoint(32), user.cellPoint(40), user.cellPoint(63)});
  EXPECT_EQ(user.text(), "lane + 32");
  user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), blank);
  EXPECT_EQ(user.request().active, 0U);
}

TEST_F(DrawingByHand, TheVerdictAndTheWavefrontsFollowADragLive) {
  start("lane");
  user.drag(grid(), {user.cellPoint(5), user.cellPoint(37), user.cellPoint(38)}, [&] {
    EXPECT_THAT(user.verdict(), StartsWith("2-way"));
    EXPECT_EQ(user.find<ViewCanvas>("Wavefronts of the drawing").scene().cost.wavefronts, 2);
  });
  EXPECT_EQ(requestOfText(user.text()), requestOf(Op::Load, 4, [](int lane) { return lane == 5 ? 38 : lane; }));
  user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), "lane");
}

TEST_F(DrawingByHand, LanesDroppedOnOneCellBroadcast) {
  start("lane");
  user.drag(grid(), {user.cellPoint(1), user.cellPoint(0)});
  user.drag(grid(), {user.lanePoint(9), user.cellPoint(0)});
  EXPECT_EQ(requestOfText(user.text()),
            requestOf(Op::Load, 4, [](int lane) { return lane == 1 || lane == 9 ? 0 : lane; }));
  EXPECT_EQ(user.canvas().scene().cost.wavefronts, 1);
}

TEST_F(DrawingByHand, LanesCanBeSwitchedOff) {
  start("lane");
  clickCell(31, Qt::RightButton);
  user.click(grid(), user.lanePoint(30));
  user.drag(grid(), {user.cellPoint(29), user.cellPoint(16)}, {}, Qt::RightButton);
  EXPECT_EQ(user.text(), "if (lane < 16) lane");
}

TEST_F(DrawingByHand, WorksAtEveryWidth) {
  start("lane");
  for (const auto& [element, bytes] :
       {std::pair{"char", 1}, {"half", 2}, {"float", 4}, {"double", 8}, {"float4", 16}}) {
    user.choose("Element", {QString(element) + '\t'});
    user.click("Clear");
    const std::array elements{3, 9, 9, 6};
    for (const int each : elements) clickCell(each);
    EXPECT_EQ(requestOfText(user.text()),
              requestOf(Op::Load, bytes, [&](int lane) { return lane < 4 ? elements[lane] : -1; }))
        << element;
  }
}

TEST_F(DrawingByHand, AFewLanesAreContinued) {
  user.press(Qt::Key_N, Qt::ControlModifier);
  user.click("Draw");
  for (const int element : {1, 4, 7}) clickCell(element);
  user.click("Continue pattern");
  EXPECT_THAT(user.text(), HasSubstr("lane * 3 + 1"));
}

TEST_F(DrawingByHand, WorksFromTheKeyboardAlone) {
  user.press(Qt::Key_N, Qt::ControlModifier);
  user.press(Qt::Key_D, Qt::ControlModifier);
  for (const Qt::Key key : {Qt::Key_Space, Qt::Key_Down, Qt::Key_Space, Qt::Key_Space, Qt::Key_Backspace})
    user.press(key);
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
  user.press(Qt::Key_Right, Qt::ShiftModifier);
  user.press(Qt::Key_C);
  EXPECT_THAT(user.text(), HasSubstr("lane * 33"));
}

TEST_F(DrawingByHand, WorksInTheArrayView) {
  user.clickTab("View", 2);
  start("lane");
  EXPECT_EQ(user.session().view(), ViewKind::Array);
  user.drag(grid(), {user.cellPoint(0), user.cellPoint(33)});
  EXPECT_EQ(requestOfText(user.text()), requestOf(Op::Load, 4, [](int lane) { return lane == 0 ? 33 : lane; }));
}

TEST_F(DrawingByHand, TheRowOfLanesStaysInReachWhileTheGridScrolls) {
  user.window().resize(1366, 700);
  start("lane * 32");
  const QPoint lane = user.lanePoint(31);
  const QImage head = grid().grab({0, 0, grid().width(), lane.y()}).toImage();
  user.press(Qt::Key_Left);
  ASSERT_GT(user.canvas().verticalScrollBar()->value(), 0);
  EXPECT_EQ(grid().grab({0, 0, grid().width(), lane.y()}).toImage(), head);
  user.drag(grid(), {lane, user.cellPoint(31 * 32 + 5)});
  EXPECT_EQ(requestOfText(user.text()),
            requestOf(Op::Load, 4, [](int each) { return each * 32 + (each == 31 ? 5 : 0); }));
}

TEST_F(DrawingByHand, OnAKernelOpensACopyAndLeavesTheKernelAlone) {
  const QString kernel = "__shared__ double t[32][4];\nt[lane][1] = 0;";
  start(kernel);
  EXPECT_EQ(user.text(), kernel.toStdString());
  std::unique_ptr<MainWindow> copy;
  for (QWidget* top : QApplication::topLevelWidgets()) {
    if (auto* window = dynamic_cast<MainWindow*>(top); window && window != &user.window()) copy.reset(window);
  }
  ASSERT_NE(copy, nullptr);
  EXPECT_EQ(requestOfText(copy->session().text()), requestOf(Op::Store, 8, [](int lane) { return lane * 4 + 1; }));
}

}  // namespace
}  // namespace bankscope
