#include "figure/views/basic_view.h"

#include "figure/heading.h"

namespace bankscope::views {

void BasicView::draw(QPainter& painter, const Theme& theme, const ViewState& state) const {
  Canvas canvas(painter, theme);
  canvas.setSmallestText(options_.smallestText);
  const Highlighting highlighting(scene_, options_.answerMode, state);
  if (lanes_) lanes_->draw(canvas, highlighting, state.nextLane);
  paintBody(canvas, highlighting, state);
  legend_.draw(canvas, bodyBottom());
  if (const auto focus = state.focus.element ? rectOfElement(*state.focus.element) : std::nullopt) {
    drawRing(canvas, *focus, theme.text);
  }
  if (const auto cursor = state.cursor ? rectOfElement(*state.cursor) : std::nullopt) {
    // Draw two rings, so that the cursor is visible on a chip of its own colour.
    canvas.frame(*cursor, theme.card, radiusFor(cursor->size()));
    drawRing(canvas, *cursor, theme.accent, 2);
  }
}

std::optional<Hit> BasicView::hitAt(QPointF point) const {
  const std::optional<Hit> lane = lanes_ ? lanes_->hitAt(point) : std::nullopt;
  return lane ? lane : hitInBody(point);
}

std::optional<QRectF> BasicView::rectOfLane(int lane) const {
  if (!lanes_) return std::nullopt;
  return lanes_->rectOf(lane);
}

double BasicView::setLegend(std::vector<LegendEntry> entries, double indent) {
  // A legend that grew in the middle of a drag would move the cells.
  if (options_.legend && !options_.compact && !options_.editing) {
    legend_ = {std::move(entries), captionOf(scene_, options_.answerMode), indent, options_.width};
  }
  return legend_.height();
}

Hit BasicView::cellHit(LaneMask lanes, Address element) {
  Hit hit{.part = Hit::Part::Cell, .focus = {.lanes = lanes, .element = element}};
  if (lanes != 0) hit.lane = highestLane(lanes);
  return hit;
}

}  // namespace bankscope::views
