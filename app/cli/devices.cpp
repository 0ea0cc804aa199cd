#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/gpu_flags.h"
#include "io/json.h"
#include "io/terminal_text.h"
#include "json_forms.h"
#include "trace/numbers.h"

namespace bankscope::cli {
namespace {

constexpr int devicesFormat = 1;

void printDevicesJson(std::ostream& stream, const std::vector<Device>& devices) {
  io::Json list = io::Json::array();
  for (const Device& device : devices) list.push_back(protocol::jsonOf(device));
  io::printJson(stream, {{"format", devicesFormat}, {"devices", std::move(list)}});
}

void printDevices(std::ostream& stream, const std::vector<Device>& devices) {
  constexpr auto left = io::Table::Align::Left;
  io::Table table{.columns = {{"device"}, {"name", left}, {"arch", left}, {"shared bytes a block"}, {"driver", left}}};
  for (const Device& device : devices) {
    table.rows.push_back({std::to_string(device.index), device.name, smName(device.capability),
                          grouped(device.sharedBytes), "CUDA " + device.driver});
  }
  table.print(stream);
}

class DevicesCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the list as JSON", turnsOn(json_)});
    gpu_.declareProbe(flags);
  }

  QtApplication qtApplication() const override { return QtApplication::Core; }

  ExitStatus run(const Console& console) override {
    const auto devices = gpu_.use(console, [](const GpuRun& run) { return run.probe.devices(); });
    if (!devices) return ExitStatus::NoGpu;
    (json_ ? printDevicesJson : printDevices)(console.out, *devices);
    return ExitStatus::Done;
  }

 private:
  GpuFlags gpu_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeDevicesCommand() { return std::make_unique<DevicesCommand>(); }

}  // namespace bankscope::cli
