#include "window/launch.h"

#include <QApplication>
#include <QIcon>
#include <array>
#include <csignal>
#include <iostream>

#include "version.h"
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
  std::string program = "bankscope";
  std::array<char*, 2> arguments{program.data()};
  int count = 1;
  const QApplication application(count, arguments.data());
  QApplication::setOrganizationName("Bankscope");
  QApplication::setApplicationName("Bankscope");
  QApplication::setApplicationVersion(QString::fromUtf8(QByteArrayView(releaseVersion())));
  QApplication::setDesktopFileName("bankscope");
  QApplication::setWindowIcon(QIcon(":/bankscope.svg"));

  MainWindow::openAnother(call);
  while (RecoveryFile::orphanExists()) MainWindow::openAnother({.probe = call.probe});
  return QApplication::exec();
}

}  // namespace bankscope
