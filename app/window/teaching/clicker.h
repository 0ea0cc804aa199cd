#pragma once

#include <QObject>

#include "window/session.h"

namespace bankscope {

class WavefrontStepper;

/// The keys of a presenter's clicker, for as long as it lives. Forward reveals what is hidden, and then steps.
class Clicker : public QObject {
  Q_OBJECT

 public:
  /// It takes the arrows, space, B and the full stop too, except where text is being typed.
  Clicker(Session& session, WavefrontStepper& stepper, const QWidget& window);

  bool eventFilter(QObject* watched, QEvent* event) override;

 signals:
  void escaped();

 private:
  Session& session_;
  WavefrontStepper& stepper_;
  const QWidget& window_;
};

}  // namespace bankscope
