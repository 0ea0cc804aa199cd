#include "gpu/probe.h"

#include <fmt/format.h>

#include "gpu/probe_process.h"

namespace bankscope {
namespace {

using ReadError = ProbeProcess::ReadError;

/// This is more than any login banner takes.
constexpr std::size_t mostBannerBytes = std::size_t{16} << 10;
constexpr auto useThisRelease = "Use the probe of this release.";
constexpr auto checkCommand = "Check that the probe command starts bankscope-probe, and asks for no password.";

/// Shortens another program's output and makes it safe to show.
std::string excerpt(std::string_view bytes) {
  constexpr qsizetype longest = 120;
  constexpr std::size_t mostBytesRead = 1024;
  QString text = QString::fromUtf8(QByteArrayView(bytes.substr(0, mostBytesRead))).simplified();
  std::ranges::replace_if(text, [](QChar letter) { return !letter.isPrint(); }, QChar::ReplacementCharacter);
  return (text.size() > longest ? text.left(longest) + "…" : text).toStdString();
}

GpuFault garbage(std::string_view said) {
  return {"The probe printed garbage",
          fmt::format("the probe printed \"{}\", which is not its protocol", excerpt(said)), checkCommand};
}

GpuFault faultOf(ReadError error, ProbeProcess& process, std::chrono::milliseconds timeout, const std::string& banner) {
  const std::string lastOutput = excerpt(process.lastOutput().toStdString());
  const std::string& said = lastOutput.empty() ? banner : lastOutput;
  const std::string quote = said.empty() ? "" : fmt::format(" after printing \"{}\"", said);
  switch (error) {
    case ReadError::Ended:
      return {"The probe ended", fmt::format("the probe {}{}", process.howItEnded(), quote), checkCommand};
    case ReadError::TimedOut:
      return {"The probe does not answer",
              fmt::format("the probe gave no answer within {:g} s{}, and was ended", timeout.count() / 1000.0, quote),
              checkCommand};
    case ReadError::LineTooLong:
      return garbage(said);
    case ReadError::Stopped:
      break;
  }
  return {"Cancelled", "the measurement was cancelled", ""};
}

GpuFault faultOf(const protocol::Failure& failure) {
  using Code = protocol::Failure::Code;
  std::string cause = excerpt(failure.message);
  switch (failure.code) {
    case Code::NoDriver:
      return {"No NVIDIA driver", cause, fmt::format("Install NVIDIA's driver, or {}", useAnotherGpu)};
    case Code::OldDriver:
      return {"The NVIDIA driver is too old", cause, "Update the driver, or build the probe with that CUDA Toolkit."};
    case Code::NoGpu:
      return {"No NVIDIA GPU", cause, fmt::format("Check nvidia-smi and CUDA_VISIBLE_DEVICES, or {}", useAnotherGpu)};
    case Code::NoSuchDevice:
      return {"No such GPU", cause, "Choose another device."};
    case Code::BadQuestion:
      return {"The probe refused", "the probe did not take the question: " + cause, useThisRelease};
    case Code::KernelFault:
      return {
          "The kernel failed", cause,
          "Check its grid and its arguments. If a buffer is too small, give its size with buffer_bytes(NAME, BYTES)."};
    case Code::KernelTimeout:
      return {"The kernel does not end", cause + ", and was stopped",
              "Give it less work, and see that no loop waits for a value in a buffer."};
    case Code::GpuFault:
      break;
  }
  // The probe names CUDA's error, in every release.
  if (failure.message.find("cudaErrorNoKernelImageForDevice") != std::string::npos) {
    return {"The probe has no code for this GPU", cause,
            "The GPU is older than the probe's CUDA Toolkit supports. Build the probe with CUDA 12 for a Maxwell, "
            "Pascal or Volta GPU."};
  }
  return {"The GPU failed", cause, "Try again, and see nvidia-smi if it lasts."};
}

}  // namespace

QString paragraphOf(const GpuFault& fault) {
  const QString cause = QString::fromStdString(fault.cause);
  return cause.left(1).toUpper() + cause.mid(1) + ". " + QString::fromStdString(fault.advice);
}

Probe::Probe(QString command, ProbeTimeouts timeouts) : command_(std::move(command)), timeouts_(timeouts) {}

Probe::~Probe() {
  // A profiler that wraps the probe writes its report only if the probe exits normally.
  if (process_) process_->closeAndWait(std::chrono::seconds(2));
}

GpuResult<std::vector<Device>> Probe::devices(const std::stop_token& stop) {
  auto answer = ask(protocol::ListDevices{}, stop);
  if (!answer) return tl::unexpected(answer.error());
  auto* devices = std::get_if<std::vector<Device>>(&*answer);
  if (devices == nullptr || devices->empty()) return fail(garbage(protocol::lineOf(*answer)));
  return std::move(*devices);
}

GpuResult<protocol::Timings> Probe::time(const protocol::Measure& question, const std::stop_token& stop) {
  auto answer = ask(question, stop);
  if (!answer) return tl::unexpected(answer.error());
  auto* timings = std::get_if<protocol::Timings>(&*answer);
  if (timings == nullptr || timings->timings.size() != question.requests.size()) {
    return fail(garbage(protocol::lineOf(*answer)));
  }
  return std::move(*timings);
}

GpuResult<void> Probe::keep(const protocol::Keep& bytes, const std::stop_token& stop) {
  const auto answer = ask(bytes, stop);
  if (!answer) return tl::unexpected(answer.error());
  if (!std::holds_alternative<protocol::Kept>(*answer)) return fail(garbage(protocol::lineOf(*answer)));
  return {};
}

GpuResult<GridSamples> Probe::run(const GridJob& job, const std::stop_token& stop) {
  auto answer = ask(job, stop);
  if (!answer) return tl::unexpected(answer.error());
  auto* samples = std::get_if<GridSamples>(&*answer);
  if (samples == nullptr || samples->kernels.size() != job.kernels.size() ||
      samples->inputs.size() != job.buffers.size())
    return fail(garbage(protocol::lineOf(*answer)));
  return std::move(*samples);
}

GpuResult<void> Probe::start(const std::stop_token& stop) {
  auto started = startProbe(command_);
  if (!started) return fail(started.error());
  process_ = std::move(*started);
  return awaitGreeting(stop);
}

GpuResult<void> Probe::awaitGreeting(const std::stop_token& stop) {
  const QDeadlineTimer deadline(timeouts_.greeting);
  banner_.clear();
  for (std::size_t skipped = 0; skipped <= mostBannerBytes;) {
    const auto line = process_->readLine(deadline, stop);
    if (!line) return fail(faultOf(line.error(), *process_, timeouts_.greeting, banner_));
    // The greeting may start in the middle of a line, if a banner did not end with a newline.
    const std::size_t brace = std::min(line->find("{\""), line->size());
    if (const std::optional<int> version = protocol::versionIn(line->substr(brace))) {
      if (*version == protocol::version) return {};
      return fail({"The probe is of another version",
                   fmt::format("the probe speaks version {} of the protocol, and this program version {}", *version,
                               protocol::version),
                   useThisRelease});
    }
    if (banner_.empty()) banner_ = excerpt(*line);
    skipped += line->size() + 1;
  }
  return fail(garbage(banner_));
}

GpuResult<protocol::Answer> Probe::ask(const protocol::Question& question, const std::stop_token& stop) {
  if (!process_ || process_->hasEnded()) {
    if (const auto started = start(stop); !started) return tl::unexpected(started.error());
  }
  process_->writeLine(protocol::lineOf(question));
  // The probe itself gives up on a launch that takes too long, and a slow kernel is launched at most seven times.
  const auto* job = std::get_if<GridJob>(&question);
  const std::chrono::milliseconds timeout =
      timeouts_.answer + std::chrono::seconds(job != nullptr ? 7 * longestLaunchSeconds * std::ssize(job->kernels) : 0);
  const auto line = process_->readLine(QDeadlineTimer(timeout), stop);
  if (!line) return fail(faultOf(line.error(), *process_, timeout, {}));
  std::optional<protocol::Answer> answer = protocol::answerIn(*line);
  if (!answer) return fail(garbage(*line));
  // A GPU fault, like a missing driver, persists for the life of a process, so the next call needs a new one.
  if (const auto* failure = std::get_if<protocol::Failure>(&*answer)) return fail(faultOf(*failure));
  return std::move(*answer);
}

tl::unexpected<GpuFault> Probe::fail(GpuFault fault) {
  process_.reset();
  return tl::unexpected(std::move(fault));
}

}  // namespace bankscope
