#include <QBuffer>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QXmlStreamReader>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "figure/handout/pages.h"
#include "figure/support/scenes.h"
#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Sheet> sheetsFor(const HandoutOptions& options, const std::vector<SourceFile>& scripts = {}) {
  return sheetsOf(scripts, sourceAnalyzer({}), options).value();
}

std::vector<std::string> codesOf(const Sheet& sheet) {
  std::vector<std::string> codes;
  codes.reserve(sheet.questions.size());
  for (const auto& question : sheet.questions) codes.push_back(question->code);
  return codes;
}

struct Printed {
  QString text;
  QPointF centre;
};

/// Returns what a reader of the page sees, in the order in which it is drawn.
std::vector<Printed> printedOn(const Picture& page) {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(96);
  QPainter painter(&generator);
  page.draw(painter);
  painter.end();
  std::vector<Printed> texts;
  QXmlStreamReader xml(buffer.data());
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement || xml.name() != u"text") continue;
    const QXmlStreamAttributes at = xml.attributes();
    const QString text = xml.readElementText();
    // A bold digit of DejaVu Sans is 0.7 of its size wide.
    const double half = 0.35 * at.value("font-size").toDouble() * text.size();
    texts.push_back({text, {at.value("x").toDouble() + half, at.value("y").toDouble()}});
  }
  return texts;
}

QString textOn(const Picture& page) {
  QStringList texts;
  for (const Printed& each : printedOn(page)) texts << each.text;
  return texts.join(u'|');
}

/// What a student works out from a standard question's line, by the rules on the sheet and without the model.
struct ByHand {
  std::map<int, int> words;
  /// The words that a lane takes.
  int width = 1;
  /// For each wavefront, the lane that is written under each bank.
  std::vector<std::map<int, int>> rows;

  explicit ByHand(const QString& line) {
    std::vector<int> n;
    for (const auto& match : QRegularExpression(R"(\d+)").globalMatch(line)) n.push_back(match.captured().toInt());
    width = line.contains("double") ? 2 : 1;
    for (int lane = 0; lane < 32; ++lane) {
      if (line.contains("if (")) {
        if (lane < n[1]) words[lane] = lane * n[2];
      } else if (line.contains('^')) {
        words[lane] = lane * n[1] + ((lane % n[2]) ^ n[3]);
      } else if (line.contains("tile")) {
        words[lane] = lane / n[2] * n[1] + lane % n[3] + n[4];
      } else {
        words[lane] = line.contains('/') ? lane / n[1] * n[2] : (lane * n[1] + n[2]) * width;
      }
    }
    std::set<int> written;
    std::size_t phaseStart = 0;
    for (const auto& [lane, word] : words) {
      if (width == 2 && lane == 16) phaseStart = rows.size();
      if (!written.insert(word).second) continue;
      std::size_t row = phaseStart;
      while (row < rows.size() && rows[row].contains(word % 32)) ++row;
      rows.resize(std::max(rows.size(), row + 1));
      rows[row][word % 32] = lane;
    }
  }

  int conflicts() const { return static_cast<int>(rows.size()) - width; }

  QString table() const {
    QString text;
    for (int lane = 0; lane < 32; ++lane) {
      if (lane % 16 == 0) text += width == 2 ? "|lane|its word|its banks" : "|lane|its word|its bank";
      text += QStringLiteral("|%1|").arg(lane);
      if (!words.contains(lane)) {
        text += "–";
        continue;
      }
      text += QStringLiteral("%1|%2").arg(words.at(lane)).arg(words.at(lane) % 32);
      if (width == 2) text += QStringLiteral("–%1").arg(words.at(lane) % 32 + 1);
    }
    return text;
  }
};

/// Reads the grid that starts at this "bank": which lane stands under which bank, in each row that is not empty.
std::vector<std::map<int, int>> gridFrom(std::vector<Printed>::const_iterator at, int width) {
  const double first = at[1].centre.x();
  const double pitch = (at[32].centre.x() - first) / 31;
  std::vector<std::map<int, int>> rows;
  for (at += 33; at->text != "a"; ++at) {
    if (at->text.startsWith("wavefront")) {
      rows.emplace_back();
    } else {
      rows.back()[qRound((at->centre.x() - first) / pitch - (width - 1) / 2.0)] = at->text.toInt();
    }
  }
  std::erase_if(rows, [](const auto& row) { return row.empty(); });
  return rows;
}

TEST(Handout, EveryNumberInAKeyIsWhatAStudentWorksOut) {
  const HandoutOptions options{.seed = 500, .students = 25};
  const std::vector<Picture> pages = pagesOf(sheetsFor(options), AnswerMode::AnswerKey, options);
  ASSERT_EQ(pages.size(), 1U + 2 * 25);
  QString marking;
  for (std::size_t page = 1; page < pages.size(); ++page) {
    const std::vector<Printed> printed = printedOn(pages[page]);
    const QStringList questions = textOn(pages[page]).split("__shared__").mid(1);
    ASSERT_EQ(questions.size(), 3);
    if (page % 2 == 1) marking += QStringLiteral("|%1").arg(500 + page / 2);
    auto grid = printed.begin();
    for (const QString& question : questions) {
      const ByHand hand(question.section(u'|', 0, 0));
      const QString counts = QStringLiteral("|Wavefronts|%1|Conflicts|%2|").arg(hand.rows.size()).arg(hand.conflicts());
      EXPECT_THAT(question.toStdString(), HasSubstr(hand.table().toStdString()));
      EXPECT_THAT(question.toStdString(), HasSubstr(counts.toStdString()));
      grid = std::ranges::find(grid + 1, printed.end(), "bank", &Printed::text);
      EXPECT_EQ(gridFrom(grid, hand.width), hand.rows) << question.toStdString();
      marking += QStringLiteral("|%1 / %2").arg(hand.rows.size()).arg(hand.conflicts());
    }
  }
  EXPECT_THAT(textOn(pages.front()).toStdString(), testing::EndsWith(marking.toStdString()));
}

// These numbers were worked out in Python, from the C++ standard's text on seed_seq and mt19937_64.
TEST(Handout, ASeedGivesTheSameSheetEverywhere) {
  const std::vector<std::string> codes = codesOf(sheetsFor({.seed = 7}).front());
  EXPECT_THAT(codes, ElementsAre("float x = a[lane * 14 + 5];", "float x = a[lane / 4 * 11];",
                                 "if (lane < 30) a[lane * 6] = 0;", "float x = tile[lane / 8][lane % 8 + 4];",
                                 "float x = tile[lane][(lane % 11) ^ 8];", "double x = d[lane * 3 + 9];"));
  EXPECT_EQ(codesOf(sheetsFor({.seed = 5, .students = 3}).back()), codes);
}

TEST(Handout, NoTwoStudentsGetTheSameSheet) {
  std::set<std::vector<std::string>> different;
  for (const Sheet& sheet : sheetsFor({.students = 100})) {
    different.insert(codesOf(sheet));
    EXPECT_FALSE(sheet.repeats());
  }
  EXPECT_EQ(different.size(), 100U);
}

TEST(Handout, ASheetNamesItsSeedHoldsNoAnswerAndKeepsOffTheEdges) {
  for (const Paper paper : {Paper::A4, Paper::Letter}) {
    const HandoutOptions options{.seed = 7, .paper = paper, .title = "<b>Quiz</b> %1"};
    const std::vector<Picture> pages = pagesOf(sheetsFor(options), AnswerMode::Worksheet, options);
    ASSERT_EQ(pages.size(), 2U);
    EXPECT_EQ(pages[0].size.toSize(), paper == Paper::A4 ? QSize(794, 1122) : QSize(816, 1056));
    EXPECT_THAT(textOn(pages[0]).toStdString(), HasSubstr("|its bank|0|5|1|19|2|33|"));
    for (const Picture& page : pages) {
      EXPECT_THAT(textOn(page).toStdString(),
                  testing::AllOf(testing::StartsWith("<b>Quiz</b> %1|Seed 7|"), HasSubstr("wavefront 1|wavefront 2|"),
                                 testing::EndsWith("|Wavefronts|Conflicts|Why?")));
      QImage image = rasterized(page, 1);
      QPainter(&image).fillRect(image.rect().adjusted(38, 38, -38, -38), Qt::white);
      QImage blank = image;
      blank.fill(Qt::white);
      EXPECT_EQ(image.copy(0, 0, image.width() - 1, image.height() - 1),
                blank.copy(0, 0, image.width() - 1, image.height() - 1));
    }
  }
}

TEST(Handout, DrawsFromATeachersSlidersAndSkipsValuesWithABug) {
  const SourceFile script{"own.cu", R"(#pragma bankscope block(32) slider(S, 3, 40)
constexpr int S = 3;
constexpr int OTHER = 1;
__shared__ float a[32 * 16];
float x = a[lane * S + OTHER];  // gcd(S, 32) ways
)"};
  std::set<int> strides;
  for (const Sheet& sheet : sheetsFor({.questions = 3, .students = 40}, {script})) {
    for (const auto& question : sheet.questions) {
      EXPECT_EQ(question->code, "float x = a[lane * S + OTHER];");
      ASSERT_THAT(question->givens, ElementsAre(HasSubstr("load"), testing::StartsWith("S = "), "OTHER = 1"));
      const int stride = std::stoi(question->givens[1].substr(4));
      EXPECT_EQ(question->scene.cost.wavefronts, std::gcd(stride, 32));
      strides.insert(stride);
    }
  }
  EXPECT_EQ(*strides.begin(), 3);
  EXPECT_EQ(*strides.rbegin(), 16);
}

TEST(Handout, ABareIndexIsPutIntoItsArray) {
  const auto sheets = sheetsFor({.questions = 2}, {{"", "if (lane < 9) lane"}, {"", "b[lane * 2] = 0"}});
  EXPECT_THAT(codesOf(sheets.front()), ElementsAre("if (lane < 9) a[lane]", "b[lane * 2] = 0"));
}

TEST(Handout, AKeySaysHowManyRowsItsGridLacks) {
  const HandoutOptions options{.questions = 1};
  const auto sheets = sheetsFor(options, {{"", "lane * 32"}});
  EXPECT_THAT(textOn(pagesOf(sheets, AnswerMode::AnswerKey, options).front()).toStdString(),
              testing::AllOf(HasSubstr("and 28 more wavefronts"), HasSubstr("|Wavefronts|32|Conflicts|31|")));
  EXPECT_EQ(textOn(pagesOf(sheets, AnswerMode::Worksheet, options).front()).count("more wavefronts"), 0);
}

}  // namespace
}  // namespace bankscope::test
