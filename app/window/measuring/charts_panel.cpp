#include "window/measuring/charts_panel.h"

#include "window/chrome/widgets.h"
#include "window/measuring/cost_card.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/measuring.h"
#include "window/measuring/plot_card.h"
#include "window/platform/host.h"

namespace bankscope {
namespace {

constexpr int narrowestSideBySide = 600;
/// Three bars with a verdict and its GPU need this much.
constexpr int lowestCard = 150;
constexpr int lowestStackedCard = 180;

}  // namespace

ChartsPanel::ChartsPanel(Measuring& measuring, GpuActions& actions)
    : measuring_(measuring),
      cards_{new CostCard(measuring), new PlotCard(measuring)},
      cardRow_(makeRow(nullptr, {}, 10)),
      faultTitle_(makeParagraph({}, Look::Title)),
      faultText_(makeParagraph({}, Look::Muted)),
      fault_(makeFaultBanner(actions)) {
  fault_->hide();
  for (QFrame* card : cards_) {
    // What a card shows must not move the line between the two.
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    cardRow_->addWidget(card, card == cards_.front() ? 2 : 3);
  }
  auto* content = new QWidget;
  QBoxLayout* column = makeColumn(content, {}, 6);
  column->addWidget(fault_);
  column->addLayout(cardRow_, 1);
  QScrollArea* scroller = makeScroller(content);
  makeColumn(this)->addWidget(scroller);

  connect(&measuring, &Measuring::changed, this, &ChartsPanel::showFault);
  connect(&measuring, &Measuring::changed, this, &ChartsPanel::showCards);
  connect(&measuring.session(), &Session::concealedChanged, this, &ChartsPanel::showCards);
  for (const QAction* action : {&actions.run, &actions.timeKernel})
    connect(action, &QAction::triggered, scroller, [scroller] { scroller->ensureVisible(0, 0); });
  showFault();
}

QFrame* ChartsPanel::makeFaultBanner(GpuActions& actions) {
  faultTitle_->setAccessibleName("What kept the GPU from running");
  faultText_->setFont(textFont(12));
  QPushButton* dismiss = makeButton("Dismiss", Look::Small);
  connect(dismiss, &QPushButton::clicked, &measuring_, &Measuring::dismissFault);

  QBoxLayout* lines = makeColumn(nullptr, {}, 1);
  lines->addWidget(faultTitle_);
  lines->addWidget(faultText_);
  QFrame* banner = makeFrame(Look::Card);
  QBoxLayout* row = makeRow(banner, {16, 6, 14, 7}, 6);
  row->addLayout(lines, 1);
  row->addWidget(platform::host().runsPrograms ? makeButton(actions.settings, "Settings…", Look::Small)
                                               : makeButton(actions.exportCuda, "Export Program…", Look::Small),
                 0, Qt::AlignTop);
  row->addWidget(dismiss, 0, Qt::AlignTop);
  return banner;
}

/// A message must not push the line that names the recording's GPU out of sight.
QSize ChartsPanel::minimumSizeHint() const { return {360, fault_->isHidden() ? 190 : lowestCard + 72}; }

void ChartsPanel::showFault() {
  const std::optional<GpuFault>& fault = measuring_.fault();
  if (fault_->isHidden() == fault.has_value()) {
    fault_->setVisible(fault.has_value());
    updateGeometry();
  }
  if (!fault) return;
  faultTitle_->setText("⚠ " + qtText(fault->title));
  faultText_->setText(paragraphOf(*fault));
}

void ChartsPanel::showCards() {
  // A lesson asks for the chart of occupancy by name, and then it is what matters.
  const Session& session = measuring_.session();
  const bool showsOccupancy = session.origin() == Origin::Lesson && measuring_.scope() == Measuring::Scope::Occupancy;
  cards_[0]->setVisible(!showsOccupancy);
  cards_[1]->setVisible(showsOccupancy || session.withheld() == Withheld::Nothing);
  // Where only the upper card may be in sight, a lesson's sweep says more, and has the recorded cycles too.
  const bool sweepLeads = session.origin() == Origin::Lesson && !measuring_.sweeper().parameters().empty();
  const auto stacking = sweepLeads ? QBoxLayout::BottomToTop : QBoxLayout::TopToBottom;
  cardRow_->setDirection(width() < narrowestSideBySide ? stacking : QBoxLayout::LeftToRight);
}

void ChartsPanel::setFramed(bool framed) {
  for (QFrame* frame : {cards_[0], cards_[1], fault_}) {
    setLook(*frame, framed ? Look::Card : Look::Plain);
    // Without its look, a frame would draw the style's own border.
    frame->setFrameShape(framed ? QFrame::StyledPanel : QFrame::NoFrame);
  }
}

void ChartsPanel::resizeEvent(QResizeEvent* /*event*/) {
  const bool stacked = width() < narrowestSideBySide;
  showCards();
  for (QFrame* card : cards_) card->setMinimumHeight(stacked ? lowestStackedCard : lowestCard);
}

}  // namespace bankscope
