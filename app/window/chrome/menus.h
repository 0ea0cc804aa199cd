#pragma once

#include <QKeySequence>
#include <QString>
#include <functional>

class QAction;
class QMenu;
class QWidget;

namespace bankscope {

/// The menu is emptied and filled anew each time it opens.
void fillOnOpening(QMenu& menu, std::function<void(QMenu&)> fill);
QMenu* makeLiveMenu(const QString& title, QWidget* parent, std::function<void(QMenu&)> fill);

/// Adds one of a set of alternatives to a menu. An "&" in its text is shown as it is.
QAction* addOption(QMenu& menu, const QString& text, bool chosen, std::function<void()> choose);

QAction* makeAction(const QString& text, const QKeySequence& keys, QWidget* owner, std::function<void()> run);
QAction* makeToggle(const QString& text, const QKeySequence& keys, QWidget* owner, std::function<void(bool)> set);

}  // namespace bankscope
