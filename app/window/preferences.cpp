#include "window/preferences.h"

#include <QGuiApplication>
#include <QPalette>
#include <QSettings>

namespace bankscope::preferences {
namespace {

constexpr int format = 1;
constexpr int mostRecentFiles = 10;

}  // namespace

QVariant stored(const QString& key, const QVariant& otherwise) { return QSettings().value(key, otherwise); }

void store(const QString& key, const QVariant& value) {
  QSettings settings;
  settings.setValue("format", format);
  settings.setValue(key, value);
}

ThemeKind theme() {
  const QVariant chosen = stored("window/theme");
  const bool dark =
      chosen.isValid() ? chosen.toString() == "dark" : QGuiApplication::palette().window().color().lightness() < 128;
  return dark ? ThemeKind::Dark : ThemeKind::Light;
}

void setTheme(ThemeKind theme) { store("window/theme", theme == ThemeKind::Dark ? "dark" : "light"); }

QStringList recentFiles() { return stored("window/recentFiles").toStringList(); }

void addRecentFile(const QString& path) {
  QStringList files = recentFiles();
  files.removeAll(path);
  files.prepend(path);
  store("window/recentFiles", files.mid(0, mostRecentFiles));
}

std::optional<std::string> settingsFor(const QString& path) {
  const QVariant text = stored("machineCode/settings").toMap().value(path);
  return text.isValid() ? std::optional(text.toString().toStdString()) : std::nullopt;
}

void setSettingsFor(const QString& path, const std::string& text) {
  const QVariantMap before = stored("machineCode/settings").toMap();
  QVariantMap kept;
  for (const QString& recent : recentFiles()) {
    if (before.contains(recent)) kept[recent] = before[recent];
  }
  kept[path] = QString::fromStdString(text);
  store("machineCode/settings", kept);
}

QString lessonFolder() { return stored("window/lessonFolder").toString(); }
void setLessonFolder(const QString& folder) { store("window/lessonFolder", folder); }

QByteArray layout(const QString& part) { return stored("layout/" + part).toByteArray(); }
void setLayout(const QString& part, const QByteArray& state) { store("layout/" + part, state); }

}  // namespace bankscope::preferences
