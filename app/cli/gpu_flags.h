#pragma once

#include <string>

#include "cli/console.h"
#include "cli/flags.h"
#include "gpu/time_kernel.h"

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

  /// Times a kernel and its fixes. A fault of the GPU is printed here, and an error of the script is left to the
  /// caller.
  tl::expected<GridTimes, TimingFailure> time(const Console& console, const Analysis& exact, const Analyzer& compiler,
                                              std::span<const Fix> fixes = {}) const;

 private:
  static void noteBanner(const Console& console, const Probe& probe);
  static void printFault(const Console& console, const GpuFault& fault);

  std::string command_;
  int device_ = 0;
};

/// If the script is analysed for a different GPU than `device`, prints a note that says so and how to switch.
void noteMismatch(const Console& console, const Arch& arch, const Device& device);

}  // namespace bankscope::cli
