#pragma once

#include <QObject>

#include "window/session.h"

namespace bankscope {

class WavefrontStepper;

/// The keys of a presenter's clicker, for as long as it lives. Forward reveals what is hidden, and then steps.
class Clicker : public QObject {
  Q_OBJECT

 public:
  /// `picture` also takes the arrows, space, B and the full stop, which in the editor are text.
  Clicker(Session& session, WavefrontStepper& stepper, QWidget& picture);

  bool eventFilter(QObject* watched, QEvent* event) override;

 signals:
  void escaped();

 private:
  bool press(int key, bool onPicture);

  Session& session_;
  WavefrontStepper& stepper_;
  QWidget& picture_;
};

}  // namespace bankscope
