#pragma once

#include <QDialog>

#include "window/measuring/gpu_link.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace bankscope {

class Measuring;

/// The probe's command and the choice of device. OK keeps them for later windows too.
class GpuSettingsDialog : public QDialog {
 public:
  GpuSettingsDialog(Measuring& measuring, QWidget* parent);

 private:
  GpuSettings entered() const;
  /// Offers only this device, until a test finds the others.
  void offerDevice(int device);
  void test();
  void showDevices(const GpuResult<std::vector<Device>>& devices);

  QLineEdit* command_;
  QComboBox* device_;
  QLabel* status_;
  GpuLink link_;
};

}  // namespace bankscope
