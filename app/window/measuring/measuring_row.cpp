#include "window/measuring/measuring_row.h"

#include "window/chrome/widgets.h"
#include "window/measuring/cost_card.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/plot_card.h"

namespace bankscope {

MeasuringRow::MeasuringRow(Measuring& measuring, GpuActions& actions) {
  QBoxLayout* row = makeRow(this, {}, 10);
  const auto add = [row](QWidget* card, int share) {
    // What a card shows must not move the line between the two.
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row->addWidget(card, share);
  };
  add(new CostCard(measuring, actions.settings), 2);
  add(new PlotCard(measuring), 3);
}

}  // namespace bankscope
