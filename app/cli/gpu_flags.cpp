#include "cli/gpu_flags.h"

#include <optional>
#include <ostream>

#include <fmt/format.h>

#include "replay/wording.h"

namespace bankscope::cli {

void GpuFlags::declareProbe(Flags& flags) {
  flags.push_back({"--probe", "COMMAND",
                   R"(Starts the probe, such as "ssh HOST bankscope-probe" (default: the local one))",
                   textInto(command_)});
}

void GpuFlags::declare(Flags& flags) {
  flags.push_back({"--device", "N", "Which GPU, as `devices` numbers them (default 0)", integerInto(device_)});
  declareProbe(flags);
}

tl::expected<GridTimes, TimingFailure> GpuFlags::time(const Console& console, const Analysis& exact,
                                                      const Analyzer& compiler, std::span<const Fix> fixes) const {
  Probe probe(QString::fromStdString(command_));
  auto times = timeKernel({.probe = probe, .device = device_}, exact, compiler, fixes);
  if (times) {
    noteBanner(console, probe);
  } else if (const auto* fault = std::get_if<GpuFault>(&times.error())) {
    printFault(console, *fault);
  }
  return times;
}

void GpuFlags::noteBanner(const Console& console, const Probe& probe) {
  if (probe.banner().empty()) return;
  console.note(fmt::format("skipped what the probe command printed first: \"{}\"", probe.banner()));
}

void GpuFlags::printFault(const Console& console, const GpuFault& fault) {
  console.fail(fault.cause);
  console.err << "  " << fault.advice << '\n';
}

void noteMismatch(const Console& console, const Arch& arch, const Device& device) {
  std::optional<std::string> mismatch = mismatchSentence(arch, device);
  if (!mismatch) return;
  if (archOf(device.capability))
    *mismatch += fmt::format(" To predict for it, add --arch {}.", smName(device.capability));
  console.note(*mismatch);
}

}  // namespace bankscope::cli
