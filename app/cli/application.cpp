#include "cli/application.h"

#include <QApplication>
#include <array>
#include <string>

namespace bankscope::cli {
namespace {

/// In a bare shell Qt warns that XDG_RUNTIME_DIR is not set, which no command needs.
void dropRuntimeFolderWarning() {
  static const QtMessageHandler next =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
        if (!message.contains(u"XDG_RUNTIME_DIR")) next(type, context, message);
      });
}

}  // namespace

std::unique_ptr<QCoreApplication> applicationFor(QtApplication kind) {
  if (kind == QtApplication::None || QCoreApplication::instance() != nullptr) return nullptr;
  // Qt keeps references to these.
  static std::string name = "bankscope";
  static std::array<char*, 2> words{name.data(), nullptr};
  static int count = 1;
  if (kind == QtApplication::Core) return std::make_unique<QCoreApplication>(count, words.data());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  dropRuntimeFolderWarning();
  // A figure must not depend on the desktop's theme. Plots are widgets, so a QGuiApplication would not do.
  QApplication::setDesktopSettingsAware(false);
  return std::make_unique<QApplication>(count, words.data());
}

}  // namespace bankscope::cli
