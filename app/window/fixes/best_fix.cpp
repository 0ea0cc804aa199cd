#include "window/fixes/best_fix.h"

#include "explore/fix/summary.h"
#include "window/chrome/widgets.h"
#include "window/fixes/fix_finder.h"
#include "window/fixes/fix_preview.h"
#include "window/measuring/measuring.h"

namespace bankscope {

BestFix::BestFix(FixFinder& finder)
    : finder_(finder), title_(makeLabel({}, Look::Title)), gain_(makeLabel({}, Look::Muted)) {
  title_->setAccessibleName("Best fix");
  gain_->setAccessibleName("Gain of the best fix");
  gain_->setFont(textFont(12));
  QBoxLayout* lines = makeColumn(nullptr, {}, 1);
  for (QLabel* line : {title_, gain_}) {
    line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    lines->addWidget(line);
  }
  QPushButton* preview = makeButton("Preview", Look::Small);
  QPushButton* apply = makeButton("Apply", Look::Small);
  preview->setAccessibleName("Preview the best fix");
  apply->setAccessibleName("Apply the best fix");
  QBoxLayout* row = makeRow(nullptr, {14, 6, 12, 3}, 6);
  row->addLayout(lines, 1);
  row->addWidget(preview);
  row->addWidget(apply);
  makeColumn(this)->addWidget(makeFooter(row));

  connect(preview, &QPushButton::clicked, this, [this] {
    // A dialog that was this widget's child would be disabled with it.
    if (const Fix* fix = best()) openDialog(new FixPreview(finder_, *fix, parentWidget()));
  });
  connect(apply, &QPushButton::clicked, this, [this] {
    if (const Fix* fix = best()) finder_.apply(*fix);
  });
  const Session& session = finder.measuring().session();
  connect(&session, &Session::loaded, this, [this] {
    count_ = 0;
    refresh();
  });
  connect(&session, &Session::concealedChanged, this, &BestFix::refresh);
  connect(&finder, &FixFinder::changed, this, &BestFix::refresh);
  connect(&finder.measuring(), &Measuring::changed, this, &BestFix::refresh);
  hide();
}

void BestFix::setWanted(bool wanted) {
  wanted_ = wanted;
  refresh();
}

const Fix* BestFix::best() const {
  return finder_.isCurrent() && !finder_.found()->search.fixes.empty() ? finder_.found()->search.fixes.data() : nullptr;
}

void BestFix::refresh() {
  if (finder_.isCurrent()) count_ = static_cast<int>(finder_.found()->search.fixes.size());
  const Fix* fix = best();
  if (fix != nullptr) {
    const QString measured = finder_.measuredGainOf(*fix);
    titleText_ = "Best fix: " + qtText(titleOf(*fix));
    gainText_ = measured.isEmpty() ? qtText(gainOf(finder_.found()->search.before, fix->after)) : measured;
  } else {
    gainText_ = finder_.isSearching() ? "Searching again…" : "The script must run first.";
  }
  setEnabled(fix != nullptr);
  const Session& session = finder_.measuring().session();
  setVisible(wanted_ && count_ > 0 && !session.isConcealed() && session.withheld() == Withheld::Nothing);
  setToolTip(plainTooltip(titleText_ + '\n' + gainText_));
  fitLines();
}

void BestFix::fitLines() {
  for (const auto& [line, text] : {std::pair(title_, titleText_), std::pair(gain_, gainText_)})
    line->setText(line->fontMetrics().elidedText(text, Qt::ElideRight, line->width()));
}

void BestFix::resizeEvent(QResizeEvent* /*event*/) {
  // The labels get their new widths only after this event.
  QMetaObject::invokeMethod(this, &BestFix::fitLines, Qt::QueuedConnection);
}

}  // namespace bankscope
