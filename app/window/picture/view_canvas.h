#pragma once

#include <QAbstractScrollArea>
#include <memory>

#include "figure/view.h"

namespace bankscope {

/// Takes over a canvas's left and right buttons and its keys. Points are the viewport's.
class CanvasTool {
 public:
  virtual ~CanvasTool() = default;

  virtual void press(QPointF point, Qt::MouseButton button) = 0;
  virtual void drag(QPointF point) = 0;
  virtual void release() = 0;
  /// False for a key that it has no use for.
  virtual bool key(const QKeyEvent& event) = 0;
};

/// Shows one view of a scene: fits it, scrolls what does not fit under its head, zooms and pans, and tells what is
/// pointed at.
class ViewCanvas : public QAbstractScrollArea {
  Q_OBJECT

 public:
  ViewCanvas();

  /// The options' width and height are the canvas's to set.
  void present(ViewKind kind, Scene scene, ViewOptions options);
  /// Shows nothing.
  void clear();
  void setState(const ViewState& state);
  void setTheme(const Theme& theme);
  /// While what it shows is out of date.
  void setDimmed(bool dimmed);
  void setTool(CanvasTool* tool) { tool_ = tool; }
  /// Back to a camera that has all the lanes in sight.
  void resetCamera();

  /// Null while it shows nothing.
  const View* view() const { return view_.get(); }
  const Scene& scene() const { return scene_; }
  const ViewState& state() const { return state_; }
  std::optional<Hit> hitAt(QPointF viewportPoint) const;
  QPoint toViewport(QPointF point) const;
  void scrollTo(const QRectF& rect);
  void bringIntoSight(Address element);

 signals:
  /// Empty when the pointer is over nothing.
  void hovered(const bankscope::Focus& focus);
  /// By a click or the arrow keys.
  void selected(const bankscope::Focus& focus);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  /// How much of the view's top stands still.
  double headHeight() const;
  /// Where the view's (0, 0) lies, for the part that scrolls.
  QPointF origin() const;
  QPointF toView(QPointF viewportPoint) const;
  void paintView(QPainter& painter, const QRectF& area, QPointF at) const;
  Focus focusAt(QPointF viewportPoint) const;
  void layOutAgain();
  bool setCamera(const std::optional<Camera>& camera);
  void hover(const Focus& focus, QPoint viewportPoint);
  void selectLaneBeside(int step);

  ViewKind kind_ = ViewKind::Wavefronts;
  Scene scene_;
  ViewOptions options_;
  ViewState state_;
  std::unique_ptr<View> view_;
  const Theme* theme_ = &themeOf(ThemeKind::Light);
  CanvasTool* tool_ = nullptr;
  bool dimmed_ = false;
  Focus hovered_;
  /// Where the pointer last was with a button down that the tool does not take.
  std::optional<QPointF> grabbed_;
  bool panned_ = false;
};

/// The room that a canvas leaves at each side, which a heading above it should leave too.
inline constexpr int canvasMargin = 20;
int widthWithinMargins(const QWidget& widget);

}  // namespace bankscope
