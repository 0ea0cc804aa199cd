#include "window/measuring/cost_card.h"

#include "edit/settings.h"
#include "window/chrome/widgets.h"
#include "window/measuring/kernel_time_view.h"
#include "window/measuring/measuring.h"
#include "window/measuring/plot_view.h"

namespace bankscope {

CostCard::CostCard(Measuring& measuring)
    : measuring_(measuring),
      title_(makeLabel({}, Look::Title)),
      view_(new PlotView(measuring.session())),
      kernelTime_(new KernelTimeView(measuring.session())),
      back_(makeButton("Show Cycles", Look::Small)),
      switch_(makeButton("Switch GPU", Look::Small)) {
  setLook(*this, Look::Card);
  view_->setAccessibleName(titleOf(CostPlot{}));

  QBoxLayout* column = makeColumn(this, {16, 7, 14, 9}, 4);
  QBoxLayout* header = makeRow(nullptr, {}, 6);
  header->addStrut(28);
  header->addWidget(title_, 1);
  header->addWidget(back_);
  header->addWidget(switch_);
  column->addLayout(header);
  column->addWidget(view_, 1);
  column->addWidget(kernelTime_, 1);

  Session& session = measuring.session();
  connect(switch_, &QPushButton::clicked, this, [this, &session] {
    session.edit([arch = *archToOffer()](std::string_view text, const Analysis& analysis) {
      return setArch(text, analysis.outline, arch);
    });
  });
  connect(back_, &QPushButton::clicked, &measuring, &Measuring::forgetKernelTimes);
  connect(&measuring, &Measuring::changed, this, &CostCard::refresh);
  connect(&session, &Session::choiceChanged, this, &CostCard::refresh);
  refresh();
}

std::optional<Arch> CostCard::archToOffer() const {
  const std::optional<CostPlot> plot = measuring_.costPlot();
  if (!plot || !plot->provenance || plot->provenance->device.capability == plot->arch.capability) return std::nullopt;
  return archOf(plot->provenance->device.capability);
}

void CostCard::showKernelTimes() {
  const std::optional<GridTimes>& times = measuring_.kernelTimes();
  title_->setText(times ? "Time of the whole kernel" : titleOf(CostPlot{}));
  kernelTime_->setVisible(times.has_value());
  back_->setVisible(times.has_value());
  if (times) kernelTime_->showTimes(*times);
}

void CostCard::refresh() {
  const Session& session = measuring_.session();
  showKernelTimes();
  view_->setVisible(!measuring_.kernelTimes());

  const std::optional<Arch> offered = view_->isHidden() ? std::nullopt : archToOffer();
  switch_->setVisible(offered.has_value());
  if (offered) {
    switch_->setText("Use " + qtText(smName(offered->capability)));
    switch_->setToolTip("Predict for the GPU that was measured");
  }

  if (const std::optional<CostPlot> plot = measuring_.costPlot()) {
    view_->showPlot(*plot);
  } else {
    const bool waits = session.failure() == nullptr && (session.isExactStale() || session.awaitsCompiler());
    view_->showText(waits ? "Waiting for the machine code." : "There is no request to time.");
  }
  view_->setDimmed(session.isOutdated());
}

}  // namespace bankscope
