#pragma once

#include <QWidget>

#include "figure/heading.h"

namespace bankscope {

class ViewCanvas;

/// The verdict and its reason, drawn as in an exported figure.
class HeadingLabel : public QWidget {
 public:
  void present(Heading heading, const Theme& theme, double scale);
  /// Dims the heading, to show that it is out of date.
  void setDimmed(bool dimmed);
  void setHeightFrozen(bool frozen) { heightFrozen_ = frozen; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  double textWidth() const;
  void fit();

  Heading heading_;
  const Theme* theme_ = &themeOf(ThemeKind::Light);
  double scale_ = 1;
  bool dimmed_ = false;
  bool heightFrozen_ = false;
};

/// A view under its verdict.
class Pane : public QWidget {
 public:
  /// The arguments are the accessible names of the heading and the canvas.
  Pane(const QString& headingName, const QString& canvasName);

  HeadingLabel& heading() const { return *heading_; }
  ViewCanvas& canvas() const { return *canvas_; }

 private:
  HeadingLabel* heading_;
  ViewCanvas* canvas_;
};

}  // namespace bankscope
