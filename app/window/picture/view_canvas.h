#pragma once

#include <QAbstractScrollArea>
#include <memory>

#include "figure/view.h"

namespace bankscope {

/// Takes over a canvas's left and right mouse buttons and its keys. Points are in the viewport's coordinates.
class CanvasTool {
 public:
  virtual ~CanvasTool() = default;

  virtual void press(QPointF point, Qt::MouseButton button) = 0;
  virtual void drag(QPointF point) = 0;
  virtual void release() = 0;
  /// Returns false for a key that the tool does not handle.
  virtual bool key(const QKeyEvent& event) = 0;
};

/// Shows one view of a scene, fitted to the widget. A view that is too tall scrolls, and its column headings stay in
/// place. The canvas also zooms and pans, and reports what the pointer is over.
class ViewCanvas : public QAbstractScrollArea {
  Q_OBJECT

 public:
  ViewCanvas();

  /// The canvas replaces the width and height in `options` with its own.
  void present(ViewKind kind, Scene scene, ViewOptions options);
  void clear();
  void setState(const ViewState& state);
  void setTheme(const Theme& theme);
  /// Dims the view, to show that it is out of date.
  void setDimmed(bool dimmed);
  void setTool(CanvasTool* tool) { tool_ = tool; }
  /// Resets the zoom and scroll position, so that all the lanes are in sight.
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
  /// The focus is empty when the pointer is over nothing.
  void hovered(const bankscope::Focus& focus);
  /// Emitted after a click or an arrow key.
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
  /// Returns the height of the view's headings, which do not scroll.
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
