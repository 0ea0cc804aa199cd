#include <gmock/gmock.h>

#include "figure/choice.h"
#include "lessons/catalogue.h"
#include "lessons/exercise.h"
#include "lessons/slides.h"
#include "lessons/suggestion.h"
#include "pipeline/analyze.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Lesson& exerciseNamed(std::string_view name) {
  return *std::ranges::find(builtInExercises(), name, &Lesson::name);
}

struct Guesses {
  std::vector<std::int64_t> right;
  std::vector<std::int64_t> tempting;
  std::string objection;
};

TEST(Exercises, EachPredictionTakesTheRightAnswerAndObjectsToATemptingOne) {
  const std::map<std::string, Guesses> all{
      {"land", {{0, 5, 10, 15, 20, 25, 30, 3}, {0, 5, 10, 15, 20, 25, 30, 4}, "Lane 7 is in the wrong bank"}},
      {"stride", {{2}, {6}, "too many"}},
      {"sharing", {{4}, {16}, "too many"}},
      {"column", {{3, 11, 19, 27, 3, 11}, {3, 3, 3, 3, 3, 3}, "Lanes 1, 2, 3 and 5"}},
      {"doubles", {{8}, {4}, "too few"}},
      {"fit", {{3}, {4}, "too many"}}};
  for (const Lesson& exercise : builtInExercises()) {
    if (exercise.isRepair()) continue;
    const Guesses& guesses = all.at(exercise.name);
    const Prediction prediction = Prediction::of(*exercise.goals, analyze({exercise.name, exercise.script})).value();
    EXPECT_EQ(prediction.objectionTo(guesses.right), "") << exercise.name;
    EXPECT_THAT(prediction.objectionTo(guesses.tempting), HasSubstr(guesses.objection)) << exercise.name;
  }
}

struct Attempt {
  std::string exercise;
  /// Each is made wherever its first text stands.
  std::vector<std::pair<std::string, std::string>> edits;
  /// The start of the first goal that it misses. It is empty for a right answer.
  std::string missed;
};

std::string firstMissedBy(const Attempt& attempt) {
  const Lesson& exercise = exerciseNamed(attempt.exercise);
  std::string text = exercise.script;
  for (const auto& [old, fresh] : attempt.edits) {
    EXPECT_THAT(text, HasSubstr(old));
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
      text.replace(at, old.size(), fresh);
  }
  for (const GoalState& state : RepairJudge::of(exercise).value().judge(text)) {
    if (state.holds != true) return state.goal;
  }
  return "";
}

TEST(Exercises, EachRepairPassesAnotherRightAnswerAndFailsTheTemptingOnes) {
  const std::vector<Attempt> attempts{
      {"barriers",
       {{"  int next", "__syncthreads(); int next"},
        {"  s[t] = s[t] + next;", "__syncthreads(); s[t] += next; __syncthreads();"}},
       ""},
      {"barriers",
       {{"  int next", "__syncthreads(); int next"}, {"  out[t]", "__syncthreads(); out[t]"}},
       "Runs without"},
      {"barriers", {{"block(128)", "block(1)"}}, "Runs without"},
      {"pad", {{"[32][32]", "[32][32 + 1]"}}, ""},
      {"pad", {{"[32][32]", "[33][32]"}}, "No conflicts"},
      {"pad", {{"[32][32]", "[32][35]"}}, "At most 4,224"},
      {"pad", {{"tile[x][y]", "tile[y][x]"}}, "The right output"},
      {"structs",
       {{"Body s[64]", "float x[64], y[64], z[64], mass[64]"},
        {"s[t].x", "x[t]"},
        {"s[t].y", "y[t]"},
        {"s[t].z", "z[t]"},
        {"s[t].mass", "mass[t]"},
        {"s[other].x", "x[other]"},
        {"s[other].y", "y[other]"},
        {"s[other].z", "z[other]"},
        {"s[other].mass", "mass[other]"}},
       ""},
      {"structs", {{"z, mass;", "z, mass, pad;"}}, "At most 1,024"},
      {"private", {{"[64][8]", "[512]"}, {"[t][i]", "[64 * i + t]"}, {"[t][i - 1]", "[64 * i - 64 + t]"}}, ""},
      {"private", {{"[64][8]", "[64][9]"}}, "At most 2,048"},
      {"private", {{"[64][8]", "[8][64]"}}, "Runs without"},
      {"swizzle", {{"tile[y][x]", "tile[y][(x + y) % 32]"}, {"tile[x][y]", "tile[x][(x + y) % 32]"}}, ""},
      {"swizzle", {{"tile[x][y]", "tile[x][y ^ x]"}}, "The right output"},
      {"swizzle", {{"[32][32]", "[32][33]"}}, "At most 4,096"},
      {"sum",
       {{"int i = 2 * d * t;", "int h = 256 / d;"},
        {"if (i < 512) s[i] += s[i + d]", "if (t < h) s[t] += s[2 * h - 1 - t]"}},
       ""},
      {"sum",
       {{"int i = 2 * d * t;", "int h = 128 / d;"}, {"if (i < 512) s[i] += s[i + d]", "if (t < h) s[t] += s[t + h]"}},
       "The right output"},
      {"sum",
       {{"if (i < 512) s[i] += s[i + d];", "for (i = t; i < 512; i += 256) if (i % (2 * d) == 0) s[i] += s[i + d];"}},
       "At most 80"},
      {"runs", {{"s[i]", "s[i ^ (i >> 5 & 7)]"}}, ""},
      {"runs", {{"s[512]", "s[576]"}, {"s[i]", "s[i + i / 8]"}}, "No conflicts"},
      {"runs", {{"s[512]", "s[528]"}, {"+= s[i]", "+= s[i + i / 32]"}}, "The right output"},
      {"gemm", {{"a[x][y + i]", "a[y + i][x]"}, {"a[k][y + i]", "a[i + y][k]"}}, ""},
      {"gemm", {{"a[32][32]", "a[32][33]"}}, "At most 832"},
      {"gemm", {{"a[32][32]", "a[32][36]"}}, "No conflicts"},
      {"gemm", {{"a[x][y + i]", "a[y + i][x]"}}, "The right output"}};
  for (const Attempt& attempt : attempts) {
    EXPECT_EQ(firstMissedBy(attempt).substr(0, attempt.missed.empty() ? std::string::npos : attempt.missed.size()),
              attempt.missed)
        << attempt.exercise << ": " << attempt.edits.back().second;
  }
  for (const Lesson& exercise : builtInExercises()) {
    EXPECT_EQ(flawOf(exercise, sourceAnalyzer()), std::nullopt) << exercise.name;
    EXPECT_EQ(std::ranges::count(attempts, exercise.name, &Attempt::exercise) >= 2, exercise.isRepair())
        << exercise.name;
  }
}

TEST(Exercises, OnlyABlockOfGoalsMakesOne) {
  const std::string body =
      "# T\r\n```\r\nlane\r\n```\r\n## Goals\r\nLearn.\r\n## Hint\r\nThink.\r\n## Question\r\nWhy?\r\n";
  const Lesson lesson = parseLesson("t", body).value();
  EXPECT_FALSE(lesson.goals);
  EXPECT_THAT(lesson.text, HasSubstr("## Hint\nThink."));

  const Lesson exercise = parseLesson("t", "``` goals\nPredict  lanes: 4\n```\n" + body).value();
  EXPECT_EQ(exercise.goals, (Goals{.prediction = Quantity::Lanes, .lanes = 4}));
  EXPECT_EQ(exercise.script, "lane\n");
  EXPECT_THAT(exercise.hints, ElementsAre("Think."));
  EXPECT_THAT(parseLesson("t", body + "```goals\nno conflict\n```").error(), HasSubstr("\"no conflict\" is no goal"));
  EXPECT_THAT(parseLesson("t", body + "```goals\nbytes 4\npredict ways\n```").error(), HasSubstr("mix"));
}

TEST(Exercises, ThatCannotBeDoneAreFoundOut) {
  Lesson exercise = exerciseNamed("pad");
  exercise.goals->bytes = 4096;
  EXPECT_THAT(flawOf(exercise, sourceAnalyzer()).value(), HasSubstr("its solution misses"));
  exercise.goals = Goals{};
  EXPECT_THAT(flawOf(exercise, sourceAnalyzer()).value(), HasSubstr("already"));
}

TEST(Slides, FollowTheParagraphsAndTheirLinks) {
  const Lesson lesson{.title = "T",
                      .text = "![x](x.png)\n\nSee.\n\n[`a[0]`](set:A=1) or [b](set:A=2).",
                      .question = "Why?",
                      .answer = "So."};
  EXPECT_THAT(slidesOf(lesson),
              ElementsAre(Slide{"# T"}, Slide{"![x](x.png)\n\nSee.", "", true},
                          Slide{"[`a[0]`](set:A=1) or b.", "set:A=1"}, Slide{"`a[0]` or [b](set:A=2).", "set:A=2"},
                          Slide{"**Question.** Why?"}, Slide{"**Answer.** So.", "", false, true}));
}

TEST(Suggestions, LeadFromAResultToTheLessonThatExplainsIt) {
  const auto suggested = [](const std::string& script) {
    const Analysis analysis = analyze({"own.cu", script});
    return lessonExplaining(analysis, ReadingKind::Written, costliestRequest(analysis).value());
  };
  EXPECT_EQ(suggested("lane * 2"), "strides");
  EXPECT_EQ(suggested("lane / 2"), "broadcast");
  EXPECT_EQ(suggested("lane"), "banks");
  EXPECT_EQ(
      suggested("__shared__ float s[34];\ns[lane + 1] = 1;\n__syncthreads();\nout[lane] = s[lane] + s[lane + 2];"),
      "profiler");
  for (const char* name : {"structs", "transpose", "atomics", "ldmatrix", "histogram", "doubles"})
    EXPECT_EQ(suggested(std::ranges::find(builtInLessons(), name, &Lesson::name)->script), name);
  EXPECT_EQ(suggested(exerciseNamed("sum").script), "sequential");
  EXPECT_EQ(suggested(exerciseNamed("barriers").script), "reverse");
}

}  // namespace
}  // namespace bankscope
