#pragma once

#include <QWidget>
#include <vector>

#include "window/session.h"

namespace bankscope {

/// A row of banks on which a student places lanes, one after another, by mouse or by keys.
class BankBoard : public QWidget {
  Q_OBJECT

 public:
  explicit BankBoard(const Session& session);

  void start(int banks, int lanes);
  /// The bank of each lane that has been placed, from lane 0.
  const std::vector<std::int64_t>& placed() const { return placed_; }
  void takeBack();
  QRectF rectOfBank(int bank) const;

 signals:
  void changed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF rectOfLane(std::size_t lane) const;
  int bankAt(double x) const;
  void place();

  const Session& session_;
  int banks_ = 1;
  std::size_t lanes_ = 0;
  int cursor_ = 0;
  std::vector<std::int64_t> placed_;
};

}  // namespace bankscope
