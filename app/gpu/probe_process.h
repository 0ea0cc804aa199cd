#pragma once

#include <QDeadlineTimer>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "gpu/probe.h"

namespace bankscope {

/// A child process that exchanges lines of text with this one. The destructor kills it and everything that it started.
class ProbeProcess {
 public:
  /// Why `readLine` returned no line.
  enum class ReadError : std::uint8_t { Ended, TimedOut, Stopped, LineTooLong };

  virtual ~ProbeProcess() = default;

  virtual bool hasEnded() = 0;
  /// Closes the process's input, and waits up to `timeout` for it to exit by itself.
  virtual void closeAndWait(std::chrono::milliseconds timeout) = 0;

  virtual void writeLine(const std::string& line) = 0;
  /// Blocks, but notices a stop within 20 ms.
  virtual tl::expected<std::string, ReadError> readLine(QDeadlineTimer deadline, const std::stop_token& stop) = 0;

  /// "ended with status 255", "was killed by signal 11"
  virtual std::string howItEnded() const = 0;
  /// Returns the last line that the process wrote to standard error, or else any unfinished line on its standard
  /// output.
  virtual QByteArray lastOutput() = 0;
};

/// Starts the command, or this machine's probe if that is empty.
GpuResult<std::unique_ptr<ProbeProcess>> startProbe(const QString& command);

/// The end of a sentence of advice.
inline constexpr auto useAnotherGpu =
    R"(use another machine's GPU with a probe command such as "ssh HOST bankscope-probe".)";

}  // namespace bankscope
