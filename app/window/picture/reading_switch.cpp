#include "window/picture/reading_switch.h"

#include <QAction>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

/// A narrower window has no room for the compiler's name in its top bar. The line under the table still gives it.
constexpr int roomyWindow = 1360;

}  // namespace

ReadingSwitch::ReadingSwitch(Session& session)
    : session_(session),
      action_(makeAction(
          "As C&ompiled", Qt::CTRL | Qt::Key_M, this,
          [this] { session_.setReading(action_->isChecked() ? ReadingKind::Compiled : ReadingKind::Written); })),
      written_(makeSegment("As written", ReadingKind::Written)),
      compiled_(makeSegment("As compiled", ReadingKind::Compiled)) {
  setObjectName("readingSwitch");
  action_->setCheckable(true);
  QBoxLayout* row = makeRow(this, {2, 2, 2, 2}, 2);
  row->addWidget(written_);
  row->addWidget(compiled_);
  connect(&session, &Session::choiceChanged, this, &ReadingSwitch::refresh);
  connect(&session, &Session::compileStateChanged, this, &ReadingSwitch::refresh);
  action_->setEnabled(false);
  hide();
}

QPushButton* ReadingSwitch::makeSegment(const QString& text, ReadingKind kind) {
  QPushButton* button = makeButton(text);
  button->setCheckable(true);
  button->setAutoExclusive(true);
  // A click leaves the keyboard in the editor.
  button->setFocusPolicy(Qt::TabFocus);
  connect(button, &QPushButton::clicked, this, [this, kind] { session_.setReading(kind); });
  return button;
}

void ReadingSwitch::refresh() {
  if (!session_.analysis()) return;
  const bool hasTwoReadings = !session_.analysis()->outline.expression;
  const bool compiled = session_.readingKind() == ReadingKind::Compiled;
  setVisible(hasTwoReadings);
  action_->setEnabled(hasTwoReadings && session_.offersWritten());
  written_->setEnabled(session_.offersWritten());
  written_->setToolTip(session_.offersWritten() ? "A request for each access in the source"
                                                : "Only the machine code gives a count for this kernel");
  labelCompiled();
  action_->setChecked(compiled);
  (compiled ? compiled_ : written_)->setChecked(true);
}

void ReadingSwitch::labelCompiled() {
  const std::shared_ptr<const Analysis>& exact = session_.exact();
  const bool isRoomy = window()->width() >= roomyWindow;
  QString text = "As compiled";
  if (exact && !session_.isExactStale() && exact->leading().hasCounts()) {
    text += " ✓ " + (isRoomy ? qtText(exact->compiled.trace.compiler) : "");
  } else if (session_.offersMachineCode() && !exact && !session_.awaitsCompiler() && isRoomy) {
    text += " · estimate";
  }
  compiled_->setText(plainMenuText(text.trimmed()));
  compiled_->setToolTip(
      exact ? "The requests of the real machine code"
            : "An estimate of the requests that are left once the optimiser has merged and dropped some");
  // The button keeps one width, so that the bar stays still when the exact reading arrives.
  const QString longest = isRoomy ? "As compiled ✓ ptxas 13.0" : "As compiled ✓";
  compiled_->setMinimumWidth(session_.offersMachineCode() ? fontMetrics().horizontalAdvance(longest) + 26 : 0);
}

void ReadingSwitch::showEvent(QShowEvent* /*event*/) { window()->installEventFilter(this); }

bool ReadingSwitch::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) labelCompiled();
  return false;
}

}  // namespace bankscope
