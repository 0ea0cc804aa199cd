#include "window/chrome/widgets.h"

#include <QAction>
#include <QApplication>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QScreen>
#include <QStyle>
#include <array>
#include <memory>

namespace bankscope {
namespace {

QBoxLayout* makeBox(QBoxLayout::Direction direction, QWidget* owner, QMargins margins, int spacing) {
  auto* layout = new QBoxLayout(direction, owner);
  layout->setContentsMargins(margins);
  layout->setSpacing(spacing);
  return layout;
}

}  // namespace

void setLook(QWidget& widget, Look look) {
  constexpr std::array names{"plain", "title", "muted", "error", "note", "card", "inset", "rule", "primary", "small"};
  const QString name = names[static_cast<std::size_t>(look)];
  if (widget.property("look") == name) return;
  widget.setProperty("look", name);
  if (widget.testAttribute(Qt::WA_WState_Polished)) widget.style()->polish(&widget);
}

QLabel* makeLabel(const QString& text, Look look) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  setLook(*label, look);
  return label;
}

QLabel* makeParagraph(const QString& text, Look look) {
  QLabel* label = makeLabel(text, look);
  label->setWordWrap(true);
  label->setMinimumWidth(1);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setFocusPolicy(Qt::NoFocus);
  return label;
}

QFrame* makeFrame(Look look) {
  auto* frame = new QFrame;
  setLook(*frame, look);
  return frame;
}

QTabBar* makeTabs(const QStringList& titles, const QString& accessibleName) {
  auto* tabs = new QTabBar;
  for (const QString& title : titles) tabs->addTab(title);
  tabs->setAccessibleName(accessibleName);
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  tabs->setUsesScrollButtons(false);
  return tabs;
}

QScrollArea* makeScroller(QWidget* content) {
  auto* scroller = new QScrollArea;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setWidgetResizable(true);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setWidget(content);
  content->setAutoFillBackground(false);
  scroller->viewport()->setAutoFillBackground(false);
  return scroller;
}

QPushButton* makeButton(const QString& text, Look look) {
  auto* button = new QPushButton(text);
  button->setAccessibleName(text);
  // A click must leave the keyboard focus where it was, in the editor or the picture.
  button->setFocusPolicy(Qt::TabFocus);
  setLook(*button, look);
  return button;
}

QPushButton* makeButton(QAction& action, const QString& text, Look look) {
  QPushButton* button = makeButton(text, look);
  const auto follow = [button, &action, text] {
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    button->setText(text.isEmpty() ? plainMenuText(action.iconText()) : text);
    button->setAccessibleName(action.iconText());
    button->setToolTip(plainTooltip(keys.isEmpty() ? action.toolTip() : action.toolTip() + " (" + keys + ")"));
    button->setEnabled(action.isEnabled());
    button->setCheckable(action.isCheckable());
    button->setChecked(action.isChecked());
  };
  follow();
  QObject::connect(&action, &QAction::changed, button, follow);
  QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
  return button;
}

QPushButton* makeMenuButton(const QString& text, QMenu* menu, Look look) {
  QPushButton* button = makeButton(text, look);
  button->setMenu(menu);
  setMenuButtonText(*button, text);
  return button;
}

void setMenuButtonText(QPushButton& button, const QString& text) { button.setText(plainMenuText(text) + " ▾"); }

QBoxLayout* makeColumn(QWidget* owner, QMargins margins, int spacing) {
  return makeBox(QBoxLayout::TopToBottom, owner, margins, spacing);
}

QBoxLayout* makeRow(QWidget* owner, QMargins margins, int spacing) {
  return makeBox(QBoxLayout::LeftToRight, owner, margins, spacing);
}

QWidget* makeFooter(QLayout* row) {
  auto* footer = new QWidget;
  QBoxLayout* column = makeColumn(footer);
  column->addWidget(makeFrame(Look::Rule));
  column->addLayout(row);
  return footer;
}

void clearLayout(QLayout& layout) {
  while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
    if (QLayout* inner = item->layout()) clearLayout(*inner);
    if (QWidget* widget = item->widget()) {
      widget->hide();
      widget->deleteLater();
    }
  }
}

void openDialog(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  // The margin is for its frame.
  if (dialog->testAttribute(Qt::WA_Resized))
    dialog->resize(dialog->size().boundedTo(dialog->screen()->availableSize() - QSize(16, 44)));
  // A window that is still being made would come up in front of its own dialog.
  const bool waits = !dialog->parentWidget()->window()->isVisible();
  const auto open = [dialog] {
    QWidget* const first = dialog->focusWidget();
    // Two dialogs of one window would block each other, so the later becomes the earlier's.
    QWidget* const earlier = QApplication::activeModalWidget();
    const QWidget* owner = earlier != nullptr ? earlier->parentWidget() : nullptr;
    while (owner != nullptr && owner != dialog->parentWidget()->window()) owner = owner->parentWidget();
    if (owner != nullptr) dialog->setParent(earlier, dialog->windowFlags());
    dialog->open();
    // In a browser Qt moves the focus on to the next widget while it shows a dialog, and that may be Discard.
    if (first != nullptr) first->setFocus();
  };
  QMetaObject::invokeMethod(dialog, open, waits ? Qt::QueuedConnection : Qt::DirectConnection);
}

void ask(QWidget* parent, const Query& question, std::function<void(QMessageBox::StandardButton)> answered) {
  // Qt always guesses whether informative text is HTML, so both texts go into the main label, whose format can be set.
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Bankscope", question.text + "\n\n" + question.detail,
                              question.buttons, parent);
  box->setTextFormat(Qt::PlainText);
  box->setDefaultButton(question.defaultButton);
  for (const auto& [button, label] : question.labels) box->button(button)->setText(label);
  QObject::connect(box, &QDialog::finished, parent,
                   [box, answered = std::move(answered)] { answered(box->standardButton(box->clickedButton())); });
  openDialog(box);
}

void askForText(QWidget* parent, const QString& title, const QString& prompt, const QString& text,
                std::function<void(const QString&)> entered) {
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle(title);
  auto* field = new QLineEdit;
  field->setMaxLength(std::numeric_limits<int>::max());
  field->setText(text);
  field->setAccessibleName(title);
  field->setMinimumWidth(420);
  field->selectAll();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QBoxLayout* column = makeColumn(dialog, {16, 14, 16, 14}, 10);
  for (QWidget* part : std::array<QWidget*, 3>{makeParagraph(prompt), field, buttons}) column->addWidget(part);
  field->setFocus();
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, parent, [field, entered = std::move(entered)] {
    if (const QString line = field->text().trimmed(); !line.isEmpty()) entered(line);
  });
  openDialog(dialog);
}

void showError(QWidget* parent, const QString& text, const QString& detail) {
  ask(parent, {text, detail, QMessageBox::Ok, QMessageBox::Ok}, [](QMessageBox::StandardButton /*only*/) {});
}

}  // namespace bankscope
