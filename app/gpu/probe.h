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
  /// What happened, in lower case and without a full stop, as a diagnostic's.
  std::string cause;
  /// What to do, in whole sentences.
  std::string advice;
};

/// The cause and the advice: "No NVIDIA driver is installed. Install…"
QString paragraphOf(const GpuFault& fault);

template <typename Value>
using GpuResult = tl::expected<Value, GpuFault>;

/// How long a probe may be silent before it is ended.
struct ProbeTimeouts {
  /// From its start, logging in to another machine included.
  std::chrono::milliseconds greeting = std::chrono::seconds(10);
  /// For each answer. The first also wakes the driver.
  std::chrono::milliseconds answer = std::chrono::seconds(15);
};

/// The probe's client. It starts the probe when first asked and keeps it warm; after a fault it ends it, and the next
/// call starts another. Calls block, and must all come from one thread.
class Probe {
 public:
  /// `command` is split at spaces outside double quotes, and no shell sees it. Empty means this machine's probe.
  explicit Probe(QString command = {}, ProbeTimeouts timeouts = {});
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  const QString& command() const { return command_; }
  /// The first line that the command printed before the probe spoke, such as a login banner's, or empty.
  const std::string& banner() const { return banner_; }

  /// At least one.
  GpuResult<std::vector<Device>> devices(const std::stop_token& stop = {});
  /// Latencies are as the probe gives them, with the GPU's own base in them.
  GpuResult<protocol::Timings> time(const protocol::Measure& question, const std::stop_token& stop = {});

 private:
  GpuResult<void> start(const std::stop_token& stop);
  GpuResult<void> awaitGreeting(const std::stop_token& stop);
  GpuResult<protocol::Answer> ask(const protocol::Question& question, const std::stop_token& stop);
  /// Ends the process.
  tl::unexpected<GpuFault> fail(GpuFault fault);

  QString command_;
  ProbeTimeouts timeouts_;
  std::unique_ptr<ProbeProcess> process_;
  std::string banner_;
};

}  // namespace bankscope
