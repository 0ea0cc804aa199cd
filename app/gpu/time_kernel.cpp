#include "gpu/time_kernel.h"

#include <fmt/format.h>

namespace bankscope {
namespace {

GpuResult<Device> deviceOf(const GpuRun& run) {
  // A question with no requests costs nothing, and has the probe itself judge the number.
  GpuResult<protocol::Timings> answer = run.probe.time({.device = run.device}, run.stop);
  if (!answer) return tl::unexpected(answer.error());
  if (answer->device.multiprocessors > 0) return answer->device;
  return tl::unexpected(GpuFault{"The probe is too old", "this probe times requests, and cannot run a whole kernel",
                                 "Use the probe of this release."});
}

GpuResult<GridSamples> send(const GpuRun& run, const GridPlan& plan) {
  std::int64_t total = 0;
  for (const auto& part : plan.parts) total += std::ssize(*part);
  std::int64_t sent = 0;
  for (int number = 0; number < std::ssize(plan.parts); ++number) {
    const std::string& part = *plan.parts[number];
    for (std::size_t at = 0; at == 0 || at < part.size(); at += protocol::mostKeptAtOnce) {
      const protocol::Keep piece{number, part.substr(at, protocol::mostKeptAtOnce)};
      if (const GpuResult<void> kept = run.probe.keep(piece, run.stop); !kept) return tl::unexpected(kept.error());
      if (run.progress) run.progress(sent += std::ssize(piece.bytes), total);
    }
  }
  return run.probe.run(plan.job, run.stop);
}

tl::expected<GridTimes, TimingFailure> timeOn(const Device& device, const GpuRun& run, const Analysis& exact,
                                              const Analyzer& compiler, std::span<const Fix> fixes) {
  if (std::optional<Diagnostic> why = whyNotRunnable(exact)) return tl::unexpected(std::move(*why));
  tl::expected<GridPlan, Diagnostic> plan = planGrid(exact, device, run.stop);
  if (!plan) return tl::unexpected(std::move(plan.error()));
  for (const Fix& fix : fixes) {
    const Analysis fixed = analyzeFixed(exact, fix, compiler, run.stop);
    if (std::optional<Diagnostic> why = whyNotRunnable(fixed)) return tl::unexpected(std::move(*why));
    addVersion(*plan, exact, fixed);
  }
  const GpuResult<GridSamples> samples = send(run, *plan);
  if (!samples) return tl::unexpected(samples.error());
  return timesOf(std::move(plan->launch), *samples);
}

}  // namespace

Analysis compileForTiming(const SourceFile& script, Analyzer& compiler, const std::stop_token& stop) {
  Analysis exact = compiler(script, stop);
  if (exact.launch().arch.capability >= Capability{7, 5}) return exact;
  compiler.options.settings.push_back({"arch", smName(defaultArch().capability)});
  return compiler(script, stop);
}

tl::expected<GridTimes, TimingFailure> timeKernel(const GpuRun& run, const Analysis& exact, const Analyzer& compiler,
                                                  std::span<const Fix> fixes) {
  if (std::optional<Diagnostic> why = whyNotRunnable(exact)) return tl::unexpected(std::move(*why));
  const GpuResult<Device> device = deviceOf(run);
  if (!device) return tl::unexpected(device.error());
  if (exact.launch().arch.capability == device->capability) return timeOn(*device, run, exact, compiler, fixes);
  Analyzer forDevice = compiler;
  forDevice.options.settings.push_back({"arch", smName(device->capability)});
  return timeOn(*device, run, forDevice(exact.script, run.stop), forDevice, fixes);
}

}  // namespace bankscope
