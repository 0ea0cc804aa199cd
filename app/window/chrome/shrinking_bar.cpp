#include "window/chrome/shrinking_bar.h"

#include <QEvent>
#include <QLayout>
#include <ranges>

namespace bankscope {

int ShrinkingBar::roomFor(const QWidget& widget) const { return widget.sizeHint().width() + layout()->spacing(); }

int ShrinkingBar::widthWithoutOptional() const {
  int needed = layout()->minimumSize().width();
  for (const QWidget* widget : optional_) needed -= widget->isHidden() ? 0 : roomFor(*widget);
  return needed;
}

QSize ShrinkingBar::minimumSizeHint() const { return {widthWithoutOptional(), QFrame::minimumSizeHint().height()}; }

bool ShrinkingBar::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
    int room = width() - widthWithoutOptional();
    for (QWidget* widget : optional_ | std::views::reverse) {
      room -= roomFor(*widget);
      if (widget->isHidden() == (room >= 0)) widget->setVisible(room >= 0);
    }
  }
  return QFrame::event(event);
}

}  // namespace bankscope
