#include "window/preferences.h"

#include <QGuiApplication>
#include <QPalette>
#include <QSettings>

#include "figure/names.h"
#include "window/chrome/widgets.h"

namespace bankscope::preferences {
namespace {

constexpr int mostRecentFiles = 10;

}  // namespace

ThemeKind theme() {
  const bool darkDesktop = QGuiApplication::palette().window().color().lightness() < 128;
  return valueIn<ThemeKind>(themeNames, QSettings().value("window/theme").toString().toStdString())
      .value_or(darkDesktop ? ThemeKind::Dark : ThemeKind::Light);
}

void setTheme(ThemeKind theme) { QSettings().setValue("window/theme", qtText(nameIn(themeNames, theme))); }

QStringList recentFiles() { return QSettings().value("window/recentFiles").toStringList(); }

void addRecentFile(const QString& path) {
  QStringList files = recentFiles();
  files.removeAll(path);
  files.prepend(path);
  QSettings().setValue("window/recentFiles", files.mid(0, mostRecentFiles));
}

QString lessonFolder() { return QSettings().value("window/lessonFolder").toString(); }
void setLessonFolder(const QString& folder) { QSettings().setValue("window/lessonFolder", folder); }

QByteArray layout(const QString& part) { return QSettings().value("layout/" + part).toByteArray(); }
void setLayout(const QString& part, const QByteArray& state) { QSettings().setValue("layout/" + part, state); }

}  // namespace bankscope::preferences
