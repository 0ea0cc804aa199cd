#include "cli/support/command.h"

#include <QProcess>
#include <sstream>
#include <stdexcept>

#include "cli/command_line.h"
#include "support/files.h"

namespace bankscope::test {

CommandResult runCommand(const std::vector<std::string>& arguments, const std::string& input) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::runCommandLine(arguments, {in, out, err}, [](const io::WindowCall&) -> int {
    throw std::logic_error("the call would open the window");
  });
  return {status, out.str(), err.str()};
}

CommandResult runProgram(const std::vector<std::string>& arguments, const std::string& input) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);

  QProcess process;
  process.setProcessEnvironment(environment);
  process.start(QString::fromStdString(programPath("bankscope").string()), words);
  process.write(QByteArray::fromStdString(input));
  process.closeWriteChannel();
  constexpr int patienceMs = 120'000;
  const bool exited = process.waitForFinished(patienceMs) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

}  // namespace bankscope::test
