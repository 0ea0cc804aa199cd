#include "window/picture/heading_label.h"

#include <QPainter>

#include "window/picture/view_canvas.h"

namespace bankscope {
namespace {

/// Kept even for a shorter sentence, so that the picture below holds still while the user types or draws.
constexpr int sentenceLines = 2;

}  // namespace

HeadingLabel::HeadingLabel() { setAccessibleName("Verdict"); }

void HeadingLabel::present(Heading heading, const Theme& theme, double scale, bool dimmed) {
  heading_ = std::move(heading);
  theme_ = &theme;
  scale_ = scale;
  dimmed_ = dimmed;
  setAccessibleDescription(heading_.title + ". " + heading_.sentence);
  fit();
  update();
}

double HeadingLabel::textWidth() const { return std::max(width() - 2 * canvasMargin, 200); }

void HeadingLabel::fit() {
  if (!heightFrozen_) setFixedHeight(qCeil(headingHeight(heading_, textWidth(), scale_, sentenceLines)));
}

void HeadingLabel::resizeEvent(QResizeEvent* /*event*/) { fit(); }

void HeadingLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.translate(canvasMargin, 0);
  if (dimmed_) painter.setOpacity(dimmedOpacity);
  drawHeading(painter, *theme_, heading_, textWidth(), scale_);
}

}  // namespace bankscope
