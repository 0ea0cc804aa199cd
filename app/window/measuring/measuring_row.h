#pragma once

#include <QWidget>

namespace bankscope {

class GpuActions;
class Measuring;

/// The two cards under the picture: this request's cycles, and a sweep or every site's agreement.
class MeasuringRow : public QWidget {
 public:
  MeasuringRow(Measuring& measuring, GpuActions& actions);

  QSize sizeHint() const override { return {1100, 270}; }
  QSize minimumSizeHint() const override { return {700, 190}; }
};

}  // namespace bankscope
