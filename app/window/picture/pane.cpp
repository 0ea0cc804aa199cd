#include "window/picture/pane.h"

#include <QPainter>

#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/picture/view_canvas.h"

namespace bankscope {
namespace {

/// Room for this many lines is kept even for a shorter sentence, so that the picture below stays still while the user
/// types or draws.
constexpr int sentenceLines = 2;

}  // namespace

void HeadingLabel::present(Heading heading, const Theme& theme, double scale) {
  heading_ = std::move(heading);
  theme_ = &theme;
  scale_ = scale;
  setAccessibleDescription(heading_.title + '\n' + heading_.sentence);
  fit();
  update();
}

void HeadingLabel::setDimmed(bool dimmed) {
  if (std::exchange(dimmed_, dimmed) != dimmed) update();
}

double HeadingLabel::textWidth() const { return widthWithinMargins(*this); }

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

Pane::Pane(const QString& headingName, const QString& canvasName)
    : heading_(new HeadingLabel), canvas_(new ViewCanvas) {
  heading_->setAccessibleName(headingName);
  canvas_->setAccessibleName(canvasName);
  QBoxLayout* column = makeColumn(this, {}, 2);
  column->addWidget(heading_);
  column->addWidget(canvas_, 1);
}

}  // namespace bankscope
