#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QMimeData>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "support/files.h"
#include "window/preferences.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"

namespace bankscope {
namespace {

using test::answering;
using test::WindowDriver;
using test::writeFile;
using testing::HasSubstr;
using testing::StartsWith;

class Documents : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  io::WindowCall fileHolding(std::string_view bytes) const {
    writeFile(path, bytes);
    return {.file = path.toStdString()};
  }
  std::string saved() const { return test::contentsOf(path.toStdString()); }

  QTemporaryDir folder;
  QString path = folder.filePath("my pattérn.cu");
};

void enterPath(QWidget& dialog, const QString& path) {
  QApplication::clipboard()->setText(path);
  QTest::keyClick(dialog.focusWidget(), Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(dialog.focusWidget(), Qt::Key_V, Qt::ControlModifier);
  QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
}

TEST_F(Documents, AreSavedAndOpenedThroughTheirDialogs) {
  WindowDriver user;
  user.paste("lane * 8");
  ASSERT_TRUE(test::withDialog([&] { user.click("Save"); }, [&](QWidget& dialog) { enterPath(dialog, path); }));
  EXPECT_EQ(saved(), "lane * 8");
  EXPECT_EQ(user.window().windowTitle(), "my pattérn.cu – Bankscope");

  user.press(Qt::Key_N, Qt::ControlModifier);
  ASSERT_TRUE(test::withDialog([&] { user.click("Open"); }, [&](QWidget& dialog) { enterPath(dialog, path); }));
  EXPECT_THAT(user.verdict(), StartsWith("8-way"));
  EXPECT_EQ(preferences::recentFiles(), QStringList{path});
}

TEST_F(Documents, KeepTheirMarkLineEndingsAndUndecodableBytes) {
  WindowDriver user(fileHolding("\xEF\xBB\xBF// gr\xFC\xDF \x93Gott\x94\r\n\tlane *"));
  user.press(Qt::Key_End, Qt::ControlModifier);
  user.press(Qt::Key_Return);
  user.type("2");
  user.choose("Element", {"double"});
  user.press(Qt::Key_S, Qt::ControlModifier);
  EXPECT_THAT(saved(), testing::AllOf(StartsWith("\xEF\xBB\xBF"), HasSubstr("// gr\xFC\xDF \x93Gott\x94\r\n"),
                                      HasSubstr("\tlane *\r\n"), HasSubstr("element(double)\r\n")));
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
}

TEST_F(Documents, KeepUndecodableBytesThatAreCutAndPasted) {
  WindowDriver user(fileHolding("// gr\xFC\xDF\r\n// two\r\nlane"));
  user.press(Qt::Key_Home, Qt::ControlModifier);
  user.press(Qt::Key_Down, Qt::ShiftModifier);
  user.press(Qt::Key_X, Qt::ControlModifier);
  user.press(Qt::Key_Down);
  user.press(Qt::Key_V, Qt::ControlModifier);
  user.click("Save");
  EXPECT_EQ(saved(), "// two\r\n// gr\xFC\xDF\r\nlane");
}

TEST_F(Documents, TakeTheMarkAndLineEndingsOfAReload) {
  WindowDriver user(fileHolding("lane\n"));
  writeFile(path, "\xEF\xBB\xBFlane * 2\r\n");
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("2-way"); }));
  user.press(Qt::Key_End, Qt::ControlModifier);
  user.press(Qt::Key_Return);
  user.click("Save");
  EXPECT_EQ(saved(), "\xEF\xBB\xBFlane * 2\r\n\r\n");
}

TEST_F(Documents, WhoseFileIsGoneCountAsUnsaved) {
  WindowDriver user(fileHolding("lane"));
  QFile::remove(path);
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.window().document().isModified(); }));
  writeFile(path, "lane");
  EXPECT_TRUE(QTest::qWaitFor([&] { return !user.window().document().isModified(); }));
}

TEST_F(Documents, PastTheSizeLimitAreRefused) {
  WindowDriver user({.text = "lane"});
  writeFile(path, std::string((2 << 20) + 1, ' '));
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { user.window().document().open(path); }), HasSubstr("2 MiB"));
  EXPECT_EQ(user.text(), "lane");
}

TEST_F(Documents, InUtf16AreRefusedByNameAndNothingIsLost) {
  WindowDriver user({.text = "lane"});
  writeFile(path, std::string_view("\xFF\xFEl\0", 4));
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { user.window().document().open(path); }), HasSubstr("UTF-16"));
  EXPECT_EQ(user.text(), "lane");
}

TEST_F(Documents, ThatCannotBeSavedSaySoAndStayUnsaved) {
  WindowDriver user(fileHolding("lane"));
  user.type(" * 2");
  folder.remove();
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { user.click("Save"); }), HasSubstr("not saved"));
  EXPECT_TRUE(user.window().document().isModified());
}

TEST_F(Documents, StayWholeWhenTheDiskFillsUp) {
  const std::string script = std::string(8000, '\n') + "lane";
  WindowDriver user(fileHolding(script));
  user.type(" * 2");
  // A limit on the size of files stands in for the full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{4096, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string complaint = answering(QMessageBox::Ok, [&] { user.click("Save"); });
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(complaint, HasSubstr("not saved"));
  EXPECT_EQ(saved(), script);
}

TEST_F(Documents, AreAskedAboutOnClosing) {
  WindowDriver user(fileHolding("lane"));
  user.type(" * 2");
  EXPECT_THAT(answering(QMessageBox::Cancel, [&] { user.window().close(); }), HasSubstr("Save the changes"));
  EXPECT_TRUE(user.window().isVisible());
  answering(QMessageBox::Save, [&] { user.window().close(); });
  EXPECT_FALSE(user.window().isVisible());
  EXPECT_EQ(saved(), "lane * 2");
}

TEST_F(Documents, ReloadWhenAnotherEditorSavesThem) {
  WindowDriver user(fileHolding("lane"));
  for (const std::string stride : {"2", "4"}) {
    // As most editors do it: a new file takes the old one's place.
    writeFile(path + "~", "lane * " + stride);
    std::filesystem::rename((path + "~").toStdString(), path.toStdString());
    EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with(stride + "-way"); }));
    EXPECT_FALSE(user.window().document().isModified());
  }
}

TEST_F(Documents, AreNotReloadedOverUnsavedTextUnasked) {
  WindowDriver user(fileHolding("lane"));
  user.type(" * 2");
  EXPECT_THAT(answering(QMessageBox::No,
                        [&] {
                          writeFile(path, "0");
                          QTest::qWait(1000);
                        }),
              HasSubstr("another program"));
  EXPECT_EQ(user.text(), "lane * 2");
  EXPECT_THAT(answering(QMessageBox::No, [&] { user.window().document().save(); }), HasSubstr("Overwrite it?"));
  EXPECT_EQ(saved(), "0");
}

TEST_F(Documents, AreNotSavedOverANewerFileUnasked) {
  WindowDriver user(fileHolding("lane"));
  user.type(" * 2");
  // The window gets no time to notice any of this.
  const auto saveOverNewer = [&] {
    folder.remove();
    QDir().mkpath(folder.path());
    writeFile(path, "lane * 3");
    user.window().document().save();
  };
  EXPECT_THAT(answering(QMessageBox::No, saveOverNewer), HasSubstr("Overwrite it?"));
  EXPECT_EQ(saved(), "lane * 3");
  answering(QMessageBox::Yes, saveOverNewer);
  EXPECT_EQ(saved(), "lane * 2");
}

TEST(Quitting, AsksInEachWindowUntilOneIsKept) {
  std::array<WindowDriver, 2> users;
  for (WindowDriver& user : users) {
    user.session().setText("lane * 3");
    user.window().document().markEditedByUser();
  }
  const auto open = [&] {
    return std::ranges::count(users, true, [](auto& user) { return user.window().isVisible(); });
  };
  const auto answer = [](QMessageBox::StandardButton button) {
    ASSERT_TRUE(QTest::qWaitFor([] { return QApplication::activeModalWidget() != nullptr; }));
    dynamic_cast<QMessageBox&>(*QApplication::activeModalWidget()).button(button)->click();
    QApplication::processEvents();
  };
  MainWindow::quit();
  answer(QMessageBox::Discard);
  answer(QMessageBox::Cancel);
  EXPECT_EQ(open(), 1);
  MainWindow::quit();
  answer(QMessageBox::Discard);
  EXPECT_EQ(open(), 0);
}

TEST_F(Documents, ComeBackWithTheirFolder) {
  WindowDriver user(fileHolding("lane"));
  folder.remove();
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.window().document().isModified(); }));
  QDir().mkpath(folder.path());
  writeFile(path, "lane");
  EXPECT_TRUE(QTest::qWaitFor([&] { return !user.window().document().isModified(); }));
}

TEST_F(Documents, NoticeAMissingHeaderThatAppears) {
  WindowDriver user(fileHolding("#include \"sizes/size.h\"\nlane * S"));
  QDir(folder.path()).mkdir("sizes");
  writeFile(folder.filePath("sizes/size.h"), "#define S 8\n");
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("8-way"); }));
}

TEST_F(Documents, KeepANameThatIsNotUtf8) {
  const std::filesystem::path latin1 = folder.path().toStdString() + "/caf\xE9 \xF0\x9F\x8F\xA6.cu";
  std::ofstream(latin1) << "lane";
  WindowDriver user({.file = latin1});
  user.type(" * 2");
  user.press(Qt::Key_S, Qt::ControlModifier);
  EXPECT_EQ(test::contentsOf(latin1), "lane * 2");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(latin1.parent_path())), 1);
  std::ofstream(latin1) << "lane * 4";
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("4-way"); }));
  std::filesystem::remove(latin1);
}

TEST_F(Documents, NeitherReplaceAPipeNorWaitForIt) {
  WindowDriver user(fileHolding("lane"));
  QFile::remove(path);
  ASSERT_EQ(mkfifo(qPrintable(path), 0600), 0);
  EXPECT_THAT(answering(QMessageBox::Ok, [&] { user.click("Save"); }), HasSubstr("nothing is reading"));
  EXPECT_TRUE(std::filesystem::is_fifo(path.toStdString()));
}

TEST_F(Documents, TakeNoPastePastTheSizeLimit) {
  WindowDriver user({.text = "lane * 2"});
  user.paste(QString(3 << 20, 'x'));
  EXPECT_EQ(user.text(), "lane * 2");
}

TEST_F(Documents, FollowTheFilesTheyInclude) {
  writeFile(folder.filePath("size.h"), "#define S 2\n");
  WindowDriver user(fileHolding("#include \"size.h\"\nlane * S"));
  writeFile(folder.filePath("size.h"), "#define S 8\n");
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("8-way"); }));

  // As when a branch is switched.
  QFile::remove(folder.filePath("size.h"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return user.session().latest()->written.trace.sources.files.size() == 1; }));
  writeFile(folder.filePath("size.h"), "#define S 16\n");
  EXPECT_TRUE(QTest::qWaitFor([&] { return user.verdict().starts_with("16-way"); }));
}

TEST_F(Documents, CanBeDroppedOnTheWindow) {
  WindowDriver user;
  writeFile(path, "lane * 16");
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(path)});
  const QPoint overTheEditor(200, 200);
  QDragEnterEvent enter(overTheEditor, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop(overTheEditor, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(user.window().windowHandle(), &enter);
  QApplication::sendEvent(user.window().windowHandle(), &drop);
  user.settle();
  EXPECT_THAT(user.verdict(), StartsWith("16-way"));
}

}  // namespace
}  // namespace bankscope
