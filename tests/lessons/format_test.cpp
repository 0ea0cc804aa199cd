#include <QFile>
#include <QTemporaryDir>

#include <gmock/gmock.h>

#include "lessons/catalogue.h"
#include "lessons/variant.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// As release 1.0 reads it, and every later one must.
std::string sample() { return test::contentsOf(test::dataPath("formats/lesson-1.md")); }

TEST(LessonFormat, SplitsAFileIntoItsParts) {
  EXPECT_EQ(parseLesson("s", sample()).value(),
            (Lesson{"s", "Strides", "#define S 2\n\nlane * S\n", "One.", "Why?", "So:\n\n```\n## Try\n```",
                    "[This](set:S=3&element=double&line=3&view=bits)."}));
}

TEST(LessonFormat, AFileFromWindowsIsTheSameLesson) {
  const QByteArray saved = "\xEF\xBB\xBF" + QByteArray::fromStdString(sample()).trimmed().replace("\n", "\r\n");
  EXPECT_EQ(parseLesson("s", saved.toStdString()).value(), parseLesson("s", sample()).value());
}

TEST(LessonFormat, SaysWhatAFileLacks) {
  EXPECT_THAT(parseLesson("s", "```\nlane\n```").error(), HasSubstr("no title"));
  EXPECT_THAT(parseLesson("s", "# T\n```\nlane\n").error(), HasSubstr("no script"));
  EXPECT_THAT(parseLesson("s", std::string_view("#\0 \0", 4)).error(), HasSubstr("UTF-16"));
}

TEST(LessonFormat, ALinkSetsConstantsAndSettingsAndKeepsItsLine) {
  const Lesson lesson = parseLesson("s", sample()).value();
  const Variant variant = variantOf(lesson, linksOf(lesson).at(0), sourceAnalyzer());
  EXPECT_EQ(variant.script, "#pragma bankscope element(double)\n#define S 3\n\nlane * S\n");
  EXPECT_EQ(variant.line, 4);
  EXPECT_EQ(variant.view, "bits");
}

TEST(LessonFormat, AFolderIsReadInOrderAndItsBadFilesAreNamed) {
  const QTemporaryDir folder;
  const std::map<QString, std::string> files{
      {"10 last.md", sample()}, {"9-première.md", sample()}, {"broken.md", "# T"}, {"README.md", "About"}};
  for (const auto& [name, bytes] : files) {
    QFile file(folder.filePath(name));
    ASSERT_TRUE(file.open(QIODevice::WriteOnly));
    file.write(bytes.c_str());
  }
  const Catalogue catalogue = catalogueIn(folder.path().toStdString());
  EXPECT_THAT(catalogue.lessons, ElementsAre(Field(&Lesson::name, "première"), Field(&Lesson::name, "last")));
  EXPECT_THAT(catalogue.problems, ElementsAre(HasSubstr("broken.md: it has no script")));
}

}  // namespace
}  // namespace bankscope
