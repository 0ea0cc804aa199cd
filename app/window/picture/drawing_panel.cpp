#include "window/picture/drawing_panel.h"

#include "window/chrome/widgets.h"
#include "window/picture/drawing_tool.h"

namespace bankscope {

DrawingPanel::DrawingPanel(DrawingTool& tool) : canvas_(new ViewCanvas) {
  canvas_->setAccessibleName("Wavefronts of the drawing");
  QPushButton* clear = makeButton("Clear", Look::Small);
  QPushButton* proceed = makeButton("Continue pattern", Look::Small);
  proceed->setToolTip("Place the other lanes by the rule that these follow (C)");
  connect(clear, &QPushButton::clicked, &tool, &DrawingTool::clear);
  connect(proceed, &QPushButton::clicked, &tool, &DrawingTool::continuePattern);
  QLabel* hint = makeParagraph(
      "Click or sweep to place lanes, drag to move one, right-click to switch off. Keys: arrows, Space, Delete.",
      Look::Muted);
  hint->setFont(textFont(12));

  QBoxLayout* buttons = makeRow(nullptr, {canvasMargin, 8, canvasMargin, 4}, 8);
  buttons->addWidget(clear);
  buttons->addWidget(proceed);
  buttons->addWidget(hint, 1);
  QBoxLayout* column = makeColumn(this, {0, 4, 0, 0}, 4);
  column->addWidget(makeFrame(Look::Rule));
  column->addWidget(canvas_, 1);
  column->addWidget(makeFooter(buttons));
}

}  // namespace bankscope
