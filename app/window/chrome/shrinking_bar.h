#pragma once

#include <QFrame>
#include <vector>

namespace bankscope {

/// A row that hides some of its widgets when it lacks the room for all.
class ShrinkingBar : public QFrame {
 public:
  /// The first of these is the first to go. All must be in the bar's own layout.
  void setOptional(std::vector<QWidget*> widgets) { optional_ = std::move(widgets); }

  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;

 private:
  int roomFor(const QWidget& widget) const;
  int widthWithoutOptional() const;

  std::vector<QWidget*> optional_;
};

}  // namespace bankscope
