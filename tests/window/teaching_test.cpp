#include <QApplication>
#include <QClipboard>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTest>
#include <QTextBrowser>

#include <gmock/gmock.h>

#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"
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
