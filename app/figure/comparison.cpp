#include "figure/comparison.h"

#include "figure/export/compose.h"

namespace bankscope {

Picture comparisonPicture(const Scene& before, const Scene& after, ViewKind view, double width, const Theme& theme) {
  const FigureContent content{.panels = {panelOf(view)}, .sides = {{.scene = before}, {.scene = after}}};
  return composeFigure(content, {.theme = theme.kind, .explanation = false, .legend = false}, width);
}

}  // namespace bankscope
