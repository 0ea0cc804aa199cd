#pragma once

#include <QObject>

#include "lessons/exercise.h"
#include "lessons/variant.h"
#include "window/worker.h"

namespace bankscope {

class Document;
class Measuring;
class Session;

/// The lesson or exercise that a window has open, and how far its reader has come. It ends when another document is
/// loaded.
class Course : public QObject {
  Q_OBJECT

 public:
  /// `served` is the folder of a teacher's lessons that came with the page, if any did.
  Course(Document& document, Measuring& measuring, const std::optional<std::string>& served);

  Session& session() const { return session_; }
  /// Does nothing if the user would rather keep an unsaved text.
  void open(const std::vector<Lesson>& lessons, int index);
  /// The same without asking.
  void start(std::vector<Lesson> lessons, int index);
  /// The lessons that came with the page, and those of the folder that was last opened, as far as there are any. They
  /// are read anew each time, so that a teacher sees an edited lesson at once.
  std::vector<std::vector<Lesson>> ownCourses() const;
  bool cameWithPage(const Lesson& lesson) const { return served_ == lesson.folder.string(); }
  /// Opens the lesson that many places on. After the last built-in lesson come the exercises.
  void openBeside(int steps);
  bool hasBeside(int steps) const;

  /// It is null while no lesson is open.
  const Lesson* lesson() const { return lessons_.empty() ? nullptr : &lessons_[index_]; }
  const Lesson& lastLesson() const { return lessons_.back(); }

  /// Sets the script up as a "set:" link says. A link in the question conceals its result until the answer is shown.
  void follow(const std::string& link);
  /// What the last link led to, or how the lesson opened.
  const Variant& variant() const { return variant_; }
  bool isBusy() const { return linkWorker_.isBusy() || judgeWorker_.isBusy(); }

  bool isAnswerShown() const { return isAnswerShown_; }
  void showAnswer();
  int hintsShown() const { return hintsShown_; }
  void showHint();
  void startOver();

  /// These are for an exercise. It has a flaw if it cannot be checked.
  const std::string& flaw() const { return flaw_; }
  bool isSolved() const { return isSolved_; }
  const std::optional<Prediction>& prediction() const { return prediction_; }
  /// Returns what is wrong with a prediction. A right one solves the exercise.
  std::string guess(std::span<const std::int64_t> numbers);
  /// The goals of a repair, as the present text meets them.
  const std::vector<GoalState>& goals() const { return goals_; }
  /// Whether leaving now would lose nothing that the student has typed.
  bool keepsText() const { return keepsText_; }

 signals:
  /// Emitted when a lesson has been opened or has ended.
  void opened();
  /// Emitted when more of its text is to be shown.
  void advanced();
  void judged();

 private:
  void close();
  void show(Variant variant, bool conceals);
  void withhold();
  void startExercise();
  void judge();
  void solve();

  Document& document_;
  Measuring& measuring_;
  Session& session_;
  std::optional<std::string> served_;
  std::vector<Lesson> lessons_;
  int index_ = 0;
  Variant variant_;
  bool isAnswerShown_ = false;
  int hintsShown_ = 0;
  bool isSolved_ = false;
  bool keepsText_ = false;
  std::string flaw_;
  std::optional<Prediction> prediction_;
  std::optional<RepairJudge> judge_;
  std::vector<GoalState> goals_;
  Worker linkWorker_;
  Worker judgeWorker_;
};

}  // namespace bankscope
