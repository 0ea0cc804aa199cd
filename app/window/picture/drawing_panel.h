#pragma once

#include <QWidget>

namespace bankscope {

class DrawingTool;
class ViewCanvas;

/// Stands under the view that is drawn on: the wavefronts of the drawing, and the tool's buttons.
class DrawingPanel : public QWidget {
 public:
  explicit DrawingPanel(DrawingTool& tool);

  ViewCanvas& canvas() const { return *canvas_; }

 private:
  ViewCanvas* canvas_;
};

}  // namespace bankscope
