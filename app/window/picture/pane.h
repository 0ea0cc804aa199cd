#pragma once

#include <QWidget>

namespace bankscope {

class HeadingLabel;
class ViewCanvas;

/// A view under its verdict.
class Pane : public QWidget {
 public:
  /// The accessible names of its two parts.
  Pane(const QString& headingName, const QString& canvasName);

  HeadingLabel& heading() const { return *heading_; }
  ViewCanvas& canvas() const { return *canvas_; }

 private:
  HeadingLabel* heading_;
  ViewCanvas* canvas_;
};

}  // namespace bankscope
