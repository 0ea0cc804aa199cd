// Holds the manual to the program: runs the commands that it shows, page by page, and follows its links.

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <gtest/gtest.h>

#include "support/files.h"

namespace bankscope {
namespace {

constexpr int noGpu = 3;

struct ShownCommand {
  QString line;
  /// Only in a console block.
  QStringList output;
};

QString rootPath(const char* relative) { return QString::fromStdString(test::sourcePath(relative)); }

QFileInfoList pages() { return QDir(rootPath("docs")).entryInfoList({"*.md"}) << QFileInfo(rootPath("README.md")); }

QString textOf(const QFileInfo& page) {
  return QString::fromStdString(test::contentsOf(page.filePath().toStdString()));
}

std::vector<ShownCommand> commandsIn(const QString& text) {
  static const QRegularExpression block(
      "^```(sh|console)\n(.*?)\n```$",
      QRegularExpression::MultilineOption | QRegularExpression::DotMatchesEverythingOption);
  std::vector<ShownCommand> commands;
  for (const QRegularExpressionMatch& match : block.globalMatch(text)) {
    for (const QString& line : match.captured(2).split('\n')) {
      if (match.captured(1) == "sh" || line.startsWith("$ ")) {
        commands.push_back({line.startsWith("$ ") ? line.mid(2) : line});
      } else {
        commands.back().output << line;
      }
    }
  }
  // A command with --probe would reach for another machine.
  std::erase_if(commands, [](const ShownCommand& each) {
    return !each.line.startsWith("bankscope ") || each.line.contains("--probe");
  });
  return commands;
}

/// A line of "..." stands for any lines.
bool isShown(const QString& output, const QStringList& shown) {
  QString pattern;
  for (const QString& line : shown) pattern += line == "..." ? "(?:.*\n)*" : QRegularExpression::escape(line) + '\n';
  return QRegularExpression(QRegularExpression::anchoredPattern(pattern + "\n*")).match(output).hasMatch();
}

void check(const ShownCommand& command, const QString& folder) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("PATH", QString::fromStdString(test::programPath("")) + ':' + environment.value("PATH"));
  // The manual's timings are of one run on one GPU, so no GPU is used even where there is one.
  environment.insert("CUDA_VISIBLE_DEVICES", "");
  QProcess shell;
  shell.setProcessEnvironment(environment);
  shell.setWorkingDirectory(folder);
  shell.setProcessChannelMode(QProcess::MergedChannels);
  shell.start("sh", {"-c", command.line});
  ASSERT_TRUE(shell.waitForFinished(120'000));
  const QString output = shell.readAll();

  static const QRegularExpression usesGpu("bankscope (measure|time|devices|check-gpu)|--(measure|time)\\b");
  static const QRegularExpression promisedStatus("# exits (\\d)");
  if (shell.exitCode() == noGpu && command.line.contains(usesGpu)) return;
  if (output.contains(" was not found on PATH")) GTEST_SKIP() << output.toStdString();
  EXPECT_EQ(shell.exitCode(), promisedStatus.match(command.line).captured(1).toInt()) << output.toStdString();
  if (!command.output.isEmpty()) {
    EXPECT_TRUE(isShown(output, command.output)) << output.toStdString();
  }
}

TEST(Manual, EveryCommandDoesWhatIsShown) {
  int run = 0;
  for (const QFileInfo& page : pages()) {
    const QTemporaryDir folder;
    QFile::link(rootPath("tests"), folder.filePath("tests"));
    for (const ShownCommand& command : commandsIn(textOf(page))) {
      SCOPED_TRACE((page.fileName() + ": " + command.line).toStdString());
      check(command, folder.path());
      ++run;
    }
  }
  EXPECT_GT(run, 20);
}

/// As forges make them from a page's headings.
QStringList anchorsOf(const QFileInfo& page) {
  static const QRegularExpression heading("^#+ (.*)$", QRegularExpression::MultilineOption);
  static const QRegularExpression punctuation("[^\\w -]");
  QStringList anchors;
  for (const QRegularExpressionMatch& match : heading.globalMatch(textOf(page)))
    anchors << match.captured(1).toLower().remove(punctuation).replace(' ', '-');
  return anchors;
}

TEST(Manual, EveryLinkAndPictureIsThere) {
  static const QRegularExpression link(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
  for (const QFileInfo& page : pages()) {
    for (const QRegularExpressionMatch& match : link.globalMatch(textOf(page))) {
      SCOPED_TRACE((page.fileName() + ": " + match.captured()).toStdString());
      const QFileInfo target = match.captured(1).isEmpty() ? page : QFileInfo(page.dir(), match.captured(1));
      ASSERT_TRUE(target.exists());
      EXPECT_TRUE(match.captured(2).isEmpty() || anchorsOf(target).contains(match.captured(2)));
    }
  }
}

TEST(Manual, NamesEveryCommandThatTheProgramOffers) {
  QProcess program;
  program.start(QString::fromStdString(test::programPath("bankscope")), {"--help"});
  ASSERT_TRUE(program.waitForFinished());
  static const QRegularExpression listed("^  ([a-z][a-z-]+)  ", QRegularExpression::MultilineOption);
  const QString manualPage = textOf(QFileInfo(rootPath("packaging/bankscope.1.in")));
  const QString commandsPage = textOf(QFileInfo(rootPath("docs/commands.md")));
  int commands = 0;
  for (const QRegularExpressionMatch& match : listed.globalMatch(QString(program.readAllStandardOutput()))) {
    const QString name = match.captured(1);
    EXPECT_TRUE(manualPage.contains(QRegularExpression("\n\\.BR? (.* )?" + name + "\\s"))) << name.toStdString();
    EXPECT_TRUE(commandsPage.contains('`' + name)) << name.toStdString();
    ++commands;
  }
  EXPECT_GE(commands, 10);
}

}  // namespace
}  // namespace bankscope
