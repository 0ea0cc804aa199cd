#pragma once

#include <span>

#include "grading/grade.h"
#include "lessons/lesson.h"
#include "pipeline/analysis.h"

// Checks the answers to exercises. Errors say in a clause what is wrong with the exercise itself.

namespace bankscope {

/// The right answer to an exercise that asks for a prediction.
class Prediction {
 public:
  /// `analysis` is that of the exercise's own script.
  static tl::expected<Prediction, std::string> of(const Goals& goals, const Analysis& analysis);

  /// One number, or the bank of each lane.
  const std::vector<std::int64_t>& answer() const { return answer_; }
  int banks() const { return banks_; }
  /// Says what is wrong with a guess, without giving the answer. It is empty for a right one.
  std::string objectionTo(std::span<const std::int64_t> guess) const;

 private:
  Quantity quantity_ = Quantity::Wavefronts;
  std::vector<std::int64_t> answer_;
  std::int64_t conflicts_ = 0;
  int banks_ = 0;
};

struct GoalState {
  /// "No conflicts"
  std::string goal;
  /// It is not set if the script is too broken to tell.
  std::optional<bool> holds;
  /// A clause that says why not.
  std::string why;
};

bool allHold(std::span<const GoalState> goals);

/// Judges edits of an exercise's script. The right output is that of its solution, or else of the script as given.
class RepairJudge {
 public:
  static tl::expected<RepairJudge, std::string> of(const Lesson& exercise, const std::stop_token& stop = {});

  std::vector<GoalState> judge(std::string text, const std::stop_token& stop = {}) const;

 private:
  RepairJudge(Goals goals, Reference reference) : goals_(goals), reference_(std::move(reference)) {}

  Goals goals_;
  Reference reference_;
};

/// Finds what would keep a student from doing an exercise, as when its own solution misses a goal.
std::optional<std::string> flawOf(const Lesson& exercise, const Analyzer& analyzer);

}  // namespace bankscope
