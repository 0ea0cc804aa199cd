#include "window/launch.h"

#include <QApplication>
#include <csignal>
#include <iostream>

#include "window/main_window.h"

namespace bankscope {

int runWindow(const io::WindowCall& call) {
#ifdef Q_OS_LINUX
  // Without a display, Qt would abort with misleading advice about plugins.
  if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY") &&
      !qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
    std::cerr << "bankscope: error: there is no display to open the window on; 'bankscope --help' lists the commands "
                 "that need none\n";
    return static_cast<int>(Outcome::Broken);
  }
#endif
  // A pipe whose reader has gone must give an error, and not end the program with its unsaved text.
  std::signal(SIGPIPE, SIG_IGN);
  const std::unique_ptr<QApplication> application = startApplication();

  MainWindow::openAnother(call);
  while (RecoveryFile::orphanExists()) MainWindow::openAnother({.probe = call.probe});
  return QApplication::exec();
}

}  // namespace bankscope
