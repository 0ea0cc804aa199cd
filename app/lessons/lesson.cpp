#include "lessons/lesson.h"

#include <QByteArray>
#include <QList>

#include "trace/source.h"

namespace bankscope {
namespace {

std::string* sectionHeaded(Lesson& lesson, const QByteArray& line) {
  const QByteArray heading = line.simplified().toLower();
  if (heading == "## question") return &lesson.question;
  if (heading == "## answer") return &lesson.answer;
  if (heading == "## try") return &lesson.exercise;
  return nullptr;
}

}  // namespace

tl::expected<Lesson, std::string> parseLesson(std::string name, std::string_view markdown) {
  if (markdown.find('\0') != std::string_view::npos)
    return tl::make_unexpected("it is binary or UTF-16; save it as UTF-8");
  if (markdown.starts_with(byteOrderMark)) markdown.remove_prefix(byteOrderMark.size());

  Lesson lesson{.name = std::move(name)};
  std::string* section = &lesson.text;
  int fences = 0;
  for (const QByteArray& line : QByteArrayView(markdown).toByteArray().replace("\r\n", "\n").split('\n')) {
    if (line.trimmed().startsWith("```") && ++fences <= 2) continue;
    const bool fenced = fences % 2 == 1;
    if (!fenced && lesson.title.empty() && line.startsWith("# ")) {
      lesson.title = line.mid(2).simplified().toStdString();
    } else if (std::string* next = fenced ? nullptr : sectionHeaded(lesson, line)) {
      section = next;
    } else {
      (fences == 1 ? lesson.script : *section).append(line.toStdString()).push_back('\n');
    }
  }
  for (std::string* part : {&lesson.text, &lesson.question, &lesson.answer, &lesson.exercise}) {
    *part = QByteArray::fromStdString(*part).trimmed().toStdString();
  }

  if (lesson.title.empty()) return tl::make_unexpected("it has no title; start it with a line such as \"# Strides\"");
  if (fences < 2) return tl::make_unexpected("it has no script; put one between two lines of ```");
  if (lesson.question.empty() && !lesson.answer.empty())
    return tl::make_unexpected("it has an answer, but no \"## Question\"");
  return lesson;
}

}  // namespace bankscope
