#include "lessons/slides.h"

#include <QRegularExpression>

namespace bankscope {
namespace {

QStringList paragraphsOf(const std::string& markdown) {
  static const QRegularExpression gap(R"(\n\s*\n)");
  QStringList paragraphs;
  for (const QString& part : QString::fromStdString(markdown).split(gap, Qt::SkipEmptyParts)) {
    // A picture is told by the paragraph after it, and a block of code stays whole.
    const bool goesOn =
        !paragraphs.isEmpty() && (paragraphs.back().count("```") % 2 == 1 ||
                                  (paragraphs.back().startsWith("![") && paragraphs.back().endsWith(')') &&
                                   !paragraphs.back().contains("\n\n")));
    if (goesOn) {
      paragraphs.back() += "\n\n" + part;
    } else {
      paragraphs << part;
    }
  }
  return paragraphs;
}

void addSlides(std::vector<Slide>& slides, const std::string& markdown, QString lead, bool isAnswered) {
  static const QRegularExpression link(R"(\[((?:[^\[\]]|\[[^\]]*\])*)\]\((set:[^)\s]*)\))");
  for (QString paragraph : paragraphsOf(markdown)) {
    const bool hasPicture = paragraph.startsWith("![");
    const QString start = hasPicture ? QString() : std::exchange(lead, {});
    if (hasPicture || !paragraph.contains(link))
      slides.push_back({QString(start + paragraph).replace(link, "\\1").toStdString(), "", hasPicture, isAnswered});
    // What its links show needs the picture's place.
    if (hasPicture) paragraph = paragraph.section("\n\n", 1);
    for (const QRegularExpressionMatch& match : link.globalMatch(paragraph)) {
      const QString caption = start + paragraph.left(match.capturedStart()).replace(link, "\\1") + match.captured() +
                              paragraph.mid(match.capturedEnd()).replace(link, "\\1");
      slides.push_back({caption.toStdString(), match.captured(2).toStdString(), false, isAnswered});
    }
  }
}

}  // namespace

std::vector<Slide> slidesOf(const Lesson& lesson) {
  std::vector<Slide> slides{{"# " + lesson.title}};
  addSlides(slides, lesson.text, {}, false);
  addSlides(slides, lesson.question, "**Question.** ", false);
  addSlides(slides, lesson.answer, "**Answer.** ", true);
  addSlides(slides, lesson.thingsToTry, "**Try.** ", true);
  return slides;
}

}  // namespace bankscope
