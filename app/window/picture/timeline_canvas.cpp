#include "window/picture/timeline_canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/picture/pane.h"
#include "window/picture/view_canvas.h"

namespace bankscope {
namespace {

constexpr QPointF timelineOrigin(canvasMargin, 2);
constexpr double timelineZoomStep = 1.4;
constexpr double wheelNotch = 120;

}  // namespace

TimelineCanvas::TimelineCanvas() {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(110);
  setTooltipSource(*this, [this](QPoint point) { return view_ ? view_->tooltipAt(toView(point)) : QString(); });
}

TimelineOptions TimelineCanvas::options() const {
  return {.width = std::floor(widthWithinMargins(*this) / scale_),
          .height = std::floor((height() - 2 * timelineOrigin.y()) / scale_),
          .folded = folded_};
}

QPointF TimelineCanvas::toView(QPointF point) const { return (point - timelineOrigin) / scale_; }

QPoint TimelineCanvas::toWidget(QPointF point) const { return (point * scale_ + timelineOrigin).toPoint(); }

void TimelineCanvas::present(const std::shared_ptr<const Timeline>& timeline, RequestId chosen) {
  if (view_ && view_->timeline() == timeline) {
    view_->choose(chosen);
  } else {
    const TimelineCamera camera = view_ ? view_->axis().camera() : TimelineCamera{};
    view_ = std::make_unique<TimelineView>(timeline, chosen, options());
    view_->axis().setCamera(camera);
    hovered_.reset();
  }
  update();
}

void TimelineCanvas::clear() {
  view_.reset();
  hovered_.reset();
  update();
}

void TimelineCanvas::setLook(const Theme& theme, double scale, bool dimmed) {
  theme_ = &theme;
  scale_ = scale;
  dimmed_ = dimmed;
  fit();
}

void TimelineCanvas::setFolded(bool folded) {
  folded_ = folded;
  fit();
}

void TimelineCanvas::fit() {
  if (view_) view_->setOptions(options());
  update();
}

void TimelineCanvas::resetCamera() {
  if (view_) view_->axis().setCamera({});
  update();
}

void TimelineCanvas::zoom(double x, double factor) {
  view_->axis().zoomAbout(x, factor);
  hovered_.reset();
  update();
}

void TimelineCanvas::pan(double by) {
  const TimelineCamera camera = view_->axis().camera();
  view_->axis().setCamera({camera.zoom, camera.scroll - by / scale_});
  hovered_.reset();
  update();
}

void TimelineCanvas::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  painter.fillRect(event->rect(), theme_->card);
  if (!view_) return;
  painter.translate(timelineOrigin);
  painter.scale(scale_, scale_);
  view_->draw(painter, *theme_, hovered_);
  if (!dimmed_) return;
  painter.resetTransform();
  painter.setOpacity(1 - dimmedOpacity);
  painter.fillRect(event->rect(), theme_->card);
}

void TimelineCanvas::resizeEvent(QResizeEvent* /*event*/) { fit(); }

void TimelineCanvas::setHovered(std::optional<RequestId> request) {
  if (std::exchange(hovered_, request) != request) update();
}

void TimelineCanvas::mousePressEvent(QMouseEvent* event) {
  grabbed_ = event->position();
  panned_ = false;
}

void TimelineCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!view_ || event->button() != Qt::LeftButton) return;
  if (const std::optional<RequestId> request = view_->rows().requestAt(toView(event->position()))) {
    emit picked(*request);
    emit opened();
  } else {
    resetCamera();
  }
}

void TimelineCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (!view_) return;
  if (!grabbed_ || event->buttons() == Qt::NoButton) {
    setHovered(view_->rows().requestAt(toView(event->position())));
  } else if (const QPointF by = event->position() - *grabbed_;
             panned_ || by.manhattanLength() >= QApplication::startDragDistance()) {
    grabbed_ = event->position();
    panned_ = true;
    pan(by.x());
  }
}

void TimelineCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(grabbed_, std::nullopt) || panned_ || !view_ || event->button() != Qt::LeftButton) return;
  if (const std::optional<RequestId> request = view_->rows().requestAt(toView(event->position())))
    emit picked(*request);
}

void TimelineCanvas::leaveEvent(QEvent* /*event*/) { setHovered(std::nullopt); }

void TimelineCanvas::wheelEvent(QWheelEvent* event) {
  if (!view_) return;
  const QPoint turned = event->angleDelta();
  if (std::abs(turned.x()) > std::abs(turned.y()) || event->modifiers().testFlag(Qt::ShiftModifier)) {
    pan(turned.x() + turned.y());
  } else {
    zoom(toView(event->position()).x(), std::pow(timelineZoomStep, turned.y() / wheelNotch));
  }
}

std::optional<RequestId> TimelineCanvas::requestForKey(int key) const {
  const Timeline& timeline = *view_->timeline();
  const RequestId chosen = view_->chosen();
  const ColumnId column = timeline.columnOf(chosen);
  const std::span<const RequestId> warps = timeline.requestsOf(column);
  const auto near = [&](std::int64_t wanted) {
    return timeline.requestNear(std::clamp<std::int64_t>(wanted, 0, std::ssize(timeline.columns()) - 1),
                                timeline.trace().requests[chosen].warp);
  };
  const auto inWarpBeside = [&](int step) {
    return warps[std::clamp<std::int64_t>(std::ranges::find(warps, chosen) - warps.begin() + step, 0,
                                          std::ssize(warps) - 1)];
  };
  const std::vector<RequestId>& stores = view_->storesRead().stores;
  const TimelineRace* race = view_->race();
  switch (key) {
    case Qt::Key_Left:
      return near(std::int64_t{column} - 1);
    case Qt::Key_Right:
      return near(std::int64_t{column} + 1);
    case Qt::Key_Up:
      return inWarpBeside(-1);
    case Qt::Key_Down:
      return inWarpBeside(1);
    case Qt::Key_PageUp:
      return near(timeline.intervalAround(std::max(column, 1U) - 1).first);
    case Qt::Key_PageDown:
      return near(timeline.intervalAround(column).second);
    case Qt::Key_Home:
      return near(0);
    case Qt::Key_End:
      return near(std::ssize(timeline.columns()));
    case Qt::Key_S:
      return stores.empty() ? chosen : stores.front();
    case Qt::Key_R:
      if (race == nullptr) return chosen;
      return chosen == race->later ? race->earlier : race->later;
    default:
      return std::nullopt;
  }
}

void TimelineCanvas::keyPressEvent(QKeyEvent* event) {
  if (!view_) return;
  const TimelineAxis& axis = view_->axis();
  const double x = std::clamp(view_->rows().barOf(view_->chosen()).center().x(), axis.left(), axis.right());
  const int key = event->key();
  if (const std::optional<RequestId> request = requestForKey(key)) {
    emit picked(*request);
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    emit opened();
  } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoom(x, key == Qt::Key_Minus ? 1 / timelineZoomStep : timelineZoomStep);
  } else if (key == Qt::Key_0) {
    resetCamera();
  } else {
    QWidget::keyPressEvent(event);
  }
}

TimelinePane::TimelinePane(const QString& headingName, const QString& canvasName)
    : heading_(new HeadingLabel), canvas_(new TimelineCanvas) {
  heading_->setAccessibleName(headingName);
  canvas_->setAccessibleName(canvasName);
  QBoxLayout* column = makeColumn(this, {}, 2);
  column->addWidget(heading_);
  column->addWidget(canvas_, 1);
}

}  // namespace bankscope
