#include <QDir>
#include <QProcess>
#include <QSettings>
#include <QSplitter>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/measuring/gpu_link.h"
#include "window/preferences.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"

namespace bankscope {
namespace {

using test::WindowDriver;

class Remembering : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  /// Puts a file that release 1.0 wrote where this one looks for it.
  static void install(const std::string& sample, const QString& path) {
    QFileInfo(path).dir().mkpath(".");
    test::writeFile(path, test::contentsOf(test::sourcePath("tests/window/data") / sample));
  }

  QDir copies{QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved"};
};

TEST_F(Remembering, UnsavedTextSurvivesAKill) {
  QProcess program;
  program.start(QString::fromStdString(test::programPath("bankscope")), {"-e", "lane * 8", "--element", "double"});
  ASSERT_TRUE(QTest::qWaitFor([&] { return !QDir(copies.path(), "*.json").isEmpty(); }, 60'000));
  EXPECT_FALSE(RecoveryFile::orphanExists());
  program.kill();
  program.waitForFinished();
  {
    WindowDriver user;
    EXPECT_EQ(user.text(), "#pragma bankscope element(double)\nlane * 8");
    EXPECT_TRUE(user.window().document().isModified());
  }
  EXPECT_FALSE(RecoveryFile::orphanExists());
}

TEST_F(Remembering, RecoveredTextIsNotSavedOverANewerFileUnasked) {
  const QTemporaryDir folder;
  const QString path = folder.filePath("k.cu");
  for (const bool changesMeanwhile : {false, true}) {
    test::writeFile(path, "lane");
    QProcess program;
    program.start(QString::fromStdString(test::programPath("bankscope")), {path, "--element", "double"});
    ASSERT_TRUE(QTest::qWaitFor([&] { return !QDir(copies.path(), "*.json").isEmpty(); }, 60'000));
    program.kill();
    program.waitForFinished();
    if (changesMeanwhile) test::writeFile(path, "lane * 3");
    WindowDriver user;
    const std::string question = test::answering(QMessageBox::No, [&] { user.click("Save"); });
    EXPECT_EQ(question.empty(), !changesMeanwhile) << question;
    EXPECT_EQ(test::contentsOf(path.toStdString()), changesMeanwhile ? "lane * 3" : user.text());
  }
}

TEST_F(Remembering, FilesPastTheirLimitsAreLeftAlone) {
  const std::string huge(5 << 20, '[');
  const QString preferencesFile = QSettings().fileName();
  const QStringList paths{copies.filePath("huge.json"), preferencesFile};
  for (const QString& path : paths) {
    QFileInfo(path).dir().mkpath(".");
    test::writeFile(path, huge);
  }
  EXPECT_THAT(preferences::whyUnused().value_or("").toStdString(), testing::HasSubstr("1 MiB"));
  WindowDriver().window().close();
  for (const QString& path : paths) {
    EXPECT_EQ(QFileInfo(path).size(), huge.size());
    QFile::remove(path);
  }
}

TEST_F(Remembering, UnsavedTextOfFormat1StillOpens) {
  install("unsaved.json", copies.filePath("unsaved.json"));
  WindowDriver user;
  EXPECT_EQ(user.text(), "// gr\xFC\xDF\r\nlane * 2");
  EXPECT_EQ(user.window().document().title(), "pattérn.cu");
}

TEST_F(Remembering, PreferencesOfFormat1StillOpen) {
  QSettings().sync();
  install("Bankscope.conf", QSettings().fileName());
  QSettings().sync();
  EXPECT_THAT(preferences::recentFiles(), testing::ElementsAre("/tmp/course/pattérn.cu", "/tmp/course/a, b.cu"));
  EXPECT_EQ(preferences::lessonFolder(), "/tmp/course");
  EXPECT_EQ(GpuSettings::load().command, "/opt/bankscope/bankscope-probe");
  EXPECT_TRUE(CompilerSettings::load().enabled);

  WindowDriver user;
  EXPECT_EQ(user.session().theme().kind, ThemeKind::Dark);
  // The columns were left about equally wide.
  EXPECT_NEAR(user.find("Script").width(), user.window().width() / 2.0, 60);
}

TEST_F(Remembering, TheThemeAndLayoutAreThoseOfTheLastRun) {
  preferences::setTheme(ThemeKind::Light);
  int editorWidth = 0;
  {
    WindowDriver user;
    user.press(Qt::Key_T, Qt::ControlModifier);
    QWidget& handle = *user.window().findChild<QSplitter*>("columns")->handle(1);
    user.drag(handle, {{5, 100}, {125, 100}});
    editorWidth = user.find("Script").width();
    user.window().close();
  }
  WindowDriver user;
  EXPECT_EQ(user.session().theme().kind, ThemeKind::Dark);
  EXPECT_GT(editorWidth, 600);
  EXPECT_NEAR(user.find("Script").width(), editorWidth, 2);
}

TEST_F(Remembering, AllWindowsShareTheTheme) {
  WindowDriver first;
  WindowDriver second;
  const ThemeKind before = first.session().theme().kind;
  second.press(Qt::Key_T, Qt::ControlModifier);
  EXPECT_NE(first.session().theme().kind, before);
  second.press(Qt::Key_T, Qt::ControlModifier);
  EXPECT_EQ(first.session().theme().kind, before);
}

}  // namespace
}  // namespace bankscope
