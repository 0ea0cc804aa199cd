#pragma once

#include <QLabel>
#include <QTimer>

namespace bankscope {

/// A short message that floats over the bottom of its parent for as long as it takes to read.
class NoticeLabel : public QLabel {
 public:
  explicit NoticeLabel(QWidget& parent);

  void announce(const QString& text);

  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place();

  QTimer timer_;
};

}  // namespace bankscope
