#include "window/picture/drawing_tool.h"

#include <QKeyEvent>
#include <QLineF>

#include "edit/drawing.h"
#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

/// A drag is sampled at this distance in pixels, which is less than the narrowest cell, so a quick drag skips none.
constexpr double sweepStep = 2;

}  // namespace

DrawingTool::DrawingTool(Session& session, ViewCanvas& canvas) : QObject(&canvas), session_(session), canvas_(canvas) {}

void DrawingTool::start(const Request& request) {
  if (request.bytes != placer_.request().bytes) cursor_.reset();
  placer_.start(request);
}

LaneMask DrawingTool::heldLanes() const {
  return gesture_ && gesture_->kind == Gesture::Kind::Move ? laneBit(*gesture_->start.lane) : 0;
}

void DrawingTool::commit(const Request& before) {
  if (placer_.request() != before) {
    session_.edit([drawing = drawingOf(placer_.request())](std::string_view text, const Analysis& analysis) {
      return writeDrawing(text, analysis.outline, drawing, analysis.launch().block);
    });
  }
  emit changed();
}

void DrawingTool::clear() {
  const Request before = request();
  placer_.switchOff(allLanes);
  commit(before);
}

void DrawingTool::continuePattern() {
  const Request before = request();
  const std::optional<Drawing> whole = continued(drawingOf(before));
  if (!whole) {
    emit session_.notice(placer_.hasLanesOff() ? "These lanes follow no rule yet. Place a few more."
                                               : "Every lane is placed. Clear the grid, place a few, and try again.");
    return;
  }
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (const auto element = (*whole)[lane]) placer_.move(lane, *element * before.bytes);
  }
  commit(before);
}

void DrawingTool::press(QPointF point, Qt::MouseButton button) {
  const std::optional<Hit> hit = canvas_.hitAt(point);
  if (gesture_ || !hit || (hit->part != Hit::Part::Cell && hit->part != Hit::Part::Lane)) return;

  using enum Gesture::Kind;
  Gesture::Kind kind = hit->lane ? Move : Sweep;
  if (button == Qt::RightButton) kind = Erase;
  gesture_ = Gesture{.kind = kind, .start = *hit, .grid = canvas_.view()->grid(), .point = point};
  cursor_.reset();
  session_.beginGesture();
  const Request before = request();
  if (kind == Sweep && !placer_.next()) placer_.chooseNext(0);
  pointAt(point);
  commit(before);
}

void DrawingTool::drag(QPointF point) {
  if (!gesture_) return;
  const Request before = request();
  const QLineF path(std::exchange(gesture_->point, point), point);
  const int steps = gesture_->kind == Gesture::Kind::Move ? 1 : qCeil(path.length() / sweepStep);
  for (int step = 1; step <= steps; ++step) pointAt(path.pointAt(static_cast<double>(step) / steps));
  if (request() != before) commit(before);
}

void DrawingTool::pointAt(QPointF point) {
  const std::optional<Hit> hit = canvas_.hitAt(point);
  if (!hit) return;
  if (gesture_->kind == Gesture::Kind::Erase && hit->part == Hit::Part::Lane) placer_.switchOff(hit->focus.lanes);
  if (hit->part != Hit::Part::Cell || std::exchange(gesture_->cell, hit->focus.element) == hit->focus.element) return;

  const Address element = *hit->focus.element;
  gesture_->leftStart |= gesture_->start.part != Hit::Part::Cell || element != gesture_->start.focus.element;
  switch (gesture_->kind) {
    case Gesture::Kind::Sweep:
      placer_.placeNext(element);
      break;
    case Gesture::Kind::Move:
      if (gesture_->leftStart) placer_.move(*gesture_->start.lane, element);
      break;
    case Gesture::Kind::Erase:
      placer_.switchOff(placer_.lanesAt(element));
      break;
  }
}

void DrawingTool::release() {
  if (!gesture_) return;
  const Gesture gesture = *std::exchange(gesture_, std::nullopt);
  const Request before = request();
  if (gesture.kind == Gesture::Kind::Move && !gesture.leftStart) click(gesture.start);
  commit(before);
  session_.endGesture();
}

void DrawingTool::click(const Hit& hit) {
  const int lane = *hit.lane;
  if (hit.part == Hit::Part::Cell && placer_.hasLanesOff()) {
    placer_.placeNext(*hit.focus.element);
    return;
  }
  if (hit.part == Hit::Part::Lane) placer_.switchOff(laneBit(lane) & request().active);
  placer_.chooseNext(lane);
}

void DrawingTool::moveCursor(int right, int down, Qt::KeyboardModifiers modifiers) {
  const LaneMask dragged = modifiers.testFlag(Qt::ShiftModifier) ? placer_.lanesAt(*cursor_) : 0;
  cursor_ = canvas_.view()->elementBeside(*cursor_, right, down);
  if (dragged != 0) placer_.move(highestLane(dragged), *cursor_);
}

bool DrawingTool::key(const QKeyEvent& event) {
  if (gesture_ || event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) return false;
  const Request before = request();
  const std::optional<Address> lastCursor = cursor_;
  if (!cursor_) cursor_ = before.active != 0 ? before.address[highestLane(before.active)] : 0;
  switch (event.key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
      moveCursor(event.key() == Qt::Key_Left ? -1 : 1, 0, event.modifiers());
      break;
    case Qt::Key_Up:
    case Qt::Key_Down:
      moveCursor(0, event.key() == Qt::Key_Up ? -1 : 1, event.modifiers());
      break;
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter:
      if (!placer_.next()) placer_.chooseNext(0);
      placer_.placeNext(*cursor_);
      break;
    case Qt::Key_Delete:
      placer_.switchOff(placer_.lanesAt(*cursor_));
      break;
    case Qt::Key_Backspace:
      placer_.takeBack();
      break;
    case Qt::Key_N:
      placer_.chooseNext(placer_.next().value_or(-1) + (event.modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1));
      break;
    case Qt::Key_C:
      continuePattern();
      return true;
    default:
      cursor_ = lastCursor;
      return false;
  }
  commit(before);
  canvas_.bringIntoSight(*cursor_);
  return true;
}

DrawingPanel::DrawingPanel(DrawingTool& tool) : canvas_(new ViewCanvas) {
  canvas_->setAccessibleName("Wavefronts of the drawing");
  QPushButton* clear = makeButton("Clear", Look::Small);
  QPushButton* proceed = makeButton("Continue pattern", Look::Small);
  proceed->setToolTip("Place the other lanes by the rule that these follow (C)");
  connect(clear, &QPushButton::clicked, &tool, &DrawingTool::clear);
  connect(proceed, &QPushButton::clicked, &tool, &DrawingTool::continuePattern);
  QLabel* hint = makeParagraph(
      "Click or sweep to place lanes, drag to move one, right-click to switch off. Keys: arrows, Space, Delete.",
      Look::Muted);
  hint->setFont(textFont(12));

  QBoxLayout* buttons = makeRow(nullptr, {canvasMargin, 8, canvasMargin, 4}, 8);
  buttons->addWidget(clear);
  buttons->addWidget(proceed);
  buttons->addWidget(hint, 1);
  QBoxLayout* column = makeColumn(this, {0, 4, 0, 0}, 4);
  column->addWidget(makeFrame(Look::Rule));
  column->addWidget(canvas_, 1);
  column->addWidget(makeFooter(buttons));
}

}  // namespace bankscope
