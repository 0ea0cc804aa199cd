#include <QPushButton>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTest>

#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "lessons/catalogue.h"
#include "support/files.h"
#include "window/picture/picture_panel.h"
#include "window/picture/timeline_canvas.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::StartsWith;

io::WindowCall openingData(const char* name) { return {.file = test::dataPath(name).string()}; }

TimelineCanvas& timelineIn(WindowDriver& user) { return user.find<TimelineCanvas>("Timeline"); }

std::string headlineIn(WindowDriver& user) { return user.find("Verdict").accessibleDescription().toStdString(); }

/// "warp 0, d = 4"
std::string chosenPlace(WindowDriver& user) {
  return requestPlaceOf(user.session().reading().trace, user.session().request().value());
}

Op chosenOp(WindowDriver& user) { return user.session().reading().trace.siteOf(*user.session().request()).op; }

QPoint barPoint(WindowDriver& user, ColumnId column, int warp) {
  const TimelineView& view = *timelineIn(user).view();
  return timelineIn(user).toWidget(view.rows().barOf(view.timeline()->requestNear(column, warp)).center());
}

TEST(TimelineWindow, AKernelOpensOnItAndAnExpressionOrALessonDoesNot) {
  WindowDriver user(openingData("timeline/sum.cu"));
  EXPECT_EQ(user.session().view(), ViewKind::Timeline);
  EXPECT_THAT(headlineIn(user), StartsWith("Conflicts on line 11: 150 wavefronts where 45 would do"));

  user.window().course().open({{.name = "own", .title = "Own", .script = user.text()}}, 0);
  user.settle();
  EXPECT_EQ(user.session().view(), ViewKind::Wavefronts);

  WindowDriver typist(openingData("timeline/sum.cu"));
  typist.paste("lane * 2");
  EXPECT_EQ(typist.session().view(), ViewKind::Wavefronts);
  typist.press(Qt::Key_5, Qt::ControlModifier);
  typist.paste("lane * 4");
  EXPECT_THAT(headlineIn(typist), HasSubstr("4 wavefronts where 1 would do"));
  EXPECT_NE(typist.lookFor("Timeline"), nullptr);
}

TEST(TimelineWindow, AClickChoosesARequestAndADoubleClickOpensIt) {
  WindowDriver user(openingData("timeline/sum.cu"));
  // The store of d = 2 is the seventh access.
  const QPoint point = barPoint(user, 6, 1);
  user.click(timelineIn(user), point);
  EXPECT_EQ(chosenPlace(user), "warp 1, d = 2");
  EXPECT_THAT(user.labelText("Chosen request"), StartsWith("warp 1, d = 2: store s[i], line 11 · 4-way"));
  QTest::mouseDClick(user.window().windowHandle(), Qt::LeftButton, {}, timelineIn(user).mapTo(&user.window(), point));
  user.settle();
  EXPECT_EQ(user.session().view(), ViewKind::Wavefronts);
  // Thread 32 stores s[128].
  EXPECT_EQ(user.request().address[0], 128U * 4);
}

TEST(TimelineWindow, ButtonsAndKeysStepInTheOrderOfTheProgram) {
  WindowDriver user(openingData("timeline/sum.cu"));
  user.click(timelineIn(user), barPoint(user, 0, 3));
  user.click("Next Access");
  EXPECT_EQ(chosenPlace(user), "warp 3, d = 1");
  user.press(Qt::Key_Right, Qt::AltModifier);
  timelineIn(user).setFocus();
  user.press(Qt::Key_Right);
  EXPECT_EQ(chosenOp(user), Op::Store);
  user.press(Qt::Key_Right);
  EXPECT_EQ(chosenPlace(user), "warp 1, d = 2");
  user.press(Qt::Key_Up);
  user.press(Qt::Key_PageDown);
  EXPECT_EQ(chosenPlace(user), "warp 0, d = 4");
  user.press(Qt::Key_S);
  EXPECT_EQ(chosenPlace(user), "warp 0, d = 2");
  EXPECT_EQ(chosenOp(user), Op::Store);
  user.click("Previous Access");
  EXPECT_EQ(chosenOp(user), Op::Load);
  timelineIn(user).setFocus();
  user.press(Qt::Key_End);
  EXPECT_EQ(user.session().request(), 44U);
  user.press(Qt::Key_Return);
  EXPECT_TRUE(user.canvas().hasFocus());
}

TEST(TimelineWindow, PlayRunsToTheEndOfTheBlock) {
  WindowDriver user(openingData("timeline/sum.cu"));
  user.click(timelineIn(user), barPoint(user, 22, 0));
  user.click("Play");
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.lookFor("Pause") == nullptr; }, 30'000));
  EXPECT_EQ(user.session().request(), 44U);
}

TEST(TimelineWindow, DeletingABarrierShowsItsRaceInEveryView) {
  WindowDriver user(openingData("timeline/sum.cu"));
  user.paste(QString::fromStdString(test::contentsOf(test::dataPath("timeline/sum_race.cu"))));
  EXPECT_THAT(headlineIn(user), StartsWith("Race on line 11"));
  timelineIn(user).setFocus();
  user.press(Qt::Key_R);
  EXPECT_EQ(user.session().request(), timelineIn(user).view()->race()->later);
  user.press(Qt::Key_Home);
  user.press(Qt::Key_M, Qt::ControlModifier);
  for (const Qt::Key key : {Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5}) {
    user.press(key, Qt::ControlModifier);
    EXPECT_THAT(headlineIn(user), StartsWith("Race on line 11"));
  }
}

TEST(TimelineWindow, ALargeBlockIsFoldedAndUnfoldsZoomsAndPans) {
  io::WindowCall call = openingData("kernels/matmul_tiled.cu");
  call.options.settings = {{"arg", "n, 1024"}};
  WindowDriver user(call);
  ASSERT_TRUE(QTest::qWaitFor([&] { return headlineIn(user).starts_with("No conflicts: 67,584 wavefronts"); }, 60'000));
  TimelineCanvas& canvas = timelineIn(user);
  const TimelineAxis& axis = canvas.view()->axis();
  EXPECT_EQ(axis.size(), 66U);
  user.click("Fold");
  EXPECT_EQ(axis.size(), 66U * 32);

  const QPointF middle = canvas.mapTo(&user.window(), canvas.rect().center());
  QWheelEvent wheel(canvas.rect().center(), user.window().mapToGlobal(middle), {}, {0, 600}, {}, {}, Qt::NoScrollPhase,
                    false);
  QApplication::sendEvent(&canvas, &wheel);
  EXPECT_GT(axis.camera().zoom, 4);
  const double scroll = axis.camera().scroll;
  const std::optional<RequestId> chosen = user.session().request();
  user.drag(canvas, {{400, 100}, {350, 100}, {300, 100}});
  EXPECT_NEAR(axis.camera().scroll, scroll + 100, 1);
  EXPECT_EQ(user.session().request(), chosen);
  user.press(Qt::Key_0);
  EXPECT_EQ(axis.camera(), TimelineCamera{});
}

TEST(TimelineWindow, APinHoldsATimelineUntilAnotherDocumentOpens) {
  WindowDriver user(openingData("timeline/sum.cu"));
  user.click("Pin");
  EXPECT_EQ(user.find<TimelineCanvas>("Pinned timeline").view()->timeline()->trace().requests.size(), 45U);
  user.window().course().open(builtInLessons(), 0);
  user.settle();
  EXPECT_EQ(user.lookFor("Pinned timeline"), nullptr);
  user.click("Pin");
  user.window().course().open(builtInLessons(), 1);
  user.settle();
  EXPECT_EQ(user.lookFor("Pinned picture"), nullptr);
}

TEST(TimelineWindow, TheControlsFitANarrowPanel) {
  WindowDriver user(openingData("timeline/sum.cu"));
  auto& panel = *user.window().findChild<PicturePanel*>();
  panel.setFixedWidth(480);
  for (const Qt::Key key : {Qt::Key_5, Qt::Key_1}) {
    user.press(key, Qt::ControlModifier);
    const auto& tabs = user.find<QTabBar>("View");
    EXPECT_LE(tabs.mapTo(&panel, tabs.tabRect(4).topRight()).x(), user.find("Pin").mapTo(&panel, QPoint()).x());
    for (const QPushButton* button : panel.findChildren<QPushButton*>()) {
      if (!button->isVisible()) continue;
      EXPECT_GT(button->width(), button->fontMetrics().horizontalAdvance(button->text()));
      EXPECT_LT(button->mapTo(&panel, button->rect().topRight()).x(), 480);
    }
  }
}

TEST(TimelineFigure, CarriesItsScriptAndOpensOnTheViewThatItShows) {
  const QTemporaryDir folder;
  const std::string script = test::dataPath("timeline/sum.cu").string();
  for (const auto& [name, view] : {std::pair{"timeline", ViewKind::Timeline}, {"wavefronts", ViewKind::Wavefronts}}) {
    const std::string figure = folder.filePath(QString(name) + ".svg").toStdString();
    ASSERT_EQ(test::runCommand({"render", script, "--view", name, "-o", figure}).status, 0);
    EXPECT_EQ(test::runCommand({"render", figure, "--format", "svg", "-o", "-"}).out, test::contentsOf(figure));
    WindowDriver user({.file = figure});
    EXPECT_EQ(user.session().view(), view);
  }
}

TEST(TimelineFigure, DrawsMachineCodeAndRefusesWhatNeedsOneRequest) {
  const std::string listing = test::dataPath("sass/triton_transpose.sm_90.sass").string();
  const test::CommandResult drawn = test::runCommand({"render", listing, "--view", "timeline", "--alt-text"});
  EXPECT_THAT(drawn.out, HasSubstr("Timeline of the block, with a row for each of"));
  const test::CommandResult sheet =
      test::runCommand({"render", "-e", "lane", "--view", "timeline", "--worksheet", "--alt-text"});
  EXPECT_EQ(sheet.status, 2);
  EXPECT_THAT(sheet.err, HasSubstr("a worksheet is of one request"));
}

}  // namespace
}  // namespace bankscope
