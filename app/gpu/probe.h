#pragma once

#include <QString>
#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "protocol.h"

namespace bankscope {

class ProbeProcess;

/// Why no GPU could be used.
struct GpuFault {
  /// A few words: "No NVIDIA driver".
  std::string title;
  /// What happened, in lower case and without a full stop, like a diagnostic's message.
  std::string cause;
  /// What to do, in whole sentences.
  std::string advice;
};

/// The cause and the advice: "No NVIDIA driver is installed. Install…"
QString paragraphOf(const GpuFault& fault);

template <typename Value>
using GpuResult = tl::expected<Value, GpuFault>;

/// How long to wait for the probe before killing it.
struct ProbeTimeouts {
  /// The wait for its greeting, which includes any login to another machine.
  std::chrono::milliseconds greeting = std::chrono::seconds(10);
  /// The wait for each answer. The first answer also has to wake the driver.
  std::chrono::milliseconds answer = std::chrono::seconds(15);
};

/// The probe's client. It starts the probe on first use and keeps it running. After a fault it kills the probe, and the
/// next call starts another. Calls block, and must all come from one thread.
class Probe {
 public:
  /// `command` is split at spaces outside double quotes, and no shell sees it. Empty means this machine's probe.
  explicit Probe(QString command = {}, ProbeTimeouts timeouts = {});
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  const QString& command() const { return command_; }
  /// The first line that the command printed before the probe's greeting, such as a login banner. It is empty if there
  /// was none.
  const std::string& banner() const { return banner_; }

  /// On success, the list has at least one device.
  GpuResult<std::vector<Device>> devices(const std::stop_token& stop = {});
  /// Latencies are the probe's raw values, which include the GPU's base latency.
  GpuResult<protocol::Timings> time(const protocol::Measure& question, const std::stop_token& stop = {});
  /// Sends bytes for the next job.
  GpuResult<void> keep(const protocol::Keep& bytes, const std::stop_token& stop);
  GpuResult<GridSamples> run(const GridJob& job, const std::stop_token& stop);

 private:
  GpuResult<void> start(const std::stop_token& stop);
  GpuResult<void> awaitGreeting(const std::stop_token& stop);
  GpuResult<protocol::Answer> ask(const protocol::Question& question, const std::stop_token& stop);
  /// Kills the process, and returns the fault as an error.
  tl::unexpected<GpuFault> fail(GpuFault fault);

  QString command_;
  ProbeTimeouts timeouts_;
  std::unique_ptr<ProbeProcess> process_;
  std::string banner_;
};

}  // namespace bankscope
