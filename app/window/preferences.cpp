#include "window/preferences.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QPalette>
#include <QSettings>
#include <QStandardPaths>

namespace bankscope::preferences {
namespace {

constexpr int format = 1;
constexpr int mostRecentFiles = 10;
constexpr qint64 fileBytesLimit = 1 << 20;
/// The settings of all the recent files together stay well within that.
constexpr std::size_t settingsBytesLimit = 16 << 10;

}  // namespace

std::optional<QString> whyUnused() {
  // QSettings cannot be asked for the name, since it parses the file as soon as it is made.
  const QFileInfo file(QString("%1/%2/%3.conf")
                           .arg(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation),
                                QCoreApplication::organizationName(), QCoreApplication::applicationName()));
  if (file.size() <= fileBytesLimit) return std::nullopt;
  return "Preferences are neither read nor saved, since " + file.filePath() + " is larger than the limit of 1 MiB.";
}

QVariant stored(const QString& key, const QVariant& otherwise) {
  return whyUnused() ? otherwise : QSettings().value(key, otherwise);
}

void store(const QString& key, const QVariant& value) {
  if (whyUnused()) return;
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
  // A name that is not UTF-8 would come back from the preferences as another.
  if (!path.isValidUtf16()) return;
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
  if (text.size() <= settingsBytesLimit) kept[path] = QString::fromStdString(text);
  store("machineCode/settings", kept);
}

QString lessonFolder() { return stored("window/lessonFolder").toString(); }
void setLessonFolder(const QString& folder) { store("window/lessonFolder", folder); }

QByteArray layout(const QString& part) { return stored("layout/" + part).toByteArray(); }
void setLayout(const QString& part, const QByteArray& state) { store("layout/" + part, state); }

}  // namespace bankscope::preferences
