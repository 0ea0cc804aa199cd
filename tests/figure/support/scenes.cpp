#include "figure/support/scenes.h"

#include <QPainter>

#include "figure/choice.h"

namespace bankscope::test {

Scene sceneOf(const std::string& script) {
  const Analysis analysis = analysisOf(script);
  return bankscope::sceneOf(analysis.written, costliestRequest(analysis).value());
}

QImage imageOf(const View& view, const ViewState& state) {
  QImage image(view.size().toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(light().card);
  QPainter painter(&image);
  view.draw(painter, light(), state);
  return image;
}

}  // namespace bankscope::test
