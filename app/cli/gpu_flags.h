#pragma once

#include <string>

#include "cli/console.h"
#include "cli/flags.h"
#include "gpu/measure.h"

namespace bankscope::cli {

/// `--probe` and `--device`, and the GPU that they choose.
class GpuFlags {
 public:
  void declareProbe(Flags& flags);
  /// Declares both `--device` and `--probe`.
  void declare(Flags& flags);

  /// Runs `job` on the chosen GPU. If that fails, this prints why, and the command should end with `ExitStatus::NoGpu`.
  template <typename Job>
  auto use(const Console& console, Job job) const {
    Probe probe(QString::fromStdString(command_));
    auto result = job(GpuRun{.probe = probe, .device = device_});
    if (result) {
      noteBanner(console, probe);
    } else {
      printFault(console, result.error());
    }
    return result;
  }

 private:
  static void noteBanner(const Console& console, const Probe& probe);
  static void printFault(const Console& console, const GpuFault& fault);

  std::string command_;
  int device_ = 0;
};

/// If the script is analysed for a different GPU than `device`, prints a note that says so and how to switch.
void noteMismatch(const Console& console, const Arch& arch, const Device& device);

}  // namespace bankscope::cli
