#include "window/editor/script_editor.h"

#include <QMimeData>
#include <QPainter>
#include <QScopedValueRollback>

#include <Qsci/qscicommandset.h>

#include "edit/text_edit.h"
#include "script/run_limits.h"
#include "window/chrome/plain_text.h"
#include "window/editor/cuda_lexer.h"
#include "window/editor/editor_marks.h"

namespace bankscope {
namespace {

/// The clipboard's own text is Unicode, and would turn bytes that are not UTF-8 into U+FFFD.
constexpr auto bytesMimeType = "application/x-bankscope-bytes";

}  // namespace

ScriptEditor::ScriptEditor(Session& session)
    : session_(session), lexer_(new CudaLexer(this)), marks_(std::make_unique<EditorMarks>(*this, session)) {
  setAccessibleName("Script");
  setFrameShape(QFrame::NoFrame);
  setAcceptDrops(false);
  setUtf8(true);
  setLexer(lexer_);
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setIndentationWidth(2);
  setTabWidth(4);
  setBraceMatching(StrictBraceMatch);
  setWrapMode(WrapWhitespace);
  setWrapIndentMode(WrapIndentIndented);
  setCaretWidth(2);
  setMarginLineNumbers(0, true);
  setMarginWidth(1, 0);
  setExtraAscent(3);
  setExtraDescent(3);
  SendScintilla(SCI_SETMARGINLEFT, 0, 8);
  // Keep one line of context around the caret, so that the chosen line is never half hidden.
  SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 1);
  // Free these keys for the window's own shortcuts.
  for (const auto command : {QsciCommand::SelectionDuplicate, QsciCommand::LineCut, QsciCommand::LineDelete,
                             QsciCommand::LineTranspose, QsciCommand::LineCopy}) {
    standardCommands()->find(command)->setKey(0);
  }
  applyTheme();
  setTooltipSource(*viewport(), [this](QPoint point) { return marks_->messagesAt(point); });

  connect(this, &QsciScintilla::textChanged, this, [this] {
    if (mirroring_) return;
    session_.setText(std::string(bytes()));
    emit typed();
  });
  connect(this, &QsciScintilla::linesChanged, this, &ScriptEditor::fitLineNumbers);
  connect(&session, &Session::loaded, this, [this] {
    mirrorText();
    SendScintilla(SCI_EMPTYUNDOBUFFER);
  });
  connect(&session, &Session::textChanged, this, &ScriptEditor::mirrorText);
  connect(&session, &Session::gestureBegan, this, &QsciScintilla::beginUndoAction);
  connect(&session, &Session::gestureEnded, this, &QsciScintilla::endUndoAction);
  connect(&session, &Session::choiceChanged, this, [this] { marks_->refresh(); });
  connect(&session, &Session::themeChanged, this, &ScriptEditor::applyTheme);
  connect(&session, &Session::concealedChanged, this, [this] { marks_->refresh(); });
}

ScriptEditor::~ScriptEditor() = default;

std::string_view ScriptEditor::bytes() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

std::string_view ScriptEditor::selectedBytes() const {
  const long start = SendScintilla(SCI_GETSELECTIONSTART);
  return bytes().substr(start, SendScintilla(SCI_GETSELECTIONEND) - start);
}

std::uint32_t ScriptEditor::caret() const { return SendScintilla(SCI_GETCURRENTPOS); }

void ScriptEditor::setTextPixels(int pixels) {
  if (std::exchange(textPixels_, pixels) != pixels) applyTheme();
}

int ScriptEditor::heightForLines(int mostLines) const { return std::clamp(lines(), 2, mostLines) * textHeight(0); }

void ScriptEditor::applyTheme() {
  const Theme& theme = session_.theme();
  // Scintilla takes sizes in points alone.
  QFont font = codeFont(textPixels_);
  font.setPointSizeF(textPixels_ * 72.0 / logicalDpiY());
  lexer_->applyTheme(theme, font);
  SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, theme.card);
  font.setPointSizeF(font.pointSizeF() * 0.86);
  setMarginsFont(font);
  setMarginsBackgroundColor(theme.card);
  setMarginsForegroundColor(theme.faint);
  fitLineNumbers();
  setCaretForegroundColor(theme.text);
  setSelectionBackgroundColor(blend(theme.card, theme.accent, 0.25));
  resetSelectionForegroundColor();
  setMatchedBraceForegroundColor(theme.text);
  setMatchedBraceBackgroundColor(theme.header);
  setUnmatchedBraceForegroundColor(theme.error);
  setUnmatchedBraceBackgroundColor(theme.card);
  marks_->setScale(static_cast<double>(textPixels_) / usualTextPixels);
}

/// The two extra digits give the numbers some padding.
void ScriptEditor::fitLineNumbers() { setMarginWidth(0, QString::number(lines()) + "00"); }

void ScriptEditor::mirrorText() {
  if (bytes() == session_.text()) return;
  const QScopedValueRollback guard(mirroring_, true);
  beginUndoAction();
  for (const TextEdit& edit : editsBetween(bytes(), session_.text())) {
    SendScintilla(SCI_SETTARGETRANGE, static_cast<unsigned long>(edit.begin), static_cast<long>(edit.end));
    SendScintilla(SCI_REPLACETARGET, edit.replacement.size(), edit.replacement.data());
  }
  endUndoAction();
  setEolMode(lineEndingOf(bytes()) == "\r\n" ? EolWindows : EolUnix);
  emit mirrored();
}

QMimeData* ScriptEditor::toMimeData(const QByteArray& text, bool rectangular) const {
  QMimeData* mime = QsciScintilla::toMimeData(text, rectangular);
  mime->setData(bytesMimeType, text);
  return mime;
}

QByteArray ScriptEditor::fromMimeData(const QMimeData* source, bool& rectangular) const {
  const QByteArray unicode = QsciScintilla::fromMimeData(source, rectangular);
  QByteArray text = source->hasFormat(bytesMimeType) ? source->data(bytesMimeType) : unicode;
  // So large a text could not be analysed, and the editor would take seconds to lay it out.
  const std::string_view selected = selectedBytes();
  if (constexpr std::size_t limit = script::limits::fileBytes; bytes().size() - selected.size() + text.size() > limit) {
    emit session_.notice(
        QString("Nothing was pasted: the script would be larger than the limit of %1 MiB.").arg(limit >> 20));
    return QByteArrayView(selected).toByteArray();
  }
  return text;
}

void ScriptEditor::paintEvent(QPaintEvent* event) {
  QsciScintilla::paintEvent(event);
  QPainter painter(viewport());
  marks_->paintBadges(painter);
}

void ScriptEditor::resizeEvent(QResizeEvent* event) {
  QsciScintilla::resizeEvent(event);
  // Lines are wrapped again, and sliders or a banner may now cover the caret's line, so scroll back to it.
  QMetaObject::invokeMethod(this, [this] { SendScintilla(SCI_SCROLLCARET); }, Qt::QueuedConnection);
}

}  // namespace bankscope
