#pragma once

#include <QWidget>
#include <optional>

#include "figure/export/figure.h"

namespace bankscope {

/// Shows a figure scaled to fit, or a message in its place. Only a very narrow figure is shown larger than its true
/// size.
class FigurePreview : public QWidget {
 public:
  FigurePreview();

  void setFigure(Figure figure);
  void setMessage(const QString& message);
  const std::optional<Figure>& figure() const { return figure_; }

  QSize sizeHint() const override { return {760, 380}; }
  QSize minimumSizeHint() const override { return {360, 160}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::optional<Figure> figure_;
  QString message_;
};

}  // namespace bankscope
