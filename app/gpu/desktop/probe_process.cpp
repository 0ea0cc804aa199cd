#include "gpu/probe_process.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>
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

constexpr auto probeName = "bankscope-probe";
constexpr qsizetype lastOutputBytes = 1024;

class ChildProcess final : public ProbeProcess {
 public:
  ~ChildProcess() override;

  /// The error is the system's reason why the program could not be started.
  tl::expected<void, std::string> start(const QString& program, const QStringList& arguments);
  bool hasEnded() override;
  void closeAndWait(std::chrono::milliseconds timeout) override;
  void writeLine(const std::string& line) override;
  tl::expected<std::string, ReadError> readLine(QDeadlineTimer deadline, const std::stop_token& stop) override;
  std::string howItEnded() const override;
  QByteArray lastOutput() override;

 private:
  void keepErrors();

  QProcess process_;
  qint64 group_ = 0;
  QByteArray errors_;
};

ChildProcess::~ChildProcess() {
#ifdef Q_OS_UNIX
  if (group_ > 0) ::kill(static_cast<pid_t>(-group_), SIGKILL);
#endif
  process_.kill();
  process_.waitForFinished();
}

tl::expected<void, std::string> ChildProcess::start(const QString& program, const QStringList& arguments) {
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

bool ChildProcess::hasEnded() { return process_.state() == QProcess::NotRunning || process_.waitForFinished(0); }

void ChildProcess::closeAndWait(std::chrono::milliseconds timeout) {
  process_.closeWriteChannel();
  process_.waitForFinished(static_cast<int>(timeout.count()));
}

void ChildProcess::writeLine(const std::string& line) { process_.write(QByteArray::fromStdString(line + '\n')); }

tl::expected<std::string, ProbeProcess::ReadError> ChildProcess::readLine(QDeadlineTimer deadline,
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

std::string ChildProcess::howItEnded() const {
  return fmt::format("{} {}",
                     process_.exitStatus() == QProcess::CrashExit ? "was killed by signal" : "ended with status",
                     process_.exitCode());
}

QByteArray ChildProcess::lastOutput() {
  keepErrors();
  const QByteArray errors = errors_.trimmed();
  return errors.isEmpty() ? process_.read(lastOutputBytes) : errors.mid(errors.lastIndexOf('\n') + 1);
}

void ChildProcess::keepErrors() { errors_ = (errors_ + process_.readAllStandardError()).right(lastOutputBytes); }

QString localProbe() {
  const QString beside = QStandardPaths::findExecutable(probeName, {QCoreApplication::applicationDirPath()});
  return beside.isEmpty() ? QStandardPaths::findExecutable(probeName) : beside;
}

}  // namespace

GpuResult<std::unique_ptr<ProbeProcess>> startProbe(const QString& command) {
  QStringList arguments = QProcess::splitCommand(command);
  const QString program = arguments.isEmpty() ? localProbe() : arguments.takeFirst();
  if (program.isEmpty()) {
    return tl::unexpected(GpuFault{"No probe", "there is no bankscope-probe beside this program or on PATH",
                                   fmt::format("Install the CUDA Toolkit and build again, or {}", useAnotherGpu)});
  }
  auto process = std::make_unique<ChildProcess>();
  if (const auto started = process->start(program, arguments); !started) {
    return tl::unexpected(GpuFault{
        "No probe", fmt::format("the probe \"{}\" cannot be started: {}", program.toStdString(), started.error()),
        "Check the probe command. A path with spaces goes in double quotes."});
  }
  return process;
}

}  // namespace bankscope
