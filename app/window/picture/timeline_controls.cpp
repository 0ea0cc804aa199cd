#include "window/picture/timeline_controls.h"

#include <QAction>

#include "analysis/timeline/wording.h"
#include "window/chrome/widgets.h"
#include "window/picture/timeline_canvas.h"
#include "window/picture/wavefront_stepper.h"

namespace bankscope {
namespace {

/// The timeline of this many requests takes a few milliseconds to make.
constexpr std::size_t mostRequestsAtOnce = 20'000;

}  // namespace

TimelineControls::TimelineControls(Session& session, TimelineCanvas& canvas, WavefrontStepper& stepper,
                                   QAction& costliest)
    : session_(session),
      canvas_(canvas),
      stepper_(stepper),
      caption_(makeLabel()),
      fold_(makeButton("Fold", Look::Small)) {
  caption_->setAccessibleName("Chosen request");
  caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  fold_->setCheckable(true);
  fold_->setChecked(true);
  fold_->setToolTip("Draw rounds that repeat only once");
  QBoxLayout* row = makeRow(this, {}, 6);
  row->addWidget(caption_, 1);
  row->addWidget(fold_);
  row->addWidget(makeButton(costliest, "Worst", Look::Small));
  fold_->hide();

  connect(fold_, &QPushButton::toggled, &canvas, &TimelineCanvas::setFolded);
  connect(&canvas, &TimelineCanvas::picked, this, [this](RequestId request) {
    stepper_.playAction().setChecked(false);
    choose(request);
  });
  connect(&canvas, &TimelineCanvas::opened, this, [this] { session_.setView(ViewKind::Wavefronts); });
  connect(&stepper, &WavefrontStepper::walked, this, &TimelineControls::walk);
  connect(&stepper.playAction(), &QAction::toggled, this, [this](bool playing) {
    // At the end of the block, Play starts from its beginning.
    if (playing && isVisible() && isCurrent() &&
        timeline_->columnOf(*session_.request()) + 1 == timeline_->columns().size()) {
      choose(timeline_->requestNear(0, 0));
    }
  });
  connect(&session, &Session::loaded, this, [this] {
    stepper_.playAction().setChecked(false);
    fold_->setChecked(true);
    canvas_.resetCamera();
  });
}

bool TimelineControls::isCurrent() const {
  return timeline_ && session_.request() && &timeline_->reading() == &session_.reading();
}

const Timeline* TimelineControls::present() {
  const Reading& reading = session_.reading();
  const auto make = [analysis = session_.analysis(), kind = session_.readingKind()](const std::stop_token& /*stop*/) {
    return timelineOf(analysis, kind);
  };
  if (!isCurrent() && reading.trace.requests.size() > mostRequestsAtOnce) {
    if (std::exchange(awaited_, &reading) == &reading) return nullptr;
    worker_.run(make, [this](std::shared_ptr<const Timeline> timeline) {
      timeline_ = std::move(timeline);
      awaited_ = nullptr;
      emit ready();
    });
    return nullptr;
  }
  worker_.cancel();
  awaited_ = nullptr;
  if (!isCurrent()) timeline_ = make({});

  const RequestId request = *session_.request();
  canvas_.present(timeline_, request);
  fold_->setVisible(!timeline_->folds().empty());
  captionText_ = printable(placeInTimeline(*timeline_, request) + ": " + accessInTimeline(*timeline_, request));
  caption_->setToolTip(plainTooltip(captionText_));
  showCaption();
  return timeline_.get();
}

void TimelineControls::showCaption() {
  layout()->activate();
  // The access is marked in the editor too, so it goes first, and its cost stays.
  const QFontMetrics metrics = caption_->fontMetrics();
  const QString brief = captionText_.section(": ", 0, 0) + ": " + captionText_.section(" · ", -1);
  caption_->setText(metrics.horizontalAdvance(captionText_) <= caption_->width()
                        ? captionText_
                        : metrics.elidedText(brief, Qt::ElideRight, caption_->width()));
}

void TimelineControls::resizeEvent(QResizeEvent* /*event*/) { showCaption(); }

void TimelineControls::choose(RequestId request) {
  if (isCurrent() && request != session_.request()) session_.chooseRequest(request);
}

void TimelineControls::walk(int steps) {
  if (!isCurrent()) return;
  const RequestId request = *session_.request();
  const std::int64_t last = std::ssize(timeline_->columns()) - 1;
  const std::int64_t column = std::clamp<std::int64_t>(std::int64_t{timeline_->columnOf(request)} + steps, 0, last);
  if (column == last) stepper_.playAction().setChecked(false);
  choose(timeline_->requestNear(column, timeline_->trace().requests[request].warp));
}

}  // namespace bankscope
