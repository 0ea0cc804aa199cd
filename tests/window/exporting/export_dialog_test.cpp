#include "window/exporting/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QImageReader>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "figure/export/output_file.h"
#include "figure/support/scenes.h"
#include "lessons/catalogue.h"
#include "support/files.h"
#include "window/chrome/style.h"
#include "window/exporting/export_command.h"
#include "window/exporting/handout_dialog.h"
#include "window/exporting/shown_figure.h"
#include "window/support/window_driver.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Exporting : public testing::Test {
 protected:
  void SetUp() override {
    QSettings().clear();
    applyStyle(session.theme());
  }

  void load(const SourceFile& script) {
    session.load(script);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isAnalysing(); }));
  }

  void open(const ExportExtras& extras = {}) {
    dialog = std::make_unique<ExportDialog>(session, nullptr, extras);
    dialog->show();
    ASSERT_TRUE(QTest::qWaitForWindowExposed(dialog.get()));
    settle();
  }

  void settle() const {
    ASSERT_TRUE(QTest::qWaitFor([&] { return previewText() != "Working…"; }, 60'000));
  }

  template <class Widget>
  Widget* named(const QString& name) const {
    for (Widget* widget : dialog->findChildren<Widget*>()) {
      if (widget->accessibleName() == name) return widget;
    }
    throw std::runtime_error("no widget is called " + name.toStdString());
  }

  void choose(const QString& name, const QString& item) {
    auto* choice = named<QComboBox>(name);
    QTest::keyClick(choice, Qt::Key_Home);
    for (int i = 0; i < choice->count() && choice->currentText() != item; ++i) QTest::keyClick(choice, Qt::Key_Down);
    ASSERT_EQ(choice->currentText(), item);
    settle();
  }

  void type(const QString& name, const QString& text) {
    auto* field = named<QWidget>(name);
    ASSERT_TRUE(field->isVisible());
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    settle();
  }

  void click(const QString& name) const {
    auto* button = named<QAbstractButton>(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
  }

  /// Presses the button, and types the path into the file dialog that it opens.
  void answer(const QString& button, const QString& path) const {
    choosingFile(path, [&] { click(button); });
  }

  /// Saves the figure, and has a shell make it again with the command on show.
  void expectTheCommandMakesTheSame(const QString& name) {
    const QString path = folder.filePath(name);
    answer("Save…", path);
    EXPECT_THAT(label("Status"), HasSubstr("Saved"));
    const std::string saved = contentsOf(path.toStdString());
    ASSERT_TRUE(QFile::remove(path));
    const std::string line =
        fmt::format("{}{}", shellLine({programPath("bankscope").string()}), command().substr(command().find(' ')));
    ASSERT_EQ(QProcess::execute("bash", {"-c", QString::fromStdString(line)}), 0) << line;
    EXPECT_TRUE(contentsOf(path.toStdString()) == saved) << line;
    ASSERT_TRUE(QFile::remove(path));
  }

  std::string previewText() const { return named<QWidget>("Preview")->accessibleDescription().toStdString(); }
  std::string command() const { return named<QPlainTextEdit>("Command")->toPlainText().toStdString(); }
  std::string label(const QString& name) const { return named<QLabel>(name)->text().toStdString(); }

  QTemporaryDir folder;
  Session session;
  std::unique_ptr<QDialog> dialog;
};

TEST_F(Exporting, TheCommandShownMakesTheSameFile) {
  load({"untitled", transpose});
  session.chooseRequest(*costliestRequest(*session.analysis(), {.warp = 3, .step = 1}));
  session.setView(ViewKind::Memory);
  open();
  choose("Second view", "Wavefronts");
  choose("Before and after", "A changed constant");
  type("Constant", "PAD=1");
  choose("Theme", "Print");
  type("Own title", "It's <b>padded</b>");
  choose("Size", "In millimetres");
  type("Width", "85");
  click("Legend");
  EXPECT_THAT(command(), AllOf(HasSubstr("--view memory,wavefronts --site 1 --warp 3 --step 1 --change PAD=1"),
                               HasSubstr("--width 85mm --scale 2 --theme print"), HasSubstr("--no-legend")));
  for (const char* name : {"a b.png", "a b.svg"}) expectTheCommandMakesTheSame(name);
}

TEST_F(Exporting, SavesTheMeasurementsThatItsCommandNeeds) {
  load({"untitled", runCommand({"lessons", "transpose"}).out});
  open({.measurements = recordingOf("transpose")});
  choose("View", "Measured against predicted");
  EXPECT_THAT(previewText(), HasSubstr("H100"));
  expectTheCommandMakesTheSame("gpu.svg");
  EXPECT_THAT(command(), HasSubstr(("--measured " + folder.filePath("gpu.measured.json")).toStdString()));
  choose("View", "Cycles of the request");
  click("Measured values");
  settle();
  EXPECT_THAT(fmt::format("{} {}", previewText(), command()),
              AllOf(HasSubstr("Predicted cycles: 32"), Not(HasSubstr("H100")), Not(HasSubstr("--measured"))));
}

TEST_F(Exporting, SweepsWhatTheWindowSweeps) {
  load({"untitled", "constexpr int S = 2;\n__shared__ int a[4096];\na[lane];\na[lane * S];"});
  const auto commandFor = [&](const SweepScope& scope) {
    open({.sweepScope = scope});
    choose("View", "Sweep");
    return named<QPlainTextEdit>("Command")->toPlainText().toStdString();
  };
  EXPECT_THAT(commandFor({.site = keyOf(session.analysis()->written.trace, 1)}), HasSubstr("--site 1"));
  session.chooseSite(0);
  EXPECT_THAT(commandFor({}), AllOf(Not(HasSubstr("--site")), Not(HasSubstr("--compiled"))));
  EXPECT_THAT(commandFor({.reading = ReadingKind::Compiled}), AllOf(Not(HasSubstr("--site")), HasSubstr("--compiled")));
}

TEST_F(Exporting, OffersNoPinnedResultThatWouldLoseThePresentIncludes) {
  load({"untitled", "lane * 8"});
  const ExportExtras::Pinned pinned{session.analysis(),
                                    shortestChoiceOf(*session.analysis(), ReadingKind::Written, *session.request())};
  load({dataPath("script.cu").string(), "#include \"kernels/transpose.cu\""});
  open({.pinned = pinned});
  EXPECT_EQ(named<QComboBox>("Before and after")->findText("Pinned and present"), -1);
}

TEST_F(Exporting, SetsThePinnedResultBesideThePresentOne) {
  load({"untitled", "lane * 8"});
  const ExportExtras::Pinned pinned{session.analysis(),
                                    shortestChoiceOf(*session.analysis(), ReadingKind::Written, *session.request())};
  load({"untitled", "lane * 2"});
  open({.pinned = pinned});
  EXPECT_THAT(previewText(), AllOf(HasSubstr("Before · 8-way"), HasSubstr("After · 2-way")));
  expectTheCommandMakesTheSame("pinned.png");
  choose("Before and after", "No");
  EXPECT_THAT(previewText(), testing::StartsWith("2-way"));
}

/// The file is as release 1.0 wrote it.
TEST_F(Exporting, StartsFromTheLookThatTheFirstReleaseRemembered) {
  const QSettings kept(QString::fromStdString(sourcePath("tests/window/exporting/preferences.ini").string()),
                       QSettings::IniFormat);
  for (const QString& key : kept.allKeys()) QSettings().setValue(key, kept.value(key));
  load({"untitled", "lane * 2"});
  open();
  EXPECT_THAT(command(), HasSubstr("-o figure.png --width 85mm --scale 3 --theme print --transparent --no-title "
                                   "--no-explanation --no-links --no-legend"));
  QSettings().clear();
  click("Copy picture");
  for (const QString& key : kept.allKeys()) EXPECT_EQ(QSettings().value(key).toString(), kept.value(key).toString());
}

TEST_F(Exporting, TheCommandNamesTheFileOnlyWhileItHoldsTheText) {
  const QString path = folder.filePath("stride.cu");
  ASSERT_TRUE(writeOutput(path.toStdString(), "lane * 2"));
  load({path.toStdString(), "lane * 2"});
  open();
  EXPECT_THAT(command(), HasSubstr("stride.cu -o " + folder.filePath("stride.png").toStdString()));
  load({path.toStdString(), "lane * 4"});
  open();
  EXPECT_THAT(command(), testing::EndsWith(" -e 'lane * 4'"));
}

TEST_F(Exporting, ThePreviewFollowsEachChoice) {
  load({"untitled", "lane * 2"});
  open();
  const QImage before = named<QWidget>("Preview")->grab().toImage();
  EXPECT_THAT(previewText(), HasSubstr("2-way"));
  choose("Kind", "Blank worksheet");
  EXPECT_NE(named<QWidget>("Preview")->grab().toImage(), before);
  EXPECT_THAT(previewText(), Not(HasSubstr("2-way")));
}

TEST_F(Exporting, AGifIsPlayedAndItsCommandMakesTheSameFile) {
  load({"untitled", transpose});
  open();
  choose("Format", "GIF");
  EXPECT_THAT(label("About the file"), HasSubstr("32 frames"));
  const QImage first = named<QWidget>("Preview")->grab().toImage();
  EXPECT_TRUE(QTest::qWaitFor([&] { return named<QWidget>("Preview")->grab().toImage() != first; }));
  choose("Animate", "The values of a constant");
  type("Vary", "PAD=0..2");
  EXPECT_THAT(label("About the file"), HasSubstr("3 frames"));
  expectTheCommandMakesTheSame("values.gif");
}

TEST_F(Exporting, ANameThatEndsInGifSavesAnAnimation) {
  load({"untitled", "lane * 2"});
  open();
  answer("Save…", folder.filePath("typed.gif"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return !label("Status").empty(); }));
  EXPECT_EQ(QImageReader(folder.filePath("typed.gif")).imageCount(), 2);
}

TEST_F(Exporting, AHandoutsCommandMakesTheSameSheetsAndKey) {
  load({"untitled", transpose});
  open();
  click("Handout…");
  const std::unique_ptr<QDialog> exporter = std::move(dialog);
  dialog.reset(exporter->findChild<HandoutDialog*>());
  ASSERT_TRUE(dialog);
  choose("Ask about", "This script's sliders");
  type("Questions", "2");
  type("Students", "3");
  type("First seed", "41");
  choose("Preview of", "Its key");
  EXPECT_THAT(previewText(), AllOf(HasSubstr("Key"), HasSubstr("Seed 41"), HasSubstr("PAD = ")));
  answer("Save sheets and keys…", folder.filePath("quiz.pdf"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return label("Status").starts_with("Saved 3 sheets"); }));

  const auto takeFiles = [&] {
    std::string both;
    for (const char* name : {"quiz.pdf", "quiz-key.pdf"}) {
      both += withoutPdfDates(contentsOf(folder.filePath(name).toStdString()));
      QFile::remove(folder.filePath(name));
    }
    return both;
  };
  const std::string saved = takeFiles();
  const std::string line = shellLine({programPath("bankscope").string()}) + command().substr(command().find(' '));
  EXPECT_EQ(QProcess::execute("bash", {"-c", QString::fromStdString(line)}), 0) << line;
  EXPECT_TRUE(takeFiles() == saved) << line;
  dialog.reset();
}

TEST_F(Exporting, SaysWhetherTheScriptIsCarried) {
  load({"untitled", "lane * 2"});
  open();
  EXPECT_THAT(label("About the file"), HasSubstr("carries your whole script"));
  choose("Script", "Leave it out");
  EXPECT_THAT(label("About the file"), HasSubstr("does not carry"));
  EXPECT_THAT(command(), HasSubstr("--no-script"));
}

TEST_F(Exporting, AChoiceThatMakesNoFigureSaysWhyUntilItIsMended) {
  load({"untitled", transpose});
  open();
  choose("View", "Sweep");
  type("Vary", "PAD=");
  EXPECT_THAT(previewText(), HasSubstr("Vary takes"));
  EXPECT_FALSE(named<QPushButton>("Save…")->isEnabled());
  type("Vary", "PAD=0..2");
  EXPECT_TRUE(named<QPushButton>("Save…")->isEnabled());
  EXPECT_THAT(command(), HasSubstr("--vary PAD=0..2"));
}

TEST_F(Exporting, SavesFramesAndRemembersTheLook) {
  load({"untitled", "lane * 2"});
  open();
  choose("Format", "SVG");
  answer("Save frames…", folder.path());
  EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files), (QStringList{"wavefront-01.svg", "wavefront-02.svg"}));
  EXPECT_THAT(command(), AllOf(HasSubstr("--frames"), HasSubstr("--format svg")));
  open();
  EXPECT_THAT(command(), HasSubstr("-o figure.svg"));
}

TEST_F(Exporting, CopiesThePictureAndItsAltText) {
  load({"untitled", "lane * 2"});
  copyFigure(session);
  EXPECT_FALSE(QApplication::clipboard()->image().isNull());
  EXPECT_EQ(embeddedScriptIn(QApplication::clipboard()->mimeData()->data("image/png").toStdString())->script,
            "lane * 2");
  open();
  click("Copy alt text");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("2-way conflict"));
  click("Copy picture");
  EXPECT_TRUE(QApplication::clipboard()->mimeData()->hasFormat("image/svg+xml"));
}

TEST_F(Exporting, FitsASmallScreenWithEveryRowShown) {
  load({"untitled", transpose});
  open();
  choose("Second view", "Sweep");
  choose("Before and after", "A changed constant");
  choose("Size", "In pixels");
  EXPECT_LE(dialog->minimumSizeHint().height(), 720);
  EXPECT_LE(dialog->width(), 1366);
}

TEST(ShellLine, QuotesWhatAShellWouldRead) {
  EXPECT_EQ(shellLine({"a.cu", "", "it's $HOME", "é\n"}), "a.cu '' 'it'\\''s $HOME' 'é\n'");
  EXPECT_EQ(shellLine({"a\r\n'\xE9"}), R"($'a\x0d\x0a\x27\xe9')");
}

}  // namespace
}  // namespace bankscope::test
