// Takes the manual's pictures of the real window, into the present folder. tools/make-pictures runs it.

#include <QTest>

#include <gtest/gtest.h>

#include "support/files.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;

void save(WindowDriver& user, const QString& name) {
  // Fixes and sweeps come from the background, and a notice takes seconds to go.
  QTest::qWait(1500);
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.lookFor("Notice") == nullptr; }, 20'000));
  ASSERT_TRUE(user.window().grab().save(name));
}

TEST(Screenshot, Window) {
  WindowDriver user;
  user.choose("Lessons", {"7. "});
  user.window().course().follow("set:PAD=4&line=12&view=wavefronts");
  user.canvas().setFocus();
  save(user, "window.png");
}

TEST(Screenshot, Kernel) {
  WindowDriver user({.file = test::dataPath("timeline/sum.cu")}, {1440, 840});
  save(user, "kernel.png");
}

TEST(Screenshot, Exercise) {
  WindowDriver user({}, {1440, 840});
  user.choose("Lessons", {"Exercises", "11. "});
  user.paste(QString::fromStdString(user.text()).replace("tile[x][y]", "tile[x][y ^ x]"));
  save(user, "exercise.png");
}

TEST(Screenshot, Drawing) {
  WindowDriver user({}, {1366, 768});
  user.press(Qt::Key_N, Qt::ControlModifier);
  user.click("Draw");
  for (const int row : {0, 1})
    user.drag(*user.canvas().viewport(), {user.cellPoint(row * 36), user.cellPoint(row * 36 + 7)});
  save(user, "drawing.png");
}

TEST(Screenshot, Presenting) {
  WindowDriver user;
  user.choose("Lessons", {"2. "});
  user.press(Qt::Key_F5);
  user.window().resize(1280, 720);
  for (int press = 0; press < 4; ++press) {
    user.press(Qt::Key_PageDown);
    QTest::qWait(100);
  }
  save(user, "presenting.png");
}

}  // namespace
}  // namespace bankscope
