#include "figure/views/basic_view.h"

#include "figure/heading.h"

namespace bankscope::views {

void BasicView::draw(QPainter& painter, const Theme& theme, const ViewState& state) const {
  Canvas canvas(painter, theme);
  paint(canvas, Looks(scene_, options_.reveal, state), state);
  if (const std::optional<QRectF> cursor = rectOfCursor(state.cursor)) {
    // Two rings, so that it shows on a chip of its own colour.
    canvas.frame(*cursor, theme.card, radiusFor(cursor->size()));
    drawRing(canvas, *cursor, theme.accent, 2);
  }
}

Legend BasicView::legendOf(std::vector<LegendEntry> entries, double indent) const {
  // A legend that grew in the middle of a drag would move the cells.
  if (!options_.legend || options_.compact || options_.editing) return {};
  return {std::move(entries), captionOf(scene_, !answered()), indent, options_.width};
}

Hit BasicView::cellHit(LaneMask lanes, Address element) {
  Hit hit{.part = Hit::Part::Cell, .focus = {.lanes = lanes, .element = element}};
  if (lanes != 0) hit.lane = highestLane(lanes);
  return hit;
}

std::optional<QRectF> BasicView::rectOfCursor(const Focus& cursor) const {
  std::optional<QRectF> rect;
  if (cursor.element) rect = rectOfElement(*cursor.element);
  if (!rect && cursor.lanes != 0) rect = rectOfLane(lowestLane(cursor.lanes));
  if (!rect && cursor.lanes != 0 && hasLane(servedLanes(scene_.request), lowestLane(cursor.lanes))) {
    rect = rectOfElement(scene_.request.address[lowestLane(cursor.lanes)]);
  }
  if (!rect && cursor.bank) rect = rectOfBank(*cursor.bank);
  return rect;
}

}  // namespace bankscope::views
