#include "window/launch.h"

#include <QApplication>
#include <QIcon>
#include <array>

#include "version.h"

namespace bankscope {

std::unique_ptr<QApplication> startApplication() {
  // Qt keeps references to these.
  static std::string program = "bankscope";
  static std::array<char*, 2> arguments{program.data()};
  static int count = 1;
  auto application = std::make_unique<QApplication>(count, arguments.data());
  QApplication::setOrganizationName("Bankscope");
  QApplication::setApplicationName("Bankscope");
  QApplication::setApplicationVersion(QString::fromUtf8(QByteArrayView(releaseVersion())));
  QApplication::setDesktopFileName("bankscope");
  QApplication::setWindowIcon(QIcon(":/bankscope.svg"));
  return application;
}

}  // namespace bankscope
