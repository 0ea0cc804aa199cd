#pragma once

#include <QWidget>

#include "window/session.h"

class QLabel;
class QPushButton;

namespace bankscope {

class Timeline;
class TimelineCanvas;
class WavefrontStepper;

/// Keeps a timeline of the session's reading, and joins its canvas to the session's choice. As a widget it is the line
/// under the timeline, which names the chosen request.
class TimelineControls : public QWidget {
  Q_OBJECT

 public:
  /// `costliest` is the action that goes to the worst request.
  TimelineControls(Session& session, TimelineCanvas& canvas, WavefrontStepper& stepper, QAction& costliest);

  /// Shows the session's request in the canvas. The timeline of a large block is made in the background, and `ready`
  /// follows. Until then the canvas keeps its last picture, and this returns null.
  const Timeline* present();

 signals:
  void ready();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// Whether the timeline is that of the session's reading, so that their requests are the same.
  bool isCurrent() const;
  void choose(RequestId request);
  void walk(int steps);
  void showCaption();

  Session& session_;
  TimelineCanvas& canvas_;
  WavefrontStepper& stepper_;
  QLabel* caption_;
  QPushButton* fold_;
  QString captionText_;
  std::shared_ptr<const Timeline> timeline_;
  /// The reading that the worker is busy with, whose analysis it keeps alive.
  const Reading* awaited_ = nullptr;
  Worker worker_;
};

}  // namespace bankscope
