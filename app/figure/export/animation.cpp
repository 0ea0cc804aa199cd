#include "figure/export/animation.h"

#include <cmath>

#include "figure/canvas.h"
#include "figure/export/compose.h"

namespace bankscope {
namespace {

using namespace std::chrono_literals;

constexpr TextStyle stepStyle{.pixels = 14, .bold = true};
constexpr std::chrono::milliseconds pauseAtEnd = 1500ms;

/// A few frames can each be read. Many are watched as a movement.
std::chrono::milliseconds frameTimeFor(std::size_t frames, std::optional<double> seconds) {
  const double wanted = seconds.value_or(std::clamp(16.0 / frames, 0.4, 1.0));
  // A GIF counts in hundredths of a second.
  return std::lround(wanted * 100) * 10ms;
}

/// Draws the step's label, and beside it a slider with its knob at `share` of the way.
Picture trackPicture(const QString& label, double labelWidth, double share, double width, const Theme& theme) {
  const QSizeF size(width, 22);
  return {size, [=, &theme](QPainter& painter) {
            constexpr double knob = 12;
            Canvas canvas(painter, theme);
            canvas.text({{}, size}, elided(label, stepStyle, labelWidth), stepStyle, theme.accent, Qt::AlignLeft);
            const QRectF track(labelWidth + 16, 9, std::min(width - labelWidth - 16, 420.0), 4);
            const double at = std::round(share * (track.width() - knob));
            canvas.box(track, theme.header, 2);
            canvas.box({track.topLeft(), QSizeF(at + knob / 2, track.height())}, theme.accent, 2);
            canvas.box({track.left() + at, track.center().y() - knob / 2, knob, knob}, theme.accent, knob / 2);
          }};
}

}  // namespace

std::vector<Frame> framesOf(const FigureContent& content, const FigureStyle& style, double width,
                            std::optional<double> frameSeconds) {
  const std::vector<FigureStep>& steps = content.steps;
  double labelWidth = 0;
  for (const FigureStep& step : steps)
    labelWidth = std::clamp(std::ceil(widthOf(printable(step.label), stepStyle)), labelWidth, width * 0.7);

  std::vector<Frame> frames;
  for (Picture& picture : composeSteps(content, style, width)) {
    const std::size_t index = frames.size();
    const double share = steps.size() > 1 ? index / (steps.size() - 1.0) : 1;
    Picture track = trackPicture(printable(steps[index].label), labelWidth, share, width, themeOf(style.theme));
    frames.push_back({stacked({std::move(track), std::move(picture)}, 6), frameTimeFor(steps.size(), frameSeconds)});
  }
  frames.back().time += pauseAtEnd;
  return frames;
}

}  // namespace bankscope
