#pragma once

#include <QDialog>

#include "window/fixes/fix_finder.h"

class QLabel;

namespace bankscope {

/// One of the finder's present fixes: its diff, and the request that it helps most, before and after. It closes when
/// the fix is no longer offered.
class FixPreview : public QDialog {
 public:
  FixPreview(FixFinder& finder, Fix fix, QWidget* parent);

 private:
  QLayout* makeButtons();
  void refresh();

  FixFinder& finder_;
  Fix fix_;
  QLabel* gain_;
  QLabel* measured_;
  Worker worker_;
};

}  // namespace bankscope
