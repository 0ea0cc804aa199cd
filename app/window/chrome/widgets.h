#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <map>

#include "window/chrome/plain_text.h"

// The small parts that panels are made of. Their colours come from the style sheet, so they follow the theme.

namespace bankscope {

enum class Look : std::uint8_t {
  Plain,
  /// These two are for labels.
  Title,
  Muted,
  /// These two are for labels on a tinted background.
  ErrorBanner,
  NoteBanner,
  /// These three are for frames: a panel on the page, a box inside a panel, and a line between two parts.
  Card,
  Inset,
  Rule,
  /// These two are for buttons.
  Primary,
  Small,
};

void setLook(QWidget& widget, Look look);

/// The label's text is never interpreted as HTML.
QLabel* makeLabel(const QString& text = {}, Look look = Look::Plain);
/// Makes a plain-text label that wraps and whose text can be selected.
QLabel* makeParagraph(const QString& text = {}, Look look = Look::Plain);
QFrame* makeFrame(Look look);
QTabBar* makeTabs(const QStringList& titles, const QString& accessibleName);
QScrollArea* makeScroller(QWidget* content);

/// The text is its accessible name too.
QPushButton* makeButton(const QString& text, Look look = Look::Plain);
/// Makes a button that follows the action's state and tooltip. It also follows the action's text, unless `text` is
/// given.
QPushButton* makeButton(QAction& action, const QString& text = {}, Look look = Look::Plain);
/// Makes a button that opens the menu, with an arrow after its text.
QPushButton* makeMenuButton(const QString& text, QMenu* menu, Look look = Look::Plain);
void setMenuButtonText(QPushButton& button, const QString& text);

/// These make the layout of `owner`, or a layout to nest in another if `owner` is null.
QBoxLayout* makeColumn(QWidget* owner, QMargins margins = {}, int spacing = 0);
QBoxLayout* makeRow(QWidget* owner, QMargins margins = {}, int spacing = 0);

/// Wraps the row in a widget, with a horizontal line above it.
QWidget* makeFooter(QLayout* row);

/// Hides the layout's widgets at once and deletes them later, so that it is safe to call from one of their own signals.
void clearLayout(QLayout& layout);

/// Shows a modal question and returns the answer. Both texts are shown as plain text.
QMessageBox::StandardButton ask(QWidget* parent, const QString& text, const QString& detail,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton,
                                const std::map<QMessageBox::StandardButton, QString>& labels = {});

/// Opens the dialog without blocking. It deletes itself when it closes.
void openDialog(QDialog* dialog);

void showError(QWidget* parent, const QString& text, const QString& detail);

}  // namespace bankscope
