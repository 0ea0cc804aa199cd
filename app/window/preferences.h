#pragma once

#include <QByteArray>
#include <QStringList>
#include <QVariant>
#include <optional>
#include <string>

#include "figure/theme.h"

// What is remembered between runs. Keys are only ever added, so every release reads an earlier one's.

namespace bankscope::preferences {

/// Says why the file of preferences is left alone, if it is.
std::optional<QString> whyUnused();

/// These two are for code that keeps preferences of its own. Each key has a group, as in "gpu/device".
QVariant stored(const QString& key, const QVariant& otherwise = {});
void store(const QString& key, const QVariant& value);

/// Until the user chooses a theme, this returns the one that is closer to the desktop's.
ThemeKind theme();
void setTheme(ThemeKind theme);

/// The newest file comes first.
QStringList recentFiles();
void addRecentFile(const QString& path);

/// The text of settings that a file of machine code last had. It is kept for as long as the file is a recent one.
std::optional<std::string> settingsFor(const QString& path);
void setSettingsFor(const QString& path, const std::string& text);

/// The folder of a teacher's own lessons. It is empty if none has been opened.
QString lessonFolder();
void setLessonFolder(const QString& folder);

/// The saved state of one part of the window; empty if there is none.
QByteArray layout(const QString& part);
void setLayout(const QString& part, const QByteArray& state);

}  // namespace bankscope::preferences
