#pragma once

#include <QDialog>

#include "window/measuring/gpu_link.h"

namespace bankscope {

/// Runs `check-gpu` as it opens, and shows the report. Closing it cancels the check.
class CheckDialog : public QDialog {
 public:
  CheckDialog(const GpuSettings& settings, QWidget* parent);

 private:
  GpuLink link_;
};

}  // namespace bankscope
