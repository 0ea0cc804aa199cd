#pragma once

#include <QWidget>
#include <optional>

#include "figure/export/figure.h"

namespace bankscope {

/// A figure, as large as fits and at most its true size; or in its place a message.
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
