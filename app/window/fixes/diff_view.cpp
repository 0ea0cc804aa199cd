#include "window/fixes/diff_view.h"

#include <QPlainTextEdit>
#include <QTextBlock>
#include <algorithm>

#include "edit/diff.h"
#include "edit/text_edit.h"
#include "window/chrome/widgets.h"

namespace bankscope {

QWidget* makeDiffView(std::string_view before, std::string_view after, const Theme& theme) {
  auto* view = new QPlainTextEdit;
  view->setAccessibleName("Changes");
  view->setReadOnly(true);
  view->setTabChangesFocus(true);
  view->setFrameShape(QFrame::NoFrame);
  view->setLineWrapMode(QPlainTextEdit::NoWrap);
  view->setFont(codeFont(13));
  QList<QTextEdit::ExtraSelection> washes;
  int oldLine = 0;
  int newLine = 0;
  for (const DiffLine& line : diffLines(before, after)) {
    const bool added = line.kind == DiffLine::Kind::Added;
    oldLine += added ? 0 : 1;
    newLine += line.kind == DiffLine::Kind::Removed ? 0 : 1;
    if (line.kind == DiffLine::Kind::Kept || isBlank(line.text)) continue;
    view->appendPlainText(QString("%1 %2 %3")
                              .arg(added ? newLine : oldLine, 4)
                              .arg(added ? "+" : "−", qtText(line.text.substr(0, lineEndAt(line.text, 0)))));
    QTextEdit::ExtraSelection& wash = washes.emplace_back();
    wash.cursor = QTextCursor(view->document()->lastBlock());
    wash.format.setBackground(added ? theme.neededWash : theme.conflictWash);
    wash.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
  view->setExtraSelections(washes);
  view->moveCursor(QTextCursor::Start);
  constexpr int mostLines = 10;
  view->setFixedHeight(std::min(view->blockCount(), mostLines) * (view->fontMetrics().lineSpacing() + 1) + 20);
  return view;
}

}  // namespace bankscope
