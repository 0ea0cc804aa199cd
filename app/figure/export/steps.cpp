#include "figure/export/steps.h"

#include <fmt/format.h>

#include "analysis/timeline/timeline.h"
#include "edit/settings.h"
#include "model/pausing.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using Animated = tl::expected<FigureContent, std::string>;

/// A frame with a timeline keeps its whole analysis, so the frames of a large block could fill the memory.
constexpr std::size_t mostTimelineRequests = 2'000'000;

std::string tooManyFrames(std::int64_t frames, std::string_view advice) {
  return fmt::format("{} frames are more than the {} that a GIF may have: {}", grouped(frames), mostFrames, advice);
}

Animated withWavefrontSteps(FigureContent content) {
  if (!hasView(content.panels)) return tl::unexpected<std::string>("a plot has no frames, unless a constant varies");
  const int count =
      std::max({content.sides.front().scene.cost.wavefronts, content.sides.back().scene.cost.wavefronts, 1});
  for (int served = 1; served <= count; ++served)
    content.steps.push_back({fmt::format("wavefront {} of {}", served, count), content.sides, served});
  return content;
}

/// Returns the side with the same warp's request in that column marked, or else that of the nearest warp.
FigureSide movedTo(ColumnId column, FigureSide side) {
  const Trace& trace = side.timeline->trace();
  side.request = side.timeline->requestNear(column, trace.requests[side.request].warp);
  side.scene = sceneOf(side.timeline->reading(), side.request);
  side.line = side.lineOfRequestIn(trace);
  return side;
}

/// Rounds that are folded look alike, so only the first is stepped through. Of two sides, the shorter waits at its end.
Animated withTimelineSteps(FigureContent content, const std::stop_token& stop) {
  if (hasPlot(content.panels))
    return tl::unexpected<std::string>("a plot does not follow a timeline's frames: choose views alone");
  std::vector<std::vector<ColumnId>> columns;
  columns.reserve(content.sides.size());
  for (const FigureSide& side : content.sides)
    columns.push_back(unfoldedColumns(side.timeline->folds(), side.timeline->columns().size()));
  const std::size_t count = std::max(columns.front().size(), columns.back().size());
  if (count > mostFrames) return tl::unexpected(tooManyFrames(count, "the timeline has one for each access"));
  for (std::size_t i = 0; i < count && !shouldStop(stop); ++i) {
    FigureStep step{fmt::format("access {} of {}", i + 1, count)};
    for (std::size_t side = 0; side < columns.size(); ++side)
      step.sides.push_back(movedTo(columns[side][std::min(i, columns[side].size() - 1)], content.sides[side]));
    content.steps.push_back(std::move(step));
  }
  return content;
}

/// Runs the script at each value of a constant, and follows one request through them all.
class ValueStepper {
 public:
  ValueStepper(const FigureSource& source, const FigureSubject& subject, std::stop_token stop)
      : source_(source), subject_(subject), variation_(*subject.variation), stop_(std::move(stop)) {
    const Analysis& given = *source.analysis;
    if (mayBeTemplate(given.outline, given.leading().trace.sources))
      kernel_ = kernelTemplateOf(given.script, given.outline, source.analyzer.options, stop_);
  }

  Animated gather() {
    if (const auto surveyed = survey(); !surveyed) return tl::unexpected(surveyed.error());
    FigureContent content{.panels = subject_.panels, .bug = bug_};
    for (std::int64_t point = 0; point < variation_.points(); ++point) {
      if (shouldStop(stop_)) return tl::unexpected<std::string>("stopped");
      const std::int64_t value = variation_.valueAt(point);
      auto sides = sidesAt(value);
      if (!sides) return tl::unexpected(fmt::format("at {}: {}", labelOf(value), sides.error()));
      content.steps.push_back({labelOf(value), std::move(*sides)});
    }
    if (shows(subject_.panels, Panel::Sweep)) {
      if (const auto added = addSweep(content.steps); !added) return tl::unexpected(added.error());
    }
    content.sides = content.steps.front().sides;
    const Analysis& given = *source_.analysis;
    const Edits settings = adoptOptions(given.script.text, given.outline, source_.analyzer.options);
    if (!source_.isMachineCodeFile) content.embedded = {applyEdits(given.script.text, settings), subject_};
    return content;
  }

 private:
  std::string labelOf(std::int64_t value) const { return fmt::format("{} = {}", variation_.name, value); }

  FigureSource sourceAt(std::int64_t value) const {
    FigureSource at = source_;
    at.analyzer.options = withParameter(at.analyzer.options, source_.analysis->outline,
                                        {variation_.name, std::to_string(value)}, kernel_);
    at.analysis = std::make_shared<const Analysis>(at.analyzer(source_.analysis->script, stop_));
    return at;
  }

  /// Finds the costliest request of any value. The costliest of each would make the picture jump between accesses.
  tl::expected<void, std::string> survey() {
    Cost highest;
    std::size_t requests = 0;
    for (std::int64_t point = 0; point < variation_.points(); ++point) {
      const std::string label = labelOf(variation_.valueAt(point));
      const std::shared_ptr<const Analysis> analysis = sourceAt(variation_.valueAt(point)).analysis;
      if (const std::optional<std::string> error = firstErrorOf(*analysis); error && !bug_)
        bug_ = fmt::format("at {} the script has an error{}", label, *error);
      if (analysis->outcome() == Outcome::Broken || shouldStop(stop_)) {
        return tl::unexpected(
            fmt::format("at {} the script did not run to its end{}", label, firstErrorOf(*analysis).value_or("")));
      }
      RequestChoice choice = subject_.request;
      if (!analysis->hasWritten()) choice.reading = ReadingKind::Compiled;
      const Reading& reading = analysis->reading(choice.reading);
      requests += shows(subject_.panels, Panel::Timeline) ? reading.trace.requests.size() : 0;
      if (requests > mostTimelineRequests) {
        return tl::unexpected(fmt::format("the timelines have more than {} requests in all: take fewer values",
                                          grouped(mostTimelineRequests)));
      }
      const auto request = costliestRequest(*analysis, choice);
      if (!request && !worst_ && point + 1 == variation_.points()) return tl::unexpected(request.error());
      if (!request || (worst_ && !reading.costOf(*request).isWorseThan(highest))) continue;
      highest = reading.costOf(*request);
      worst_ = analysis;
      followed_ = choiceOf(*analysis, choice.reading, *request);
    }
    return {};
  }

  tl::expected<std::vector<FigureSide>, std::string> sidesAt(std::int64_t value) const {
    const FigureSource at = sourceAt(value);
    FigureSubject still{.panels = subject_.panels, .change = subject_.change};
    std::erase(still.panels, Panel::Sweep);
    if (still.panels.empty()) return std::vector<FigureSide>(at.after || still.change ? 2 : 1);
    return counterpartOf(*at.analysis, *worst_, followed_)
        .and_then([&](RequestId request) {
          still.request = choiceOf(*at.analysis, followed_.reading, request);
          return gatherFigure(at, still, stop_);
        })
        .map([](FigureContent content) { return std::move(content.sides); });
  }

  /// The sweep is run once, and each frame marks its own value in it.
  tl::expected<void, std::string> addSweep(std::vector<FigureStep>& steps) const {
    FigureSubject alone = subject_;
    alone.panels = std::vector{Panel::Sweep};
    return gatherFigure(source_, alone, stop_).map([&](const FigureContent& sweep) {
      for (std::size_t i = 0; i < steps.size(); ++i) {
        for (std::size_t side = 0; side < sweep.sides.size(); ++side)
          steps[i].sides[side].plots[Panel::Sweep] =
              sweep.sides[side].plots.at(Panel::Sweep).marking(variation_.valueAt(i));
      }
    });
  }

  const FigureSource& source_;
  const FigureSubject& subject_;
  const Variation& variation_;
  std::stop_token stop_;
  KernelTemplate kernel_;
  std::shared_ptr<const Analysis> worst_;
  RequestChoice followed_;
  std::optional<std::string> bug_;
};

}  // namespace

tl::expected<FigureContent, std::string> gatherAnimation(const FigureSource& source, const FigureSubject& wanted,
                                                         const std::stop_token& stop) {
  FigureSubject still = wanted;
  still.animated = false;
  if (!still.variation) {
    return gatherFigure(source, still, stop).and_then([&](FigureContent content) {
      return shows(still.panels, Panel::Timeline) ? withTimelineSteps(std::move(content), stop)
                                                  : withWavefrontSteps(std::move(content));
    });
  }
  if (still.variation->points() > mostFrames)
    return tl::unexpected(tooManyFrames(still.variation->points(), "FROM..TO:STEP takes fewer values"));
  if (still.fix) return tl::unexpected<std::string>("a fix is for one value, and cannot follow a constant that varies");
  if (!source.isMachineCodeFile && !canChange(*source.analysis, still.variation->name))
    return tl::unexpected(fmt::format("the script has no '{}' to vary", still.variation->name));
  return ValueStepper(source, still, stop).gather();
}

}  // namespace bankscope
