#include "window/teaching/course.h"

#include "figure/export/subject.h"
#include "lessons/catalogue.h"
#include "window/chrome/plain_text.h"
#include "window/document/document.h"
#include "window/document/native_path.h"
#include "window/measuring/measuring.h"
#include "window/preferences.h"
#include "window/teaching/progress.h"

namespace bankscope {

Course::Course(Document& document, Measuring& measuring, const std::optional<std::string>& served)
    : document_(document), measuring_(measuring), session_(measuring.session()), served_(served) {
  connect(&session_, &Session::loaded, this, &Course::close);
  connect(&session_, &Session::textChanged, this, [this] {
    if (lesson() == nullptr || !lesson()->isRepair()) return;
    keepsText_ = progress::keepAttempt(*lesson(), session_.text());
    if (judge_) judge();
  });
}

std::vector<std::vector<Lesson>> Course::ownCourses() const {
  std::vector<std::vector<Lesson>> courses;
  for (const std::string& folder : {served_.value_or(""), nativePath(preferences::lessonFolder())}) {
    if (Catalogue own = folder.empty() ? Catalogue() : catalogueIn(folder); !own.lessons.empty())
      courses.push_back(std::move(own.lessons));
  }
  return courses;
}

void Course::open(const std::vector<Lesson>& lessons, int index) {
  document_.leave([this, lessons, index] { start(lessons, index); });
}

void Course::start(std::vector<Lesson> lessons, int index) {
  document_.startExample(qtText(lessons[index].title), lessons[index].script, {}, Origin::Lesson);
  lessons_ = std::move(lessons);
  index_ = index;
  if (lesson()->folder == builtInLessons().front().folder) measuring_.showRecording(qtText(lesson()->name));
  session_.setView(ViewKind::Wavefronts);
  withhold();
  Variant opening = openingOf(*lesson());
  if (lesson()->isRepair()) opening.script = progress::attemptAt(*lesson()).value_or(opening.script);
  show(std::move(opening), false);
  if (lesson()->goals) startExercise();
  emit opened();
}

bool Course::hasBeside(int steps) const {
  const int index = index_ + steps;
  return lesson() != nullptr && index >= 0 && (index < std::ssize(lessons_) || lessons_ == builtInLessons());
}

void Course::openBeside(int steps) {
  if (!hasBeside(steps)) return;
  index_ + steps < std::ssize(lessons_) ? open(lessons_, index_ + steps) : open(builtInExercises(), 0);
}

void Course::close() {
  linkWorker_.cancel();
  judgeWorker_.cancel();
  isAnswerShown_ = isSolved_ = keepsText_ = false;
  hintsShown_ = 0;
  flaw_.clear();
  prediction_.reset();
  judge_.reset();
  goals_.clear();
  if (!std::exchange(lessons_, {}).empty()) emit opened();
}

void Course::withhold() {
  Withheld withheld = lesson()->answer.empty() ? Withheld::Nothing : Withheld::OtherResults;
  if (lesson()->goals) withheld = lesson()->isRepair() ? Withheld::Solutions : Withheld::Everything;
  session_.setWithheld(isAnswerShown_ ? Withheld::Nothing : withheld);
}

void Course::follow(const std::string& link) {
  const bool conceals = !isAnswerShown_ && lesson()->question.find('(' + link + ')') != std::string::npos;
  linkWorker_.run([lesson = *lesson(), link, analyzer = session_.analyzer()](
                      const std::stop_token& stop) { return variantOf(lesson, link, analyzer, stop); },
                  [this, conceals](Variant variant) {
                    show(std::move(variant), conceals);
                    if (document_.isModified())
                      emit session_.notice("A link starts from the lesson's own script. Undo brings yours back.");
                  });
}

void Course::show(Variant variant, bool conceals) {
  variant_ = std::move(variant);
  session_.setConcealed(conceals);
  if (variant_.script != session_.text()) session_.setText(variant_.script);
  if (const auto panel = valueIn<Panel>(panelNames, variant_.view))
    session_.setView(viewOf(*panel).value_or(session_.view()));
  // A walk through the timeline starts at the line's first request, and anything else at its costliest.
  const bool startsWalk = variant_.isWalked && session_.view() == ViewKind::Timeline;
  session_.choose({.line = variant_.line, .step = startsWalk ? variant_.step.value_or(0) : variant_.step});
  if (variant_.chartsOccupancy) measuring_.setScope(Measuring::Scope::Occupancy);
}

void Course::showAnswer() {
  if (std::exchange(isAnswerShown_, true)) return;
  if (!lesson()->goals) progress::markDone(*lesson());
  session_.setConcealed(false);
  withhold();
  emit advanced();
}

void Course::showHint() {
  hintsShown_ = std::min(hintsShown_ + 1, static_cast<int>(lesson()->hints.size()));
  emit advanced();
}

void Course::startOver() { session_.setText(lesson()->script); }

void Course::startExercise() {
  const auto keep = [this](auto& target) {
    return [this, &target](auto result) {
      if (result) target = std::move(*result);
      if (!result) flaw_ = result.error();
      judge_ ? judge() : emit judged();
    };
  };
  if (lesson()->isRepair()) {
    judgeWorker_.run([exercise = *lesson()](const std::stop_token& stop) { return RepairJudge::of(exercise, stop); },
                     keep(judge_));
    return;
  }
  judgeWorker_.run(
      [exercise = *lesson(), analyzer = session_.analyzer()](const std::stop_token& stop) {
        return Prediction::of(*exercise.goals, analyzer({exercise.name, exercise.script}, stop));
      },
      keep(prediction_));
}

std::string Course::guess(std::span<const std::int64_t> numbers) {
  std::string objection = prediction_->objectionTo(numbers);
  if (objection.empty()) solve();
  return objection;
}

void Course::judge() {
  judgeWorker_.run(
      [judge = *judge_, text = session_.text()](const std::stop_token& stop) { return judge.judge(text, stop); },
      [this](std::vector<GoalState> goals) {
        goals_ = std::move(goals);
        isSolved_ = false;
        allHold(goals_) ? solve() : emit judged();
      });
}

void Course::solve() {
  isSolved_ = true;
  progress::markDone(*lesson());
  showAnswer();
  emit judged();
}

}  // namespace bankscope
