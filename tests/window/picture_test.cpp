#include <QPushButton>
#include <QTest>
#include <QToolTip>

#include <gmock/gmock.h>

#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::Optional;

void hover(WindowDriver& user, QPoint point) {
  QTest::mouseMove(user.window().windowHandle(), user.canvas().viewport()->mapTo(&user.window(), point));
  user.settle();
}

TEST(Looking, HoveringALaneOrABankLightsUpTheRestAndTellsWhereItIs) {
  WindowDriver user({.text = "lane * 2"});
  hover(user, user.lanePoint(17));
  EXPECT_EQ(user.canvas().state().focus.lanes, laneBit(17));
  const std::string tip = QToolTip::text().replace(QChar::Nbsp, ' ').toStdString();
  for (const char* part : {"a[34]", "byte 136", "word 34", "bank 2"}) EXPECT_THAT(tip, HasSubstr(part));

  // Bank 2 has its head under lane 2.
  for (QPoint point = user.lanePoint(2); !user.canvas().state().focus.bank && point.y() < user.canvas().height();
       point.ry() += 8) {
    hover(user, point);
  }
  EXPECT_EQ(lanesIn(user.canvas().scene(), user.canvas().state().focus), laneBit(1) | laneBit(17));
}

TEST(Looking, ASelectionGoesAlongToEveryView) {
  WindowDriver user({.text = "lane * 2"});
  user.click(*user.canvas().viewport(), user.lanePoint(3));
  hover(user, {1, 1});
  for (const Qt::Key key : {Qt::Key_2, Qt::Key_3, Qt::Key_4}) {
    user.press(key, Qt::ControlModifier);
    EXPECT_EQ(static_cast<int>(user.session().view()), key - Qt::Key_1);
    EXPECT_EQ(user.canvas().state().focus.lanes, laneBit(3));
  }
  user.press(Qt::Key_Right);
  EXPECT_EQ(user.canvas().state().focus.lanes, laneBit(4));
  user.press(Qt::Key_Escape);
  EXPECT_TRUE(user.canvas().state().focus.empty());
}

TEST(Looking, StepsThroughTheWavefronts) {
  WindowDriver user({.text = "lane * 2"});
  user.click("Next Wavefront");
  EXPECT_THAT(user.canvas().state().served, Optional(1));
  EXPECT_EQ(user.labelText("Wavefront"), "wavefront 1 of 2");
  user.press(Qt::Key_Right, Qt::AltModifier);
  EXPECT_THAT(user.canvas().state().served, Optional(2));
  user.click("Previous Wavefront");
  EXPECT_THAT(user.canvas().state().served, Optional(1));
  user.paste("lane * 4");
  EXPECT_EQ(user.canvas().state().served, std::nullopt);
}

TEST(Looking, PlayServesEachWavefrontAndEndsOnTheWhole) {
  WindowDriver user({.text = "lane * 2"});
  user.click("Play");
  std::vector<std::optional<int>> seen{user.canvas().state().served};
  ASSERT_TRUE(QTest::qWaitFor(
      [&] {
        if (user.canvas().state().served != seen.back()) seen.push_back(user.canvas().state().served);
        return !seen.back();
      },
      30'000));
  EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2, std::nullopt));
  EXPECT_FALSE(user.find<QPushButton>("Play").isChecked());
}

TEST(Looking, APinnedResultStaysBesideThePresentOne) {
  WindowDriver user({.text = "lane * 32"});
  user.click("Pin");
  user.paste("lane * 33");
  EXPECT_EQ(user.find<ViewCanvas>("Pinned picture").scene().cost.wavefronts, 32);
  EXPECT_EQ(user.canvas().scene().cost.wavefronts, 1);
  user.click("Pin");
  EXPECT_EQ(user.lookFor("Pinned picture"), nullptr);
}

TEST(Looking, TheArrayViewZoomsAndPans) {
  WindowDriver user({.text = "__shared__ char t[256][128];\nt[lane][3];"});
  user.press(Qt::Key_3, Qt::ControlModifier);
  const auto elementInTheMiddle = [&] { return user.canvas().view()->hitAt({500, 150}).value().focus.element.value(); };
  const auto cellWidth = [&] { return user.canvas().view()->rectOfElement(elementInTheMiddle())->width(); };
  const double before = cellWidth();
  user.canvas().setFocus();
  for (int step = 0; step < 3; ++step) user.press(Qt::Key_Plus);
  EXPECT_GT(cellWidth(), before);

  const Address element = elementInTheMiddle();
  user.drag(*user.canvas().viewport(), {{500, 250}, {450, 200}, {400, 100}});
  EXPECT_GT(elementInTheMiddle(), element + 128);
  user.press(Qt::Key_0);
  EXPECT_EQ(cellWidth(), before);
}

TEST(Looking, TheWindowFitsASmallScreenAndScrollsWhatDoesNot) {
  WindowDriver user({.text = "#pragma bankscope op(atomic.cas)\n0"}, {1366, 700});
  EXPECT_EQ(user.window().size(), QSize(1366, 700));
  user.click("Previous Wavefront");
  const QPoint row = user.canvas().toViewport(user.canvas().view()->rectOfWavefront(62)->center());
  EXPECT_TRUE(user.canvas().viewport()->rect().contains(row));
}

}  // namespace
}  // namespace bankscope
