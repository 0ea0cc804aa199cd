#pragma once

#include <QDialog>

#include "window/fixes/fix_finder.h"

class QLabel;

namespace bankscope {

/// One of the finder's present fixes: its diff, and the request that it helps most, before and after. It closes when
/// the text changes.
class FixPreview : public QDialog {
 public:
  FixPreview(FixFinder& finder, std::size_t fix, QWidget* parent);

 private:
  QLayout* makeButtons();
  void showMeasurement();

  FixFinder& finder_;
  std::size_t fix_;
  QLabel* measured_;
  Worker worker_;
};

}  // namespace bankscope
