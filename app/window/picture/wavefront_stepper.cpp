#include "window/picture/wavefront_stepper.h"

#include <QAction>
#include <algorithm>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"

namespace bankscope {

WavefrontStepper::WavefrontStepper()
    : back_(makeAction("Previous Wavefront", Qt::ALT | Qt::Key_Left, this,
                       [this] {
                         play_->setChecked(false);
                         stepBack();
                       })),
      forward_(makeAction("Next Wavefront", Qt::ALT | Qt::Key_Right, this,
                          [this] {
                            play_->setChecked(false);
                            stepForward();
                          })),
      play_(makeToggle("Play", Qt::Key_F7, this, [this](bool playing) { setPlaying(playing); })),
      label_(makeLabel({}, Look::Muted)) {
  label_->setAccessibleName("Wavefront");
  label_->setFixedWidth(140);
  QBoxLayout* row = makeRow(this, {}, 6);
  row->addWidget(makeButton(*back_, "◀", Look::Small));
  row->addWidget(makeButton(*forward_, "▶", Look::Small));
  QPushButton* play = makeButton(*play_, {}, Look::Small);
  play->setFixedWidth(62);
  row->addWidget(play);
  row->addSpacing(6);
  row->addWidget(label_);
  connect(&timer_, &QTimer::timeout, this, [this] {
    stepForward();
    if (!served_ && !walking_) play_->setChecked(false);
  });
  setWalking(false);
  reset(0);
}

void WavefrontStepper::setWalking(bool walking) {
  if (std::exchange(walking_, walking) != walking) {
    play_->setChecked(false);
    serve(std::nullopt);
  }
  back_->setText(walking ? "Previous Access" : "Previous Wavefront");
  forward_->setText(walking ? "Next Access" : "Next Wavefront");
  play_->setToolTip(walking ? "Go through the block in the order of its program"
                            : "Serve the wavefronts one at a time");
  label_->setVisible(!walking_ && !narrow_);
}

void WavefrontStepper::setNarrow(bool narrow) {
  narrow_ = narrow;
  label_->setVisible(!walking_ && !narrow_);
}

void WavefrontStepper::reset(int wavefronts) {
  wavefronts_ = wavefronts;
  if (!walking_) play_->setChecked(false);
  for (QAction* action : {back_, forward_, play_}) action->setEnabled(wavefronts > 0);
  serve(std::nullopt);
}

void WavefrontStepper::serve(std::optional<int> served) {
  if (!served) {
    label_->setText(wavefronts_ > 0 ? "all wavefronts" : "");
  } else if (*served == 0) {
    label_->setText("none served yet");
  } else {
    label_->setText(QString("wavefront %1 of %2").arg(*served).arg(wavefronts_));
  }
  if (std::exchange(served_, served) != served) emit stepped();
}

void WavefrontStepper::stepBack() {
  if (walking_) {
    emit walked(-1);
  } else {
    serve(std::max(served_.value_or(wavefronts_) - 1, 0));
  }
}

void WavefrontStepper::stepForward() {
  if (walking_) {
    emit walked(1);
  } else {
    serve(served_ == wavefronts_ ? std::nullopt : std::optional(served_.value_or(0) + 1));
  }
}

void WavefrontStepper::setPlaying(bool playing) {
  play_->setText(playing ? "Pause" : "Play");
  if (!playing) {
    timer_.stop();
    return;
  }
  if (walking_) {
    timer_.start(350);
    return;
  }
  if (served_.value_or(wavefronts_) == wavefronts_) serve(0);
  // A few wavefronts go slowly enough to follow, and many still end within seconds.
  timer_.start(std::clamp(6000 / wavefronts_, 120, 700));
}

}  // namespace bankscope
