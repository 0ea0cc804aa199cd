#pragma once

class QMenu;
class QWidget;

namespace bankscope {

class MainWindow;

/// Gives the window its menus and shortcuts, and returns the bar of buttons for the commonest of them.
QWidget* installCommands(MainWindow& window, QMenu& lessons);

}  // namespace bankscope
