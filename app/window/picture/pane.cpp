#include "window/picture/pane.h"

#include "window/chrome/widgets.h"
#include "window/picture/heading_label.h"
#include "window/picture/view_canvas.h"

namespace bankscope {

Pane::Pane(const QString& headingName, const QString& canvasName)
    : heading_(new HeadingLabel), canvas_(new ViewCanvas) {
  heading_->setAccessibleName(headingName);
  canvas_->setAccessibleName(canvasName);
  QBoxLayout* column = makeColumn(this, {}, 2);
  column->addWidget(heading_);
  column->addWidget(canvas_, 1);
}

}  // namespace bankscope
