#pragma once

#include <QDeadlineTimer>
#include <QProcess>
#include <chrono>
#include <cstdint>
#include <stop_token>
#include <string>

#include <tl/expected.hpp>

namespace bankscope {

/// A running program that is spoken to in lines. It ends with this object, and so does all that it started.
class ProbeProcess {
 public:
  /// Why no line came.
  enum class ReadError : std::uint8_t { Ended, TimedOut, Stopped, LineTooLong };

  ProbeProcess() = default;
  ProbeProcess(const ProbeProcess&) = delete;
  ProbeProcess& operator=(const ProbeProcess&) = delete;
  ~ProbeProcess();

  /// Gives the system's reason if it could not.
  tl::expected<void, std::string> start(const QString& program, const QStringList& arguments);
  bool hasEnded();
  /// Closes its input, and gives it a moment to end by itself.
  void closeAndWait(std::chrono::milliseconds timeout);

  void writeLine(const std::string& line);
  /// Blocks, but notices a stop within 20 ms.
  tl::expected<std::string, ReadError> readLine(QDeadlineTimer deadline, const std::stop_token& stop);

  /// "ended with status 255", "was killed by signal 11"
  std::string howItEnded() const;
  /// The last of what it wrote to standard error, or else any line that it left unfinished.
  QByteArray lastOutput();

 private:
  void keepErrors();

  QProcess process_;
  qint64 group_ = 0;
  QByteArray errors_;
};

}  // namespace bankscope
