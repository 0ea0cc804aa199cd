#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>

#include "window/chrome/plain_text.h"

// The small parts that panels are made of. Their colours come from the style sheet, so they follow the theme.

namespace bankscope {

enum class Look : std::uint8_t {
  Plain,
  /// Labels.
  Title,
  Muted,
  /// Labels on a tinted ground.
  ErrorBanner,
  NoteBanner,
  /// Frames: a panel on the page, a box inside one, and a line between two parts.
  Card,
  Inset,
  Rule,
  /// Buttons.
  Primary,
  Small,
};

void setLook(QWidget& widget, Look look);

/// Its text is never taken for markup.
QLabel* makeLabel(const QString& text = {}, Look look = Look::Plain);
/// The same, wrapped and selectable.
QLabel* makeParagraph(const QString& text = {}, Look look = Look::Plain);
QFrame* makeFrame(Look look);
QTabBar* makeTabs(const QStringList& titles, const QString& accessibleName);
QScrollArea* makeScroller(QWidget* content);

/// The text is its accessible name too.
QPushButton* makeButton(const QString& text, Look look = Look::Plain);
/// Follows the action's state and tooltip, and its text unless given one.
QPushButton* makeButton(QAction& action, const QString& text = {}, Look look = Look::Plain);
/// Shows the menu, and an arrow after its text.
QPushButton* makeMenuButton(const QString& text, QMenu* menu, Look look = Look::Plain);
void setMenuButtonText(QPushButton& button, const QString& text);

/// The widget's layout, or a free one without a widget.
QBoxLayout* makeColumn(QWidget* owner, QMargins margins = {}, int spacing = 0);
QBoxLayout* makeRow(QWidget* owner, QMargins margins = {}, int spacing = 0);

/// The row, with a rule above it.
QWidget* makeFooter(QLayout* row);

/// Hides its widgets at once, and deletes them once their own signals have returned.
void clearLayout(QLayout& layout);

/// Waits for the answer. Neither text is taken for markup. Return gives `usual`.
QMessageBox::StandardButton ask(QWidget* parent, const QString& text, const QString& detail,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton);

/// Does not wait. The dialog deletes itself when it closes.
void openDialog(QDialog* dialog);

void showError(QWidget* parent, const QString& text, const QString& detail);

}  // namespace bankscope
