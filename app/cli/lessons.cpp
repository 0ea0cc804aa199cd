#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/command.h"
#include "io/terminal_text.h"
#include "lessons/catalogue.h"
#include "lessons/exercise.h"
#include "lessons/variant.h"
#include "pipeline/analyze.h"

namespace bankscope::cli {
namespace {

void printList(std::ostream& out, const std::vector<Lesson>& lessons) {
  std::size_t width = 0;
  for (const Lesson& lesson : lessons) width = std::max(width, io::widthOf(lesson.name));
  for (const Lesson& lesson : lessons)
    out << io::printable(fmt::format("{:{}}  {}", lesson.name, width, lesson.title)) << '\n';
}

/// A lesson with a broken link can still be read, so this is only a warning.
void warnOfBrokenLinks(const Console& console, const Lesson& lesson) {
  const Analyzer analyzer = sourceAnalyzer();
  for (const std::string& link : linksOf(lesson)) {
    const Analysis analysis = analyzer({lesson.name, variantOf(lesson, link, analyzer).script}, {});
    const std::vector<Diagnostic>& diagnostics = analysis.written.trace.diagnostics;
    const auto wrong = std::ranges::find(diagnostics, DiagnosticCode::Setting, &Diagnostic::code);
    if (wrong != diagnostics.end()) console.warn(fmt::format("{}: the link {}: {}", lesson.name, link, wrong->message));
  }
}

class LessonsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"NAME", "", "Print this lesson's script", textInto(name_)});
    flags.push_back({"--exercises", "", "Use the built-in exercises", turnsOn(exercises_)});
    flags.push_back(
        {"--folder", "DIR", "Use the lessons and exercises in this folder, and check them", textInto(folder_)});
  }

  ExitStatus run(const Console& console) override {
    const Catalogue catalogue =
        folder_ ? catalogueIn(*folder_) : Catalogue{exercises_ ? builtInExercises() : builtInLessons()};
    ExitStatus status = ExitStatus::Done;
    for (const std::string& problem : catalogue.problems) status = console.fail(problem);
    if (!name_) {
      for (const Lesson& each : catalogue.lessons) {
        if (const auto flaw = folder_ && each.goals ? flawOf(each, sourceAnalyzer()) : std::nullopt)
          status = console.fail(each.name + ": " + *flaw);
        if (folder_) warnOfBrokenLinks(console, each);
      }
      printList(console.out, catalogue.lessons);
      return status;
    }
    const auto lesson = std::ranges::find(catalogue.lessons, *name_, &Lesson::name);
    if (lesson == catalogue.lessons.end()) {
      return console.fail(fmt::format("there is no lesson '{}'; 'bankscope lessons' lists them", *name_));
    }
    console.out << lesson->script;
    return status;
  }

 private:
  std::optional<std::string> name_;
  std::optional<std::string> folder_;
  bool exercises_ = false;
};

}  // namespace

std::unique_ptr<Command> makeLessonsCommand() { return std::make_unique<LessonsCommand>(); }

}  // namespace bankscope::cli
