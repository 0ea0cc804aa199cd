#pragma once

#include <QWidget>

#include "timing/times.h"

class QLabel;

namespace bankscope {

class Session;
class ShareBar;

/// A whole kernel's time, with a bar for the part of it that shared memory must take.
class KernelTimeView : public QWidget {
 public:
  explicit KernelTimeView(const Session& session);

  void showTimes(const GridTimes& times);

 private:
  QLabel* time_;
  ShareBar* bar_;
  QLabel* share_;
  QLabel* details_;
};

}  // namespace bankscope
