#include "lessons/lesson.h"

#include <QByteArray>
#include <algorithm>

#include "trace/text.h"

namespace bankscope {
namespace {

QByteArray simplified(std::string_view text) { return QByteArrayView(text).toByteArray().simplified(); }

bool opensGoals(std::string_view line) { return simplified(line).toLower().replace(" ", "") == "```goals"; }

class LessonParser {
 public:
  LessonParser(std::string name, bool isExercise) : lesson_{.name = std::move(name)}, isExercise_(isExercise) {}

  void read(std::string_view line) {
    const bool isFence = trimmed(line).starts_with("```");
    if (code_ != nullptr) {
      isFence ? closeCode() : append(*code_, line);
    } else if (isFence && !isInQuotedCode_ && openCode(line)) {
      return;
    } else if (isInQuotedCode_ || !readHeading(line)) {
      // Any other fenced block is part of the text, and no heading counts inside it.
      isInQuotedCode_ = isInQuotedCode_ != isFence;
      append(*section_, line);
    }
  }

  tl::expected<Lesson, std::string> finish() && {
    for (std::string* part : {&lesson_.text, &lesson_.question, &lesson_.answer, &lesson_.thingsToTry})
      *part = std::string(trimmed(*part));
    for (std::string& hint : lesson_.hints) hint = std::string(trimmed(hint));
    if (lesson_.title.empty())
      return tl::make_unexpected("it has no title; start it with a line such as \"# Strides\"");
    if (!hasScript_) return tl::make_unexpected("it has no script; put one between two lines of ```");
    if (code_ != nullptr) return tl::make_unexpected("its last block of code does not end with a line of ```");
    if (!isExercise_) {
      if (lesson_.question.empty() && !lesson_.answer.empty())
        return tl::make_unexpected("it has an answer, but no \"## Question\"");
      return std::move(lesson_);
    }
    return parseGoals(goals_).and_then([&](const Goals& goals) -> tl::expected<Lesson, std::string> {
      if (goals.prediction && lesson_.question.empty())
        return tl::make_unexpected("it asks for a prediction, but has no \"## Question\"");
      lesson_.goals = goals;
      return std::move(lesson_);
    });
  }

 private:
  static void append(std::string& text, std::string_view line) { text.append(line).push_back('\n'); }

  bool openCode(std::string_view line) {
    if (opensGoals(line)) {
      code_ = &goals_;
    } else if (std::exchange(awaitsSolution_, false)) {
      code_ = &lesson_.solution;
    } else if (!hasScript_) {
      code_ = &lesson_.script;
    }
    return code_ != nullptr;
  }

  void closeCode() { hasScript_ |= std::exchange(code_, nullptr) == &lesson_.script; }

  bool readHeading(std::string_view line) {
    const QByteArray heading = simplified(line).toLower();
    if (lesson_.title.empty() && line.starts_with("# ")) {
      lesson_.title = simplified(line.substr(2)).toStdString();
    } else if (heading == "## question") {
      section_ = &lesson_.question;
    } else if (heading == "## answer" || (isExercise_ && heading == "## solution")) {
      section_ = &lesson_.answer;
      awaitsSolution_ = heading == "## solution";
    } else if (heading == "## try") {
      section_ = &lesson_.thingsToTry;
    } else if (isExercise_ && (heading == "## hint" || heading.startsWith("## hint "))) {
      section_ = &lesson_.hints.emplace_back();
    } else {
      return false;
    }
    return true;
  }

  Lesson lesson_;
  bool isExercise_;
  std::string goals_;
  std::string* section_ = &lesson_.text;
  /// The script, the goals or the solution, while one of them is being read.
  std::string* code_ = nullptr;
  bool hasScript_ = false;
  bool awaitsSolution_ = false;
  bool isInQuotedCode_ = false;
};

}  // namespace

tl::expected<Lesson, std::string> parseLesson(std::string name, std::string_view markdown) {
  if (auto why = whyNotText(markdown)) return tl::make_unexpected(std::move(*why));
  const auto lines = linesOf(withoutByteOrderMark(markdown));
  LessonParser parser(std::move(name), std::ranges::any_of(lines, opensGoals));
  for (const std::string_view withEnding : lines) parser.read(lineAt(withEnding, 0));
  return std::move(parser).finish();
}

}  // namespace bankscope
