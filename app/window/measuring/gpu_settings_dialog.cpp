#include "window/measuring/gpu_settings_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"

namespace bankscope {

GpuSettingsDialog::GpuSettingsDialog(Measuring& measuring, QWidget* parent)
    : QDialog(parent),
      command_(new QLineEdit(measuring.settings().command)),
      device_(new QComboBox),
      status_(makeParagraph()) {
  setWindowTitle("GPU settings");
  setLook(*command_, Look::Plain);
  command_->setAccessibleName("Probe command");
  command_->setPlaceholderText("empty for this machine's GPU");
  device_->setAccessibleName("Device");
  status_->setAccessibleName("Result of the test");
  status_->setMinimumHeight(5 * fontMetrics().height());
  offerDevice(measuring.settings().device);

  QPushButton* testButton = makeButton("Test");
  testButton->setAutoDefault(false);
  QBoxLayout* commandRow = makeRow(nullptr, {}, 8);
  commandRow->addWidget(command_, 1);
  commandRow->addWidget(testButton);
  auto* form = new QFormLayout;
  form->setSpacing(10);
  form->addRow("Probe command", commandRow);
  form->addRow("Device", device_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

  QBoxLayout* column = makeColumn(this, {18, 18, 18, 16}, 14);
  column->addWidget(makeParagraph(
      "To use another machine's GPU, copy bankscope-probe there and give a command that starts it, such as "
      "“ssh HOST ./bankscope-probe”. No shell reads the command, and it must not ask for a password.",
      Look::Muted));
  column->addLayout(form);
  column->addWidget(status_, 1);
  column->addWidget(buttons);
  resize(580, 300);

  connect(testButton, &QPushButton::clicked, this, &GpuSettingsDialog::test);
  connect(command_, &QLineEdit::textEdited, this, [this] {
    link_.cancel();
    offerDevice(0);
  });
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, &measuring, [this, &measuring] {
    entered().save();
    measuring.setSettings(entered());
  });
}

GpuSettings GpuSettingsDialog::entered() const { return {command_->text().trimmed(), device_->currentData().toInt()}; }

void GpuSettingsDialog::offerDevice(int device) {
  device_->clear();
  device_->addItem(QString("GPU %1").arg(device), device);
  setLook(*status_, Look::NoteBanner);
  status_->setText("Test starts the command and lists its GPUs.");
}

void GpuSettingsDialog::test() {
  setLook(*status_, Look::NoteBanner);
  status_->setText("Waiting for the probe…");
  link_.run(
      entered(), [](const GpuRun& run) { return run.probe.devices(run.stop); },
      [this](const GpuResult<std::vector<Device>>& devices) { showDevices(devices); });
}

void GpuSettingsDialog::showDevices(const GpuResult<std::vector<Device>>& devices) {
  if (!devices) {
    setLook(*status_, Look::ErrorBanner);
    status_->setText(paragraphOf(devices.error()));
    return;
  }
  const int chosen = entered().device;
  device_->clear();
  for (const Device& device : *devices) {
    device_->addItem(
        QString("GPU %1: %2 · %3").arg(device.index).arg(qtText(device.name), qtText(smName(device.capability))),
        device.index);
  }
  device_->setCurrentIndex(std::max(0, device_->findData(chosen)));
  status_->setText("✓ The probe answers, and finds " + qtText(counted(std::ssize(*devices), "GPU")) + '.');
}

}  // namespace bankscope
