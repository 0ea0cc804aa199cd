#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "figure/plots/plot.h"
#include "window/session.h"

namespace bankscope {

/// Shows a plot, or a line of text in its place. Its marks have tooltips, and are picked by a click or the arrow keys.
/// While the session conceals the answer, it says so instead.
class PlotView : public QWidget {
  Q_OBJECT

 public:
  explicit PlotView(const Session& session);

  /// Shows any plot that has a `layOut` function. Showing the same plot again costs nothing.
  template <typename Plot>
  void showPlot(Plot plot) {
    if (const auto* shown = layOut_.target<Source<Plot>>(); shown != nullptr && shown->plot == plot) return;
    setSource(Source<Plot>{std::move(plot)}, {});
  }
  void showText(const QString& text);
  /// Dims the plot, to show that it belongs to an earlier text.
  void setDimmed(bool dimmed);

  /// Returns the plot laid out at the widget's present size.
  const PlotLayout& plotLayout();

 signals:
  void picked(std::int64_t id);

 protected:
  void leaveEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using LayOut = std::function<PlotLayout(QSizeF, const Theme&)>;

  template <typename Plot>
  struct Source {
    Plot plot;
    PlotLayout operator()(QSizeF size, const Theme& theme) const { return layOut(plot, size, theme); }
  };

  void setSource(LayOut source, const QString& text);
  void invalidate();
  std::vector<PlotMark> marksAt(QPointF point);
  QString tooltipAt(QPoint point);
  void hover(const QRectF& rect);

  const Session& session_;
  LayOut layOut_;
  QString text_;
  std::optional<PlotLayout> layout_;
  QRectF hovered_;
  bool dimmed_ = false;
};

}  // namespace bankscope
