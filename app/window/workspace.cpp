#include "window/workspace.h"

#include <QAction>
#include <QWidget>
#include <array>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/details_panel.h"
#include "window/editor/script_panel.h"
#include "window/fixes/fixes_panel.h"
#include "window/measuring/cost_card.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/measuring.h"
#include "window/measuring/plot_card.h"
#include "window/picture/picture_panel.h"
#include "window/preferences.h"
#include "window/tables/site_table.h"

namespace bankscope {
namespace {

/// The two cards under the picture: this request's cycles, and a sweep or every site's agreement.
class MeasuringRow : public QWidget {
 public:
  MeasuringRow(Measuring& measuring, GpuActions& actions);

  QSize sizeHint() const override { return {1100, 270}; }
  QSize minimumSizeHint() const override { return {700, 190}; }
};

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

constexpr int gap = 10;

/// `share` is the percentage of the room that `first` gets.
void divide(QSplitter& splitter, const QString& name, QWidget* first, QWidget* second, int share) {
  splitter.setObjectName(name);
  splitter.addWidget(first);
  splitter.addWidget(second);
  splitter.setHandleWidth(gap);
  splitter.setChildrenCollapsible(false);
  splitter.setSizes({100 * share, 100 * (100 - share)});
  splitter.restoreState(preferences::layout(name));
}

}  // namespace

Workspace::Workspace(Measuring& measuring, GpuActions& gpuActions)
    : script_(new ScriptPanel(measuring.session())),
      picture_(new PicturePanel(measuring.session())),
      charts_(new MeasuringRow(measuring, gpuActions)),
      details_(new DetailsPanel(measuring.session(), new SiteTable(measuring), new FixesPanel(measuring))),
      left_(new QSplitter(Qt::Vertical)),
      right_(new QSplitter(Qt::Vertical)),
      chartsWanted_(makeToggle("&Charts", Qt::CTRL | Qt::Key_J, this,
                               [this](bool on) { charts_->setVisible(on && usualState_.isEmpty()); })) {
  setContentsMargins(gap, gap, gap, gap);
  divide(*left_, "left", script_, details_, 48);
  divide(*right_, "right", picture_, charts_, 70);
  divide(*this, "columns", left_, right_, 31);
  chartsWanted_->setChecked(true);
  for (const QAction* action : {&picture_->drawAction(), &picture_->pinAction()}) {
    connect(action, &QAction::toggled, this, &Workspace::showWhatFits);
  }
  // A run's results appear in the charts, so starting one shows the charts even if they were hidden.
  for (const QAction* action : {&gpuActions.run, &gpuActions.timeKernel}) {
    connect(action, &QAction::triggered, this, [this] {
      chartsWanted_->setChecked(true);
      charts_->show();
    });
  }
}

void Workspace::setPresenting(bool presenting) {
  if (presenting) usualState_ = saveState();
  script_->setPresenting(presenting);
  picture_->setPresenting(presenting);
  details_->setVisible(!presenting);
  setStretchFactor(1, presenting ? 1 : 0);
  if (presenting) {
    setOrientation(Qt::Vertical);
    setSizes({1, QWIDGETSIZE_MAX});
  } else {
    restoreState(std::exchange(usualState_, {}));
  }
  showWhatFits();
}

void Workspace::showWhatFits() {
  // Drawing and pinning show two views at once, which on a small screen need the charts' room.
  const bool crowded = (picture_->drawAction().isChecked() || picture_->pinAction().isChecked()) && height() < 800;
  charts_->setVisible(chartsWanted_->isChecked() && usualState_.isEmpty() && !crowded);
}

void Workspace::rememberLayout() const {
  for (const QSplitter* splitter : std::array<const QSplitter*, 3>{this, left_, right_}) {
    preferences::setLayout(splitter->objectName(), splitter->saveState());
  }
}

}  // namespace bankscope
