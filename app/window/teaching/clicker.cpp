#include "window/teaching/clicker.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>

#include "window/picture/wavefront_stepper.h"

namespace bankscope {

Clicker::Clicker(Session& session, WavefrontStepper& stepper, const QWidget& window)
    : session_(session), stepper_(stepper), window_(window) {
  qApp->installEventFilter(this);
}

bool Clicker::eventFilter(QObject* watched, QEvent* event) {
  const auto* widget = event->type() == QEvent::KeyPress ? qobject_cast<QWidget*>(watched) : nullptr;
  if (!widget || widget->window() != &window_) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool outsideText = !widget->testAttribute(Qt::WA_InputMethodEnabled);
  if (key == Qt::Key_Escape) {
    emit escaped();
  } else if (key == Qt::Key_PageDown || (outsideText && (key == Qt::Key_Right || key == Qt::Key_Space))) {
    if (session_.isConcealed()) {
      session_.setConcealed(false);
    } else {
      stepper_.forwardAction().trigger();
    }
  } else if (key == Qt::Key_PageUp || (outsideText && key == Qt::Key_Left)) {
    stepper_.backAction().trigger();
  } else if (outsideText && (key == Qt::Key_B || key == Qt::Key_Period)) {
    session_.setConcealed(!session_.isConcealed());
  } else {
    return false;
  }
  return true;
}

}  // namespace bankscope
