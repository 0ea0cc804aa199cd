#include "window/picture/request_chooser.h"

#include <QMenu>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/picture/request_strip.h"

namespace bankscope {

RequestChooser::RequestChooser(Session& session)
    : session_(session),
      strip_(new RequestStrip(session)),
      warp_(makeMenuButton("Warp", makeLiveMenu("Warp", this, [this](QMenu& menu) { fillWarps(menu); }), Look::Small)),
      step_(makeLabel({}, Look::Title)),
      actions_{makeAction("Previous Request", Qt::ALT | Qt::Key_Up, this, [this] { chooseBeside(-1); }),
               makeAction("Next Request", Qt::ALT | Qt::Key_Down, this, [this] { chooseBeside(1); }),
               makeAction("Costliest Request", Qt::Key_F8, this, [this] { chooseCostliest(); })} {
  // There is nothing to choose until the first analysis ends.
  for (QAction* action : actions_) action->setEnabled(false);
  warp_->setMinimumWidth(92);
  step_->setAccessibleName("Step");
  QPushButton* worst = makeButton(*actions_.back(), "Worst", Look::Small);
  QBoxLayout* row = makeRow(this, {}, 10);
  row->addWidget(warp_);
  row->addWidget(step_);
  row->addWidget(strip_, 1);
  row->addWidget(worst);
  connect(&session, &Session::loaded, step_, [this] { step_->setMinimumWidth(0); });
  connect(&session, &Session::choiceChanged, this, [this, worst] {
    refresh();
    worst->setVisible(session_.reading().trace.requests.size() > 1);
  });
}

void RequestChooser::refresh() {
  const std::optional<SiteId> site = session_.site();
  std::vector<SiteId> sites = site ? session_.accesses().of(*site).sites : std::vector<SiteId>{};
  if (!requests_ || &requests_->reading() != &session_.reading() || requests_->sites() != sites) {
    const std::shared_ptr<const Reading> reading(session_.analysis(), &session_.reading());
    requests_ = std::make_shared<const SiteRequests>(reading, std::move(sites));
  }
  strip_->present(requests_);

  const Trace& trace = session_.reading().trace;
  const std::optional<RequestId> request = session_.request();
  warp_->setEnabled(request.has_value());
  for (QAction* action : actions_) action->setEnabled(request.has_value());
  const int warp = request ? trace.requests[*request].warp : 0;
  setMenuButtonText(*warp_, QString("warp %1").arg(warp));

  QString step = request ? qtText(loopValuesOf(trace, *request)) : "";
  if (const auto steps = std::ssize(requests_->ofWarp(warp)); request && steps > 1) {
    const QString position = QString("step %1").arg(requests_->stepOf(*request));
    step_->setToolTip(plainTooltip(
        QString("%1 of this warp's %2, counted from 0\n%3").arg(position, groupedNumber(steps), step).trimmed()));
    if (step.isEmpty()) step = position;
  }
  step_->setText(step_->fontMetrics().elidedText(step, Qt::ElideLeft, 190));
  // The label never shrinks, so that the strip beside it stays still while the user drags along it.
  step_->setMinimumWidth(std::max(step_->minimumWidth(), step.isEmpty() ? 0 : step_->sizeHint().width()));
  step_->setVisible(!step.isEmpty() && !narrow_);
}

void RequestChooser::setNarrow(bool narrow) {
  narrow_ = narrow;
  step_->setVisible(!step_->text().isEmpty() && !narrow_);
}

void RequestChooser::fillWarps(QMenu& menu) {
  if (!session_.request()) return;
  const Trace& trace = session_.reading().trace;
  const int chosen = trace.requests[*session_.request()].warp;
  for (int warp = 0; warp < trace.launch.warps(); ++warp) {
    const std::uint64_t last = std::min<std::uint64_t>((warp + 1) * warpLanes, trace.launch.block.volume()) - 1;
    const QString text = QString("warp %1\tthreads %2 to %3").arg(warp).arg(warp * warpLanes).arg(last);
    addOption(menu, text, warp == chosen, [this, warp] {
      chooseWarp(warp);
    })->setEnabled(!requests_->ofWarp(warp).empty());
  }
  if (trace.launch.warps() == 1) menu.addAction("A larger block has more warps")->setEnabled(false);
}

void RequestChooser::chooseBeside(int steps) {
  if (session_.request()) session_.chooseRequest(requests_->beside(*session_.request(), steps));
}

void RequestChooser::chooseWarp(int warp) {
  const std::span<const RequestId> steps = requests_->ofWarp(warp);
  if (steps.empty()) return;
  session_.chooseRequest(steps[std::min<std::size_t>(requests_->stepOf(*session_.request()), steps.size() - 1)]);
}

/// Chooses the site's costliest request. If that is already chosen, chooses the costliest of the whole script.
void RequestChooser::chooseCostliest() {
  const std::optional<SiteId> site = session_.site();
  const std::optional<RequestId> worst =
      site ? session_.reading().report.sites[session_.accesses().of(*site).costliest].worst : std::nullopt;
  if (worst && worst != session_.request()) {
    session_.chooseRequest(*worst);
  } else if (const auto request = costliestRequest(*session_.analysis(), {.reading = session_.readingKind()})) {
    session_.chooseRequest(*request);
  }
}

}  // namespace bankscope
