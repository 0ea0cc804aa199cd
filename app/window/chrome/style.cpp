#include "window/chrome/style.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPalette>
#include <QProxyStyle>
#include <QToolTip>
#include <QWidget>
#include <utility>

namespace bankscope {
namespace {

constexpr auto styleSheet = R"(
QFrame[look=card] { background: @card; border: 1px solid @border; border-radius: 8px; }
QFrame[look=inset] { background: @page; border: 1px solid @border; border-radius: 7px; }
QFrame[look=rule] { background: @border; border: none; min-height: 1px; max-height: 1px; }
QFrame#topBar { background: @card; border: none; border-bottom: 1px solid @border; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QSplitter::handle { background: transparent; }

QLabel[look=title] { font-weight: bold; }
QLabel[look=muted] { color: @muted; }
QLabel[look=error] { background: @errorWash; border-left: 3px solid @error; padding: 7px 10px; }
QLabel[look=note] { background: @neededWash; border-left: 3px solid @accent; padding: 7px 10px; }
QLabel#sourceOfInstruction { background: @page; border-top: 1px solid @border; padding: 5px 8px; }
QLabel#notice { background: @text; color: @card; border-radius: 7px; padding: 9px 16px; }

QPushButton { background: @card; color: @text; border: 1px solid @outline; border-radius: 6px; padding: 6px 14px; outline: none; }
QPushButton[look=small] { padding: 4px 10px; }
QPushButton:hover { background: @hover; }
QPushButton:pressed, QPushButton:open { background: @header; }
QPushButton:checked { background: @neededWash; color: @neededText; border-color: @accent; }
QPushButton:focus, QPushButton:default { border-color: @accent; }
QPushButton:disabled { color: @faint; border-color: @border; }
QPushButton::menu-indicator { image: none; width: 0; }
QPushButton[look=primary] { background: @accent; color: @onAccent; border-color: @accent; font-weight: bold; padding: 6px 22px; }
QPushButton[look=primary]:hover, QPushButton[look=primary]:focus { background: @pressedAccent; }
QPushButton[look=primary]:disabled { background: @header; color: @muted; border-color: @header; }
QFrame#readingSwitch { background: @card; border: 1px solid @outline; border-radius: 7px; }
QFrame#readingSwitch QPushButton { color: @muted; border-color: transparent; border-radius: 5px; padding: 3px 10px; }
QFrame#readingSwitch QPushButton:checked { color: @neededText; }
QFrame#readingSwitch QPushButton:disabled { color: @faint; }
QFrame#readingSwitch QPushButton:focus { border-color: @accent; }

QLineEdit[look=plain], QLineEdit[look=small] { background: @card; border: 1px solid @outline; border-radius: 6px; padding: 5px 6px; }
QLineEdit[look=small] { padding: 3px 6px; }
QLineEdit[look=plain]:focus, QLineEdit[look=small]:focus { border-color: @accent; }

QListView#kernels { background: @card; border: 1px solid @outline; border-radius: 6px; padding: 3px; outline: none; }
QListView#kernels::item { padding: 3px 4px; border-radius: 4px; }
QListView#kernels::item:selected { background: @neededWash; color: @text; }

QTabBar { outline: none; }
QTabBar::tab { background: transparent; color: @muted; border: none; border-bottom: 3px solid transparent; padding: 10px 4px 7px 4px; margin-right: 18px; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:selected:focus { color: @neededText; }
QTabBar#fileTabs::tab { margin-left: 12px; margin-right: 0; }
QTabBar#fileTabs QToolButton { background: @card; color: @muted; border: none; }
QTabBar#fileTabs QToolButton#closeTab { background: transparent; color: @faint; border-radius: 4px; padding: 0; }
QTabBar#fileTabs QToolButton#closeTab:hover { background: @header; color: @text; }
QPushButton#findKey { padding: 4px 7px; }
QPushButton#repair { color: @neededText; border-color: @accent; }

QSlider:horizontal { min-height: 22px; }
QSlider::groove:horizontal { height: 4px; border-radius: 2px; background: @outline; }
QSlider::sub-page:horizontal { border-radius: 2px; background: @accent; }
QSlider::handle:horizontal { width: 14px; margin: -7px 0; border: 2px solid @accent; border-radius: 9px; background: @card; }
QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover { background: @accent; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @outline; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: @faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }

QAbstractScrollArea::corner { background: @card; border: none; }

QHeaderView { background: transparent; }
QHeaderView::section { background: transparent; color: @muted; border: none; padding: 5px 3px; font-size: 12px; }

QMenuBar { background: @card; border: none; padding: 1px 6px 0 6px; }
QMenuBar::item { background: transparent; color: @muted; padding: 3px 9px; border-radius: 4px; }
QMenuBar::item:selected { background: @header; color: @text; }
QMenu { background: @card; border: 1px solid @outline; padding: 4px; menu-scrollable: 1; }
QMenu::item { padding: 5px 22px 5px 14px; border-radius: 4px; }
QMenu::item:selected { background: @neededWash; color: @text; }
QMenu::item:disabled { color: @faint; }
QMenu::separator { height: 1px; background: @border; margin: 4px 6px; }
QToolTip { background: @text; color: @card; border: none; padding: 6px 8px; }
)";

QString styleSheetFor(const Theme& theme) {
  // These are replaced in order, so a name that is a prefix of another must come after it.
  const std::initializer_list<std::pair<const char*, QColor>> colors{
      {"@card", theme.card},
      {"@page", theme.page},
      {"@border", theme.border},
      {"@outline", blend(theme.border, theme.faint, 0.3)},
      {"@hover", blend(theme.card, theme.header, 0.6)},
      {"@header", theme.header},
      {"@text", theme.text},
      {"@muted", theme.muted},
      {"@faint", theme.faint},
      {"@accent", theme.accent},
      {"@pressedAccent", blend(theme.accent, theme.text, 0.2)},
      {"@onAccent", theme.onAccent},
      {"@neededWash", theme.neededWash},
      {"@neededText", theme.neededText},
      {"@errorWash", blend(theme.card, theme.error, 0.1)},
      {"@error", theme.error}};
  QString sheet = styleSheet;
  for (const auto& [name, color] : colors) sheet.replace(name, color.name());
  return sheet;
}

QPalette paletteFor(const Theme& theme) {
  QPalette palette(theme.card, theme.page);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, theme.faint);
  }
  palette.setColor(QPalette::Base, theme.card);
  palette.setColor(QPalette::AlternateBase, theme.page);
  palette.setColor(QPalette::PlaceholderText, theme.faint);
  palette.setColor(QPalette::Highlight, theme.accent);
  palette.setColor(QPalette::HighlightedText, theme.onAccent);
  palette.setColor(QPalette::Link, theme.neededText);
  palette.setColor(QPalette::ToolTipBase, theme.text);
  palette.setColor(QPalette::ToolTipText, theme.card);
  return palette;
}

/// The Fusion style with two changes: a click on a slider's track jumps there, and mnemonics are underlined only from a
/// press of Alt until the next click.
class AppStyle : public QProxyStyle {
 public:
  AppStyle();

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* returned) const override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void setUnderlining(bool underlining);

  bool underlining_ = false;
};

AppStyle::AppStyle() : QProxyStyle("Fusion") { qApp->installEventFilter(this); }

int AppStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                        QStyleHintReturn* returned) const {
  if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
  if (hint == SH_UnderlineShortcut) return underlining_;
  return QProxyStyle::styleHint(hint, option, widget, returned);
}

bool AppStyle::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt) setUnderlining(true);
  if (event->type() == QEvent::MouseButtonPress) setUnderlining(false);
  return false;
}

void AppStyle::setUnderlining(bool underlining) {
  if (std::exchange(underlining_, underlining) == underlining) return;
  for (QWidget* window : QApplication::topLevelWidgets()) window->update();
}

}  // namespace

void applyStyle(const Theme& theme) {
  const QString sheet = styleSheetFor(theme);
  if (qApp->styleSheet() == sheet) return;
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(new AppStyle);
    QApplication::setFont(textFont(13));
  }
  QApplication::setPalette(paletteFor(theme));
  QToolTip::setPalette(paletteFor(theme));
  qApp->setStyleSheet(sheet);
}

}  // namespace bankscope
