#pragma once

#include <QByteArray>
#include <QStringList>
#include <QVariant>

#include "figure/theme.h"

// What is remembered between runs. Keys are only ever added, so every release reads an earlier one's.

namespace bankscope::preferences {

/// For the parts that keep settings of their own, each under a group: "gpu/device".
QVariant stored(const QString& key, const QVariant& otherwise = {});
void store(const QString& key, const QVariant& value);

/// Until the user chooses, the one nearer to the desktop's.
ThemeKind theme();
void setTheme(ThemeKind theme);

/// Newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);

/// A teacher's own lessons; empty if none were opened.
QString lessonFolder();
void setLessonFolder(const QString& folder);

/// The saved state of one part of the window; empty if there is none.
QByteArray layout(const QString& part);
void setLayout(const QString& part, const QByteArray& state);

}  // namespace bankscope::preferences
