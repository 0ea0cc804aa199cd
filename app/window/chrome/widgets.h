#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <functional>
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

// No dialog blocks, since a browser cannot wait for one. Each calls back when it has been answered.

/// The dialog is modal to its window, and deletes itself when it closes.
void openDialog(QDialog* dialog);

/// Both texts are shown as plain text.
struct Query {
  QString text;
  QString detail;
  QMessageBox::StandardButtons buttons = QMessageBox::Yes | QMessageBox::No;
  QMessageBox::StandardButton defaultButton = QMessageBox::No;
  std::map<QMessageBox::StandardButton, QString> labels;
};

void ask(QWidget* parent, const Query& question, std::function<void(QMessageBox::StandardButton)> answered);

/// Asks for one line, and calls back only with one that is not empty.
void askForText(QWidget* parent, const QString& title, const QString& prompt, const QString& text,
                std::function<void(const QString&)> entered);

void showError(QWidget* parent, const QString& text, const QString& detail);

}  // namespace bankscope
