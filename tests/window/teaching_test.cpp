#include <QApplication>
#include <QClipboard>
#include <QPushButton>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QTextBrowser>
#include <set>

#include <gmock/gmock.h>

#include "lessons/catalogue.h"
#include "window/editor/editor_marks.h"
#include "window/editor/script_editor.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"
#include "window/teaching/bank_board.h"
#include "window/teaching/glossary_tips.h"
#include "window/teaching/lessons_menu.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::Not;
using testing::Optional;
using testing::StartsWith;

std::string lessonText(const WindowDriver& user) {
  return user.find<QTextBrowser>("Lesson").toPlainText().toStdString();
}

void clickLink(WindowDriver& user, const QString& words) {
  auto& browser = user.find<QTextBrowser>("Lesson");
  QTextCursor cursor = browser.document()->find(words);
  ASSERT_FALSE(cursor.isNull()) << words.toStdString();
  cursor.setPosition(cursor.selectionStart() + 1);
  browser.setTextCursor(cursor);
  user.click(*browser.viewport(), browser.cursorRect().center());
}

TEST(Teaching, ALessonHidesItsAnswerUntilAskedAndItsLinksWork) {
  WindowDriver user;
  user.choose("Lessons", {"2. "});
  EXPECT_THAT(user.text(), HasSubstr("tid * STRIDE + OFFSET"));
  EXPECT_THAT(lessonText(user), Not(HasSubstr("62 cycles")));
  clickLink(user, "Show the answer");
  EXPECT_THAT(lessonText(user), HasSubstr("62 cycles"));
  clickLink(user, "stride of 256");
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("32-way"); }));

  EXPECT_EQ(test::answering(QMessageBox::Cancel, [&] { user.click("Next"); }), "");
  EXPECT_THAT(lessonText(user), StartsWith("Two threads, one word"));
}

void awaitCourse(WindowDriver& user) {
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !user.window().course().isBusy(); }));
    user.settle();
  }
}

std::string goalMark(const WindowDriver& user, const QString& goal) {
  return user.find(goal).accessibleDescription().toStdString();
}

TEST(Teaching, TheFirstStartOffersTheLessonsOnce) {
  QSettings().clear();
  for (const bool isFirst : {true, false}) {
    MainWindow window;
    window.show();
    const auto buttons = window.findChildren<QPushButton*>();
    QPushButton* start = *std::ranges::find(buttons, "Start the Lessons", &QPushButton::text);
    ASSERT_EQ(start->isVisible(), isFirst);
    if (!isFirst) continue;
    QTest::mouseClick(start, Qt::LeftButton);
    EXPECT_EQ(window.course().lesson()->name, "basics");
  }
}

TEST(Teaching, NothingOnScreenAnswersTheQuestionBeforeTheAnswerIsShown) {
  WindowDriver user({}, {1366, 768});
  user.choose("Lessons", {"1. "});
  EXPECT_GT(user.find("Lesson").height(), 500);
  EXPECT_EQ(user.editor().marks().badgeAt(3), "free");
  EXPECT_EQ(user.editor().marks().badgeAt(4), "");
  for (const char* spoiler : {"Accesses", "Fixes", "Plot"}) EXPECT_EQ(user.lookFor(spoiler), nullptr) << spoiler;
  clickLink(user, "Show the answer");
  EXPECT_EQ(user.editor().marks().badgeAt(4), "free");
  EXPECT_NE(user.lookFor("Accesses"), nullptr);
}

TEST(Teaching, ATermIsFoundUnderThePointerInATextAndInThePicture) {
  WindowDriver user;
  user.choose("Lessons", {"1. "});
  auto& browser = user.find<QTextBrowser>("Lesson");
  QTextCursor cursor = browser.document()->find("Shared memory");
  cursor.setPosition(cursor.selectionStart() + 9);
  const Term* term = termAt(*browser.viewport(), browser.cursorRect(cursor).center());
  ASSERT_NE(term, nullptr);
  EXPECT_STREQ(term->name, "shared memory");

  user.window().course().follow("set:view=wavefronts");
  awaitCourse(user);
  std::set<std::string> inPicture;
  for (int at = 0; at < 5 * 20; ++at) {
    if (const Term* each = termAt(*user.canvas().viewport(), {30 + at % 5 * 15, at / 5 * 10}))
      inPicture.insert(each->name);
  }
  EXPECT_THAT(inPicture, testing::IsSupersetOf({"lane", "bank"}));
}

TEST(Teaching, APredictionComesBeforeThePictureAndIsRemembered) {
  WindowDriver user;
  user.choose("Lessons", {"Exercises", "2. "});
  awaitCourse(user);
  for (const char* spoiler : {"Picture", "Accesses", "Cycles for this request"})
    EXPECT_EQ(user.lookFor(spoiler), nullptr) << spoiler;
  EXPECT_EQ(user.editor().marks().badgeAt(1), "");
  user.type("6");
  user.press(Qt::Key_Return);
  EXPECT_EQ(user.labelText("What is wrong"), "6 is too many.");
  clickLink(user, "Show a hint");
  EXPECT_THAT(lessonText(user), testing::AllOf(HasSubstr("Hint 1"), Not(HasSubstr("Hint 2"))));
  user.find("Your prediction").setFocus();
  user.press(Qt::Key_Backspace);
  user.type("2");
  user.click("Check");
  EXPECT_EQ(user.labelText("Verdict on the exercise"), "Solved");
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
  EXPECT_THAT(QSettings().value("lessons/done").toStringList().join(' ').toStdString(), HasSubstr("exercises/stride"));
}

TEST(Teaching, LanesArePlacedByMouseAndKeys) {
  WindowDriver user;
  user.choose("Lessons", {"Exercises", "4. "});
  awaitCourse(user);
  auto& board = user.find<BankBoard>("Banks to place the lanes on");
  for (const int bank : {3, 11, 19, 27, 3, 10}) user.click(board, board.rectOfBank(bank).center().toPoint());
  user.press(Qt::Key_Return);
  EXPECT_THAT(user.labelText("What is wrong"), StartsWith("Lane 5 is"));
  for (const Qt::Key key : {Qt::Key_Backspace, Qt::Key_Right, Qt::Key_Space, Qt::Key_Return}) user.press(key);
  EXPECT_THAT(user.verdict(), StartsWith("8-way"));
}

TEST(Teaching, ARepairIsJudgedAsItIsTypedAndItsTextIsKept) {
  QSettings().clear();
  WindowDriver user;
  user.choose("Lessons", {"Exercises", "8. "});
  awaitCourse(user);
  const QString script = QString::fromStdString(user.text());
  EXPECT_EQ(goalMark(user, "No conflicts"), "✗");
  QTest::qWait(400);
  EXPECT_EQ(user.lookFor("Apply"), nullptr);

  user.paste(QString(script).replace("tile[x][y]", "tile[y][x]"));
  awaitCourse(user);
  EXPECT_EQ(goalMark(user, "No conflicts"), "✓");
  EXPECT_THAT(user.labelText("The right output"), HasSubstr("out[1] is"));

  EXPECT_EQ(test::answering(QMessageBox::Cancel, [&] { user.click("Next"); }), "");
  user.click("Previous");
  awaitCourse(user);
  EXPECT_EQ(goalMark(user, "The right output"), "✗");
  user.paste(QString(script).replace("[32][32]", "[32][33]"));
  awaitCourse(user);
  EXPECT_EQ(user.labelText("Verdict on the exercise"), "Solved");
  QSettings().clear();
}

TEST(Teaching, TheClickerAloneGoesThroughALessonAndItsTimelineToTheNext) {
  WindowDriver user({}, {1280, 720});
  user.choose("Lessons", {"17. "});
  user.press(Qt::Key_F5);
  const auto slide = [&] { return user.find<QTextBrowser>("Slide").toPlainText().toStdString(); };
  std::set<std::string> places;
  bool wasAsked = false;
  for (int press = 0; press < 60 && !slide().starts_with("A tiled"); ++press) {
    user.press(Qt::Key_PageDown);
    awaitCourse(user);
    places.insert(user.labelText("Request on show"));
    wasAsked |= slide().starts_with("Question.") && user.text().find("STEP = 3") == std::string::npos;
  }
  EXPECT_TRUE(wasAsked);
  EXPECT_EQ(slide(), "A tiled matrix product");
  // The second way has a stride of 4 at d = 2, and of 8 at d = 4.
  EXPECT_THAT(places,
              testing::Contains(
                  "The load on line 15, in warp 0, d = 2. This request is 4-way, and the line's worst is 8-way."));
  EXPECT_LT(user.editor().mapTo(&user.window(), QPoint(user.editor().width(), 0)).x(),
            user.find("Timeline").mapTo(&user.window(), QPoint()).x());
}

TEST(Teaching, APictureShowsFromTheLessonsFolderAndFromNowhereElse) {
  const QTemporaryDir folder;
  QDir(folder.path()).mkpath("course/my pictures");
  QImage red(40, 20, QImage::Format_RGB32);
  red.fill(Qt::red);
  for (const char* name : {"course/my pictures/a.png", "outside.png"}) ASSERT_TRUE(red.save(folder.filePath(name)));
  test::writeFile(folder.filePath("course/1.md"), "# Mine\n```\nlane\n```\n![a](my%20pictures/a.png)\n");
  WindowDriver user;
  dynamic_cast<LessonsMenu&>(*user.find<QPushButton>("Lessons").menu()).openFolder(folder.filePath("course"));
  user.settle();
  auto& browser = user.find<QTextBrowser>("Lesson");
  const QImage shown = browser.viewport()->grab().toImage();
  int redDots = 0;
  for (int at = 0; at < shown.width() * shown.height(); ++at)
    redDots += shown.pixelColor(at % shown.width(), at / shown.width()) == Qt::red;
  EXPECT_EQ(redDots, 40 * 20);
  EXPECT_NE(browser.loadResource(QTextDocument::ImageResource, QUrl("../outside.png")).value<QImage>().pixelColor(1, 1),
            QColor(Qt::red));
}

TEST(Teaching, ALinkChoosesItsAccessAndItsView) {
  WindowDriver user;
  user.choose("Lessons", {"1. "});
  clickLink(user, "Memory view");
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.session().view() == ViewKind::Memory; }));
  EXPECT_EQ(user.canvas().scene().code, "a[lane]");
}

TEST(Teaching, WordsOfALessonCanBeCopied) {
  WindowDriver user;
  user.choose("Lessons", {"1. "});
  auto& browser = user.find<QTextBrowser>("Lesson");
  browser.setFocus();
  ASSERT_TRUE(browser.find("Memory view"));
  user.press(Qt::Key_C, Qt::ControlModifier);
  EXPECT_EQ(QApplication::clipboard()->text(), "Memory view");
}

TEST(Teaching, ATeachersFolderOpensAndItsMarkupStaysText) {
  const QTemporaryDir folder;
  test::writeFile(folder.filePath("1-mine.md"), "# Mine & yours\n```\nlane * 8\n```\nUse vector<b>float</b> here.\n");
  WindowDriver user;
  dynamic_cast<LessonsMenu&>(*user.find<QPushButton>("Lessons").menu()).openFolder(folder.path());
  user.settle();
  EXPECT_THAT(user.verdict(), StartsWith("8-way"));
  EXPECT_THAT(lessonText(user), HasSubstr("vector<b>float</b>"));
}

TEST(Teaching, PresentingLeavesScriptPictureAndSlidersAndAClickerRevealsAndSteps) {
  WindowDriver user({}, {1280, 720});
  user.press(Qt::Key_F5);
  EXPECT_TRUE(user.window().isFullScreen());
  for (const char* kept : {"Script", "Picture", "STRIDE"}) EXPECT_NE(user.lookFor(kept), nullptr) << kept;
  for (const char* gone : {"Open", "Accesses", "Draw"}) EXPECT_EQ(user.lookFor(gone), nullptr) << gone;

  user.find("STRIDE").setFocus();
  user.press(Qt::Key_Period);
  EXPECT_THAT(user.verdict(), Not(HasSubstr("4")));
  user.press(Qt::Key_PageDown);
  EXPECT_THAT(user.verdict(), StartsWith("4-way"));
  for (const Qt::Key key : {Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Space, Qt::Key_PageUp}) user.press(key);
  EXPECT_THAT(user.canvas().state().served, Optional(2));

  user.press(Qt::Key_B);
  user.press(Qt::Key_Escape);
  EXPECT_FALSE(user.window().isFullScreen());
  EXPECT_THAT(user.verdict(), StartsWith("4-way"));
  EXPECT_NE(user.lookFor("Accesses"), nullptr);
}

TEST(Teaching, TheScriptCanBeTypedInWhilePresenting) {
  WindowDriver user({.text = "lane"});
  user.press(Qt::Key_F5);
  user.press(Qt::Key_F6);
  user.type(" * 0b10");
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
  user.press(Qt::Key_PageDown);
  EXPECT_THAT(user.canvas().state().served, Optional(1));
}

}  // namespace
}  // namespace bankscope
