#pragma once

#include <QObject>

#include "window/session.h"

namespace bankscope {

class WavefrontStepper;

/// Handles the keys of a presentation remote for as long as this object exists. Forward first reveals a hidden answer,
/// and then steps through the wavefronts.
class Clicker : public QObject {
  Q_OBJECT

 public:
  /// It also handles the arrow keys, Space, B and the full stop, except where text is being typed.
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
