#pragma once

#include <QWidget>
#include <memory>

#include "figure/timeline/timeline_view.h"

namespace bankscope {

class HeadingLabel;

/// Shows a timeline, fitted to the widget. It zooms and pans, and reports the requests that the user picks by mouse or
/// keys.
class TimelineCanvas : public QWidget {
  Q_OBJECT

 public:
  TimelineCanvas();

  /// The zoom and scroll position outlast a change of timeline, so that an edit does not throw the user out.
  void present(const std::shared_ptr<const Timeline>& timeline, RequestId chosen);
  void clear();
  /// `scale` enlarges text and all else.
  void setLook(const Theme& theme, double scale, bool dimmed);
  void setFolded(bool folded);
  void resetCamera();

  /// Null while it shows nothing.
  const TimelineView* view() const { return view_.get(); }
  QPoint toWidget(QPointF point) const;

 signals:
  void picked(bankscope::RequestId request);
  /// The user wants to see the chosen request in the other views.
  void opened();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  TimelineOptions options() const;
  QPointF toView(QPointF point) const;
  void fit();
  void setHovered(std::optional<RequestId> request);
  void zoom(double x, double factor);
  void pan(double by);
  std::optional<RequestId> requestForKey(int key) const;

  std::unique_ptr<TimelineView> view_;
  const Theme* theme_ = &themeOf(ThemeKind::Light);
  double scale_ = 1;
  bool dimmed_ = false;
  bool folded_ = true;
  std::optional<RequestId> hovered_;
  /// Where the pointer last was with a button down.
  std::optional<QPointF> grabbed_;
  bool panned_ = false;
};

/// A timeline under its headline.
class TimelinePane : public QWidget {
 public:
  /// The arguments are the accessible names of the heading and the canvas.
  TimelinePane(const QString& headingName, const QString& canvasName);

  HeadingLabel& heading() const { return *heading_; }
  TimelineCanvas& canvas() const { return *canvas_; }

 private:
  HeadingLabel* heading_;
  TimelineCanvas* canvas_;
};

}  // namespace bankscope
