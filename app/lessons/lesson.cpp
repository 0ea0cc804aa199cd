#include "lessons/lesson.h"

#include <QByteArray>

#include "trace/text.h"

namespace bankscope {
namespace {

QByteArray simplified(std::string_view text) { return QByteArrayView(text).toByteArray().simplified(); }

std::string* sectionHeaded(Lesson& lesson, std::string_view line) {
  const QByteArray heading = simplified(line).toLower();
  if (heading == "## question") return &lesson.question;
  if (heading == "## answer") return &lesson.answer;
  if (heading == "## try") return &lesson.exercise;
  return nullptr;
}

}  // namespace

tl::expected<Lesson, std::string> parseLesson(std::string name, std::string_view markdown) {
  if (auto why = whyNotText(markdown)) return tl::make_unexpected(std::move(*why));

  Lesson lesson{.name = std::move(name)};
  std::string* section = &lesson.text;
  // The first two fences enclose the script. Later ones are part of the text, and no heading counts inside them.
  int fences = 0;
  for (const std::string_view withEnding : linesOf(withoutByteOrderMark(markdown))) {
    const std::string_view line = lineAt(withEnding, 0);
    if (trimmed(line).starts_with("```") && ++fences <= 2) continue;
    const bool fenced = fences % 2 == 1;
    if (!fenced && lesson.title.empty() && line.starts_with("# ")) {
      lesson.title = simplified(line.substr(2)).toStdString();
    } else if (std::string* next = fenced ? nullptr : sectionHeaded(lesson, line)) {
      section = next;
    } else {
      (fences == 1 ? lesson.script : *section).append(line).push_back('\n');
    }
  }
  for (std::string* part : {&lesson.text, &lesson.question, &lesson.answer, &lesson.exercise}) {
    *part = std::string(trimmed(*part));
  }

  if (lesson.title.empty()) return tl::make_unexpected("it has no title; start it with a line such as \"# Strides\"");
  if (fences < 2) return tl::make_unexpected("it has no script; put one between two lines of ```");
  if (lesson.question.empty() && !lesson.answer.empty())
    return tl::make_unexpected("it has an answer, but no \"## Question\"");
  return lesson;
}

}  // namespace bankscope
