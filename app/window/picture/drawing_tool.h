#pragma once

#include <QObject>
#include <QWidget>

#include "window/picture/lane_placer.h"
#include "window/picture/view_canvas.h"
#include "window/session.h"

namespace bankscope {

/// Turns the mouse and keys on a canvas into a request, and writes that into the script. A gesture is one undo step.
class DrawingTool : public QObject, public CanvasTool {
  Q_OBJECT

 public:
  DrawingTool(Session& session, ViewCanvas& canvas);

  /// Starts drawing from the request that the script now gives.
  void start(const Request& request);

  const Request& request() const { return placer_.request(); }
  std::optional<int> nextLane() const { return placer_.next(); }
  /// The cell under the keyboard cursor. It is not set until a key has been used.
  std::optional<Address> cursor() const { return cursor_; }
  bool isInGesture() const { return gesture_.has_value(); }
  /// The lane being dragged.
  LaneMask heldLanes() const;
  /// The grid is fixed during a gesture, so that no cell moves under the pointer. Otherwise it is empty, and the view
  /// chooses.
  Grid grid() const { return gesture_ ? gesture_->grid : Grid{}; }

  void clear();
  void continuePattern();

  void press(QPointF point, Qt::MouseButton button) override;
  void drag(QPointF point) override;
  void release() override;
  bool key(const QKeyEvent& event) override;

 signals:
  /// Emitted when the request, the next lane or the cursor may have changed.
  void changed();

 private:
  struct Gesture {
    enum class Kind : std::uint8_t { Sweep, Move, Erase };

    Kind kind = Kind::Sweep;
    Hit start;
    Grid grid;
    QPointF point;
    /// The cell that the pointer was last in.
    std::optional<Address> cell;
    bool leftStart = false;
  };

  void pointAt(QPointF point);
  void click(const Hit& hit);
  /// With Shift, a lane under the cursor goes along.
  void moveCursor(int right, int down, Qt::KeyboardModifiers modifiers);
  /// Writes the request into the script if it is no longer `before`.
  void commit(const Request& before);

  Session& session_;
  ViewCanvas& canvas_;
  LanePlacer placer_;
  std::optional<Gesture> gesture_;
  std::optional<Address> cursor_;
};

/// The panel under the view that is being drawn on. It shows the drawing's wavefronts and the tool's buttons.
class DrawingPanel : public QWidget {
 public:
  explicit DrawingPanel(DrawingTool& tool);

  ViewCanvas& canvas() const { return *canvas_; }

 private:
  ViewCanvas* canvas_;
};

}  // namespace bankscope
