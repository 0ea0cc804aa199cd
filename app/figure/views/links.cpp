#include "figure/views/links.h"

namespace bankscope::views {

void drawLinks(Canvas& canvas, const Scene& scene, const Highlighting& highlighting, const LaneStrip& lanes,
               const BankHeader& banks) {
  const auto draw = [&](LaneMask which, double width, double opacity) {
    for (const int lane : LanesOf(which)) {
      const QPointF from(lanes.rectOf(lane).center().x(), lanes.bottom());
      const QPointF to(banks.rectOf(banksAt(scene, scene.request.address[lane])).center().x(), banks.top);
      const ChipStyle chipStyle = highlighting.of(laneBit(lane));
      const Theme& theme = canvas.theme();
      QColor colour = chipStyle.tone == Tone::Conflict ? theme.conflict : inkOf(theme, chipStyle.tone);
      colour.setAlphaF(static_cast<float>(chipStyle.faded ? opacity / 2 : opacity));
      canvas.link(from, to, colour, width);
    }
  };
  const LaneMask all = servedLanes(scene.request);
  const LaneMask stressed = highlighting.stressed() & all;
  // Many thick curves would run together, and take several times as long to draw as hairlines.
  constexpr int mostThick = 8;
  draw(all & ~stressed, 1, stressed == 0 ? 0.8 : 0.36);
  draw(stressed, laneCount(stressed) > mostThick ? 1 : 2.2, 1);
}

}  // namespace bankscope::views
