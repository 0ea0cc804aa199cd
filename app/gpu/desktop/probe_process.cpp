#include "gpu/probe_process.h"

#include <csignal>
#include <utility>

#include <fmt/format.h>

#include "protocol.h"

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace bankscope {
namespace {

constexpr qsizetype lastOutputBytes = 1024;

}  // namespace

ProbeProcess::~ProbeProcess() {
#ifdef Q_OS_UNIX
  if (group_ > 0) ::kill(static_cast<pid_t>(-group_), SIGKILL);
#endif
  process_.kill();
  process_.waitForFinished();
}

tl::expected<void, std::string> ProbeProcess::start(const QString& program, const QStringList& arguments) {
#ifdef Q_OS_UNIX
  // Give the process its own session, so that a wrapper's children can be killed with it and no password prompt can
  // wait unseen on the terminal.
  process_.setChildProcessModifier([] {
    ::setsid();
#ifdef Q_OS_LINUX
    // The terminal's Ctrl+C does not reach the new session, so have the process killed when its parent dies.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  });
#endif
  process_.start(program, arguments);
  if (!process_.waitForStarted()) return tl::unexpected(process_.errorString().section(": ", -1).toStdString());
  group_ = process_.processId();
  return {};
}

bool ProbeProcess::hasEnded() { return process_.state() == QProcess::NotRunning || process_.waitForFinished(0); }

void ProbeProcess::closeAndWait(std::chrono::milliseconds timeout) {
  process_.closeWriteChannel();
  process_.waitForFinished(static_cast<int>(timeout.count()));
}

void ProbeProcess::writeLine(const std::string& line) { process_.write(QByteArray::fromStdString(line + '\n')); }

tl::expected<std::string, ProbeProcess::ReadError> ProbeProcess::readLine(QDeadlineTimer deadline,
                                                                          const std::stop_token& stop) {
  constexpr int sliceMilliseconds = 20;
  for (;;) {
    if (stop.stop_requested()) return tl::unexpected(ReadError::Stopped);
    if (deadline.hasExpired()) return tl::unexpected(ReadError::TimedOut);
    if (process_.canReadLine()) return process_.readLine().trimmed().toStdString();
    if (std::cmp_greater(process_.bytesAvailable(), protocol::longestLine))
      return tl::unexpected(ReadError::LineTooLong);
    if (process_.state() == QProcess::NotRunning) return tl::unexpected(ReadError::Ended);
    process_.waitForReadyRead(sliceMilliseconds);
    keepErrors();
  }
}

std::string ProbeProcess::howItEnded() const {
  return fmt::format("{} {}",
                     process_.exitStatus() == QProcess::CrashExit ? "was killed by signal" : "ended with status",
                     process_.exitCode());
}

QByteArray ProbeProcess::lastOutput() {
  keepErrors();
  const QByteArray errors = errors_.trimmed();
  return errors.isEmpty() ? process_.read(lastOutputBytes) : errors.mid(errors.lastIndexOf('\n') + 1);
}

void ProbeProcess::keepErrors() { errors_ = (errors_ + process_.readAllStandardError()).right(lastOutputBytes); }

}  // namespace bankscope
