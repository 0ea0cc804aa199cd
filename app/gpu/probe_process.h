#pragma once

#include <QDeadlineTimer>
#include <QProcess>
#include <chrono>
#include <cstdint>
#include <stop_token>
#include <string>

#include <tl/expected.hpp>

namespace bankscope {

/// A child process that exchanges lines of text with this one. The destructor kills it and everything that it started.
class ProbeProcess {
 public:
  /// Why `readLine` returned no line.
  enum class ReadError : std::uint8_t { Ended, TimedOut, Stopped, LineTooLong };

  ProbeProcess() = default;
  ProbeProcess(const ProbeProcess&) = delete;
  ProbeProcess& operator=(const ProbeProcess&) = delete;
  ~ProbeProcess();

  /// The error is the system's reason why the program could not be started.
  tl::expected<void, std::string> start(const QString& program, const QStringList& arguments);
  bool hasEnded();
  /// Closes the process's input, and waits up to `timeout` for it to exit by itself.
  void closeAndWait(std::chrono::milliseconds timeout);

  void writeLine(const std::string& line);
  /// Blocks, but notices a stop within 20 ms.
  tl::expected<std::string, ReadError> readLine(QDeadlineTimer deadline, const std::stop_token& stop);

  /// "ended with status 255", "was killed by signal 11"
  std::string howItEnded() const;
  /// Returns the last line that the process wrote to standard error, or else any unfinished line on its standard
  /// output.
  QByteArray lastOutput();

 private:
  void keepErrors();

  QProcess process_;
  qint64 group_ = 0;
  QByteArray errors_;
};

}  // namespace bankscope
