#include <QApplication>
#include <QTemporaryDir>

#include <gmock/gmock.h>

int main(int argc, char** argv) {
  // Tests never see or change the user's own preferences, recovered text and cached builds.
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(variable, home.path().toLocal8Bit());
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  // Every menu that opens would warn that this platform cannot raise or grab.
  static const QtMessageHandler usual =
      qInstallMessageHandler([](QtMsgType type, const auto& context, const QString& text) {
        if (!text.startsWith("This plugin does not support")) usual(type, context, text);
      });
  testing::InitGoogleMock(&argc, argv);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Bankscope");
  QApplication::setApplicationName("Bankscope");
  return RUN_ALL_TESTS();
}
