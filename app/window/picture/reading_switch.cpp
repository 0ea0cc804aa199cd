#include "window/picture/reading_switch.h"

#include <QAction>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"

namespace bankscope {

ReadingSwitch::ReadingSwitch(Session& session)
    : session_(session),
      action_(makeAction(
          "As C&ompiled", Qt::CTRL | Qt::Key_M, this,
          [this] { session_.setReading(action_->isChecked() ? ReadingKind::Compiled : ReadingKind::Written); })),
      written_(makeSegment("As written", "A request for each access in the source", ReadingKind::Written)),
      compiled_(makeSegment("As compiled",
                            "An estimate of the requests that are left once the optimiser has merged and dropped some",
                            ReadingKind::Compiled)) {
  setObjectName("readingSwitch");
  action_->setCheckable(true);
  QBoxLayout* row = makeRow(this, {2, 2, 2, 2}, 2);
  row->addWidget(written_);
  row->addWidget(compiled_);
  connect(&session, &Session::choiceChanged, this, &ReadingSwitch::refresh);
  action_->setEnabled(false);
  hide();
}

QPushButton* ReadingSwitch::makeSegment(const QString& text, const QString& tooltip, ReadingKind kind) {
  QPushButton* button = makeButton(text);
  button->setCheckable(true);
  button->setAutoExclusive(true);
  button->setToolTip(tooltip);
  // A click leaves the keyboard in the editor.
  button->setFocusPolicy(Qt::TabFocus);
  connect(button, &QPushButton::clicked, this, [this, kind] { session_.setReading(kind); });
  return button;
}

void ReadingSwitch::refresh() {
  const bool hasTwoReadings = !session_.analysis()->outline.expression;
  const bool compiled = session_.readingKind() == ReadingKind::Compiled;
  setVisible(hasTwoReadings);
  action_->setEnabled(hasTwoReadings);
  action_->setChecked(compiled);
  (compiled ? compiled_ : written_)->setChecked(true);
}

}  // namespace bankscope
