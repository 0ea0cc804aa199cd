#include "window/chrome/manners.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>
#include <utility>

namespace bankscope {

AppStyle::AppStyle() : QProxyStyle("Fusion") { qApp->installEventFilter(this); }

int AppStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                        QStyleHintReturn* returned) const {
  if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
  if (hint == SH_UnderlineShortcut) return underlining_;
  return QProxyStyle::styleHint(hint, option, widget, returned);
}

bool AppStyle::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt) setUnderlining(true);
  if (event->type() == QEvent::MouseButtonPress) setUnderlining(false);
  return false;
}

void AppStyle::setUnderlining(bool underlining) {
  if (std::exchange(underlining_, underlining) == underlining) return;
  for (QWidget* window : QApplication::topLevelWidgets()) window->update();
}

}  // namespace bankscope
