#include "window/chrome/notice_label.h"

#include <QEvent>
#include <chrono>

namespace bankscope {

NoticeLabel::NoticeLabel(QWidget& parent) : QLabel(&parent) {
  setObjectName("notice");
  setAccessibleName("Notice");
  setTextFormat(Qt::PlainText);
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  parent.installEventFilter(this);
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &QWidget::hide);
}

void NoticeLabel::announce(const QString& text) {
  setText(text);
  setVisible(!text.isEmpty());
  raise();
  place();
  using namespace std::chrono_literals;
  timer_.start(2s + 45ms * text.size());
}

void NoticeLabel::place() {
  const QSize room = parentWidget()->size();
  const int widest = room.width() * 4 / 5;
  setWordWrap(false);
  setWordWrap(sizeHint().width() > widest);
  resize(wordWrap() ? QSize(widest, heightForWidth(widest)) : sizeHint());
  move((room.width() - width()) / 2, room.height() - height() - 24);
}

bool NoticeLabel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize && isVisible()) place();
  return false;
}

}  // namespace bankscope
