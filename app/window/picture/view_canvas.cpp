#include "window/picture/view_canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"

namespace bankscope {
namespace {

/// Outlines and rings reach a little past a view's own size.
constexpr int verticalMargin = 4;
constexpr QPointF unscrolledOrigin(canvasMargin, verticalMargin);
constexpr double zoomStep = 1.25;

}  // namespace

int widthWithinMargins(const QWidget& widget) { return std::max(widget.width() - 2 * canvasMargin, 200); }

ViewCanvas::ViewCanvas() {
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::StrongFocus);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(20);
}

void ViewCanvas::present(ViewKind kind, Scene scene, ViewOptions options) {
  const bool sameGrid = view_ && kind == kind_ && scene.array == scene_.array && options.editing == options_.editing;
  options.camera = sameGrid ? options_.camera : std::nullopt;
  if (kind != kind_) verticalScrollBar()->setValue(0);
  kind_ = kind;
  scene_ = std::move(scene);
  options_ = std::move(options);
  layOutAgain();
}

void ViewCanvas::clear() {
  view_.reset();
  verticalScrollBar()->setRange(0, 0);
  viewport()->update();
}

void ViewCanvas::layOutAgain() {
  // The scroll bar sits in the margin, so nothing moves when it appears or disappears.
  options_.width = widthWithinMargins(*this);
  options_.height = std::max(height() - 2 * verticalMargin, 40);
  view_ = layOut(kind_, scene_, options_);
  verticalScrollBar()->setRange(0, std::max(0, qRound(view_->size().height() - *options_.height)));
  verticalScrollBar()->setPageStep(height());
  viewport()->update();
}

void ViewCanvas::setState(const ViewState& state) {
  if (std::exchange(state_, state) != state) viewport()->update();
}

void ViewCanvas::setTheme(const Theme& theme) {
  if (std::exchange(theme_, &theme) != &theme) viewport()->update();
}

void ViewCanvas::setDimmed(bool dimmed) {
  if (std::exchange(dimmed_, dimmed) != dimmed) viewport()->update();
}

void ViewCanvas::resetCamera() {
  if (std::exchange(options_.camera, std::nullopt) && view_) layOutAgain();
}

bool ViewCanvas::setCamera(const std::optional<Camera>& camera) {
  if (!camera) return false;
  options_.camera = camera;
  layOutAgain();
  return true;
}

double ViewCanvas::headHeight() const {
  // In a very short canvas, fixed headings would leave no room for the rows, so they scroll too.
  return view_ && view_->headHeight() < height() / 2.0 ? view_->headHeight() : 0;
}

QPointF ViewCanvas::origin() const { return unscrolledOrigin - QPointF(0, verticalScrollBar()->value()); }

QPointF ViewCanvas::toView(QPointF viewportPoint) const {
  const QPointF inHead = viewportPoint - unscrolledOrigin;
  return inHead.y() < headHeight() ? inHead : viewportPoint - origin();
}

QPoint ViewCanvas::toViewport(QPointF point) const {
  return (point + (point.y() < headHeight() ? unscrolledOrigin : origin())).toPoint();
}

void ViewCanvas::scrollTo(const QRectF& rect) {
  const int least = qCeil(rect.bottom()) + 2 * verticalMargin - height();
  const int most = qFloor(rect.top() - headHeight());
  verticalScrollBar()->setValue(std::min(std::max(verticalScrollBar()->value(), least), most));
}

void ViewCanvas::bringIntoSight(Address element) {
  if (!view_ || setCamera(view_->showing(element))) return;
  if (const std::optional<QRectF> rect = view_->rectOfElement(element)) scrollTo(*rect);
}

std::optional<Hit> ViewCanvas::hitAt(QPointF viewportPoint) const {
  return view_ ? view_->hitAt(toView(viewportPoint)) : std::nullopt;
}

Focus ViewCanvas::focusAt(QPointF viewportPoint) const { return hitAt(viewportPoint).value_or(Hit{}).focus; }

void ViewCanvas::paintView(QPainter& painter, const QRectF& area, QPointF at) const {
  painter.fillRect(area, theme_->card);
  if (!view_) return;
  painter.save();
  painter.setClipRect(area);
  painter.translate(at);
  view_->draw(painter, *theme_, state_);
  painter.restore();
}

void ViewCanvas::paintEvent(QPaintEvent* event) {
  QPainter painter(viewport());
  paintView(painter, event->rect(), origin());
  if (verticalScrollBar()->value() > 0 && headHeight() > 0) {
    const int edge = verticalMargin + qFloor(headHeight());
    paintView(painter, QRect(0, 0, width(), edge), unscrolledOrigin);
    painter.fillRect(QRect(canvasMargin, edge, widthWithinMargins(*this), 1), theme_->border);
  }
  if (dimmed_) {
    painter.setOpacity(1 - dimmedOpacity);
    painter.fillRect(event->rect(), theme_->card);
  }
}

void ViewCanvas::resizeEvent(QResizeEvent* /*event*/) {
  if (view_) layOutAgain();
}

void ViewCanvas::hover(const Focus& focus, QPoint viewportPoint) {
  if (std::exchange(hovered_, focus) == focus) return;
  emit hovered(focus);
  const QString text = focus.empty() ? "" : tooltipFor(scene_, focus, options_.answerMode);
  QToolTip::showText(viewport()->mapToGlobal(viewportPoint + QPoint(10, 10)), plainTooltip(text), viewport());
}

void ViewCanvas::mousePressEvent(QMouseEvent* event) {
  if (!view_) return;
  if (tool_ && event->button() != Qt::MiddleButton) {
    hover({}, {});
    tool_->press(event->position(), event->button());
  } else {
    grabbed_ = event->position();
    panned_ = false;
  }
}

void ViewCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!tool_) resetCamera();
  mousePressEvent(event);
}

void ViewCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (!view_) return;
  if (event->buttons() == Qt::NoButton) {
    hover(focusAt(event->position()), event->pos());
  } else if (grabbed_) {
    const QPointF by = event->position() - *grabbed_;
    if ((panned_ || by.manhattanLength() >= QApplication::startDragDistance()) && setCamera(view_->panned(by))) {
      grabbed_ = event->position();
      panned_ = true;
      hover({}, {});
    }
  } else if (tool_) {
    tool_->drag(event->position());
  }
}

void ViewCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (std::exchange(grabbed_, std::nullopt)) {
    if (!panned_ && event->button() == Qt::LeftButton) emit selected(focusAt(event->position()));
  } else if (tool_) {
    tool_->release();
  }
}

void ViewCanvas::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(zoomStep, event->angleDelta().y() / 120.0);
  if (!view_ || !setCamera(view_->zoomed(toView(event->position()), factor))) QAbstractScrollArea::wheelEvent(event);
  hover({}, {});
}

void ViewCanvas::selectLaneBeside(int step) {
  const LaneMask lanes = servedLanes(scene_.request);
  if (lanes == 0) return;
  const int outside = step > 0 ? warpLanes - 1 : 0;
  int lane = state_.focus.lanes != 0 ? lowestLane(state_.focus.lanes) : outside;
  do {
    lane = (lane + step + warpLanes) % warpLanes;
  } while (!hasLane(lanes, lane));
  const Focus focus{.lanes = laneBit(lane)};
  emit selected(focus);
  bringIntoSight(scene_.request.address[lane]);
  hover(focus, toViewport(view_->rectOfLane(lane).value_or(QRectF()).bottomRight()));
}

void ViewCanvas::keyPressEvent(QKeyEvent* event) {
  if (!view_ || (tool_ && tool_->key(*event))) return;
  const QPointF middle = QRectF({}, view_->size()).center();
  switch (event->key()) {
    case Qt::Key_Left:
      selectLaneBeside(-1);
      break;
    case Qt::Key_Right:
      selectLaneBeside(1);
      break;
    case Qt::Key_Escape:
      hover({}, {});
      emit selected({});
      break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      setCamera(view_->zoomed(middle, zoomStep));
      break;
    case Qt::Key_Minus:
      setCamera(view_->zoomed(middle, 1 / zoomStep));
      break;
    case Qt::Key_0:
      resetCamera();
      break;
    default:
      QAbstractScrollArea::keyPressEvent(event);
  }
}

bool ViewCanvas::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) hover({}, {});
  // Swallow tooltip events: `hover` has shown the tooltip already, and Qt's own empty one would hide it.
  return event->type() == QEvent::ToolTip || QAbstractScrollArea::viewportEvent(event);
}

}  // namespace bankscope
