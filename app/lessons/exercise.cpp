#include "lessons/exercise.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "figure/choice.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

constexpr auto exerciseFileName = "exercise.cu";

std::int64_t valueOf(Quantity quantity, const Reading& reading, RequestId request) {
  if (quantity == Quantity::Conflicts) return reading.report.totals.all().conflicts;
  if (quantity == Quantity::BlockWavefronts) return reading.report.totals.all().wavefronts;
  if (quantity == Quantity::Blocks) return reading.report.occupancy.blocks;
  return quantity == Quantity::Ways ? reading.costOf(request).ways : reading.costOf(request).wavefronts;
}

}  // namespace

tl::expected<Prediction, std::string> Prediction::of(const Goals& goals, const Analysis& analysis) {
  const Reading& reading = analysis.written;
  if (!reading.report.complete || reading.outcome() == Outcome::Broken)
    return tl::unexpected<std::string>("its script has no complete count");
  const auto request = costliestRequest(analysis, {.line = goals.line});
  if (!request) return tl::unexpected(request.error());
  Prediction prediction;
  prediction.quantity_ = *goals.prediction;
  prediction.conflicts_ = reading.costOf(*request).conflicts;
  prediction.banks_ = analysis.launch().arch.banks;
  if (prediction.quantity_ != Quantity::Lanes) prediction.answer_ = {valueOf(prediction.quantity_, reading, *request)};
  const Request& pattern = reading.trace.patternOf(*request);
  for (int lane = 0; prediction.quantity_ == Quantity::Lanes && lane < goals.lanes; ++lane) {
    if (!hasLane(pattern.active, lane))
      return tl::unexpected(fmt::format("lane {} takes no part in its request", lane));
    prediction.answer_.push_back(analysis.launch().arch.bankOf(pattern.address[lane]));
  }
  return prediction;
}

std::string Prediction::objectionTo(std::span<const std::int64_t> guess) const {
  if (std::ranges::equal(guess, answer_)) return {};
  if (quantity_ == Quantity::Lanes) {
    if (guess.size() < answer_.size()) return fmt::format("Lane {} has no bank yet.", guess.size());
    std::vector<std::size_t> wrong;
    for (std::size_t lane = 0; lane < answer_.size(); ++lane) {
      if (guess[lane] != answer_[lane]) wrong.push_back(lane);
    }
    if (wrong.size() == 1) return fmt::format("Lane {} is in the wrong bank. The others are right.", wrong.front());
    return fmt::format("Lanes {} and {} are in the wrong banks.", fmt::join(wrong.begin(), wrong.end() - 1, ", "),
                       wrong.back());
  }
  if (quantity_ == Quantity::Wavefronts && guess.front() == conflicts_)
    return fmt::format("{} is too few. Have you counted the wavefronts that are needed even without a conflict?",
                       grouped(guess.front()));
  return fmt::format("{} is too {}.", grouped(guess.front()), guess.front() < answer_.front() ? "few" : "many");
}

bool allHold(std::span<const GoalState> goals) {
  return std::ranges::all_of(goals, [](const GoalState& each) { return each.holds == true; });
}

tl::expected<RepairJudge, std::string> RepairJudge::of(const Lesson& exercise, const std::stop_token& stop) {
  const bool hasSolution = !exercise.solution.empty();
  return Reference::of({exerciseFileName, hasSolution ? exercise.solution : exercise.script}, {}, stop)
      .map([&](Reference reference) { return RepairJudge(*exercise.goals, std::move(reference)); })
      .map_error([&](const std::string& why) {
        return fmt::format("its {} cannot give the right output: {}", hasSolution ? "solution" : "script", why);
      });
}

std::vector<GoalState> RepairJudge::judge(std::string text, const std::stop_token& stop) const {
  const Grade grade =
      reference_.grade({{exerciseFileName, std::move(text)}}, std::numeric_limits<std::int64_t>::max(), stop);
  const bool runs = grade.verdict >= Verdict::WrongOutput;
  std::vector<GoalState> states{
      {"Runs without a bug", runs, runs ? "" : grade.reason},
      {"The right output", runs ? std::optional(grade.verdict == Verdict::Pass) : std::nullopt,
       runs ? grade.reason : ""}};
  const auto addLimit = [&](std::optional<std::int64_t> most, std::int64_t now, std::string_view noun,
                            const std::string& more) {
    if (!most) return;
    GoalState& state = states.emplace_back(
        GoalState{*most == 0 ? fmt::format("No {}", noun) : fmt::format("At most {} {}", grouped(*most), noun)});
    if (grade.counts) state.holds = now <= *most;
    if (state.holds == false) state.why = fmt::format("it has {}{}", grouped(now), more);
  };
  const Counts counts = grade.counts.value_or(Counts{});
  addLimit(goals_.conflicts, counts.conflicts, "conflicts", "; " + grade.worstAccess);
  addLimit(goals_.bytes, static_cast<std::int64_t>(grade.sharedBytes), "bytes of shared memory", "");
  addLimit(goals_.wavefronts, counts.wavefronts, "wavefronts", "");
  addLimit(goals_.compiledWavefronts, grade.compiledWavefronts, "wavefronts as compiled", "");
  return states;
}

std::optional<std::string> flawOf(const Lesson& exercise, const Analyzer& analyzer) {
  if (!exercise.isRepair()) {
    const auto prediction = Prediction::of(*exercise.goals, analyzer({exerciseFileName, exercise.script}));
    return prediction ? std::nullopt : std::optional(prediction.error());
  }
  const auto judge = RepairJudge::of(exercise);
  if (!judge) return judge.error();
  if (allHold(judge->judge(exercise.script))) return "its script meets all the goals already";
  for (const GoalState& state :
       exercise.solution.empty() ? std::vector<GoalState>() : judge->judge(exercise.solution)) {
    if (state.holds == false) return fmt::format("its solution misses the goal \"{}\": {}", state.goal, state.why);
  }
  return std::nullopt;
}

}  // namespace bankscope
