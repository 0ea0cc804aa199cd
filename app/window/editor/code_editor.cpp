#include "window/editor/code_editor.h"

#include <QMimeData>
#include <QPainter>
#include <QScopedValueRollback>
#include <QWheelEvent>
#include <ranges>

#include <Qsci/qscicommandset.h>

#include "edit/typing.h"
#include "script/run_limits.h"
#include "window/chrome/plain_text.h"
#include "window/editor/caret_link.h"
#include "window/editor/cuda_lexer.h"
#include "window/editor/editor_marks.h"
#include "window/platform/host.h"

namespace bankscope {
namespace {

/// The clipboard's own text is Unicode, and would turn bytes that are not UTF-8 into U+FFFD.
constexpr auto bytesMimeType = "application/x-bankscope-bytes";

}  // namespace

CodeEditor::CodeEditor(Session& session, std::string path)
    : session_(session),
      path_(std::move(path)),
      lexer_(new CudaLexer(this)),
      marks_(std::make_unique<EditorMarks>(*this, session)) {
  setFrameShape(QFrame::NoFrame);
  setAcceptDrops(false);
  setMinimumHeight(48);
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
  // With annotations, Scintilla would lay out every line of a text as soon as it is inserted.
  setAnnotationDisplay(AnnotationHidden);
  setMarginLineNumbers(0, true);
  setMarginWidth(1, 0);
  setExtraAscent(3);
  setExtraDescent(3);
  SendScintilla(SCI_SETMARGINLEFT, 0, 8);
  // Keep one line of context around the caret, so that the chosen line is never half hidden.
  SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 1);
  SendScintilla(SCI_SETXCARETPOLICY, CARET_SLOP | CARET_EVEN, 40);
  // The horizontal scroll bar then appears only for a line that needs it.
  SendScintilla(SCI_SETSCROLLWIDTH, 1);
  SendScintilla(SCI_SETSCROLLWIDTHTRACKING, 1);
  // Free these keys for the window's own shortcuts.
  for (const auto command :
       {QsciCommand::SelectionDuplicate, QsciCommand::LineCut, QsciCommand::LineDelete, QsciCommand::LineTranspose,
        QsciCommand::LineCopy, QsciCommand::WordPartLeft, QsciCommand::ZoomIn, QsciCommand::ZoomOut}) {
    standardCommands()->find(command)->setKey(0);
  }
  applyTheme();

  connect(this, &QsciScintilla::textChanged, this, [this] {
    if (replacing_) return;
    takeText(std::string(bytes()));
    emit typed();
  });
  connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
  connect(&session, &Session::themeChanged, this, &CodeEditor::applyTheme);
  connect(&session, &Session::choiceChanged, this, [this] { marks_->refresh(); });
  connect(&session, &Session::concealedChanged, this, [this] { marks_->refresh(); });
  setTooltipSource(*viewport(), [this](QPoint point) { return marks_->messagesAt(point); });
}

CodeEditor::~CodeEditor() = default;

void CodeEditor::linkCaret() { caretLink_ = new CaretLink(*this, session_); }

std::string_view CodeEditor::bytes() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

std::uint32_t CodeEditor::caret() const { return SendScintilla(SCI_GETCURRENTPOS); }

ByteRange CodeEditor::selection() const {
  return {static_cast<std::uint32_t>(SendScintilla(SCI_GETSELECTIONSTART)),
          static_cast<std::uint32_t>(SendScintilla(SCI_GETSELECTIONEND))};
}

void CodeEditor::select(ByteRange range) {
  SendScintilla(SCI_SETSEL, static_cast<unsigned long>(range.begin), static_cast<long>(range.end));
}

void CodeEditor::goToLine(int line, int column) {
  const int index = std::clamp(line, 1, lines()) - 1;
  const long position = column > 0 ? std::min(SendScintilla(SCI_POSITIONFROMLINE, index) + column - 1,
                                              SendScintilla(SCI_GETLINEENDPOSITION, index))
                                   : SendScintilla(SCI_GETLINEINDENTPOSITION, index);
  centreIfOutOfSight(index);
  SendScintilla(SCI_GOTOPOS, static_cast<unsigned long>(position));
  SendScintilla(SCI_CHOOSECARETX);
}

void CodeEditor::centreIfOutOfSight(int index) {
  const long row = SendScintilla(SCI_VISIBLEFROMDOCLINE, index);
  const long rows = SendScintilla(SCI_LINESONSCREEN);
  if (row < firstVisibleLine() || row >= firstVisibleLine() + rows) setFirstVisibleLine(std::max(0L, row - rows / 2));
}

void CodeEditor::replaceAsOneStep(const Edits& edits) {
  const QScopedValueRollback guard(replacing_, true);
  beginUndoAction();
  for (const TextEdit& edit : edits | std::views::reverse) {
    SendScintilla(SCI_SETTARGETRANGE, static_cast<unsigned long>(edit.begin), static_cast<long>(edit.end));
    SendScintilla(SCI_REPLACETARGET, edit.replacement.size(), edit.replacement.data());
  }
  endUndoAction();
}

void CodeEditor::type(const Edits& edits) {
  if (edits.empty()) return;
  std::string text = applyEdits(bytes(), edits);
  if (constexpr std::size_t limit = script::limits::fileBytes; text.size() > limit) {
    emit session_.notice(
        QString("Nothing was changed: the file would be larger than the limit of %1 MiB.").arg(limit >> 20));
    return;
  }
  // Undo takes back each replacement by itself, and the whole text is handed on after each.
  constexpr std::size_t mostReplacements = 500;
  replaceAsOneStep(edits.size() > mostReplacements ? editsBetween(bytes(), text) : edits);
  takeText(std::move(text));
  emit typed();
}

void CodeEditor::toggleComment() { type(bankscope::toggleComment(bytes(), selection())); }

void CodeEditor::mirror(std::string_view text) {
  if (bytes() == text) return;
  replaceAsOneStep(editsBetween(bytes(), text));
  setEolMode(lineEndingOf(bytes()) == "\r\n" ? EolWindows : EolUnix);
  emit mirrored();
}

void CodeEditor::setTextPixels(int pixels) {
  if (std::exchange(textPixels_, pixels) == pixels) return;
  applyTheme();
  SendScintilla(SCI_SETSCROLLWIDTH, 1);
}

void CodeEditor::setWrapping(bool wraps) {
  if (wraps == (wrapMode() != WrapNone)) return;
  setWrapMode(wraps ? WrapWhitespace : WrapNone);
  SendScintilla(SCI_SETSCROLLWIDTH, 1);
}

void CodeEditor::applyTheme() {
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
void CodeEditor::fitLineNumbers() { setMarginWidth(0, QString::number(lines()) + "00"); }

void CodeEditor::paste() {
  setFocus();
  platform::withClipboard([this] { QsciScintilla::paste(); });
}

QMimeData* CodeEditor::toMimeData(const QByteArray& text, bool rectangular) const {
  QMimeData* mime = QsciScintilla::toMimeData(text, rectangular);
  if (!text.isValidUtf8()) mime->setData(bytesMimeType, text);
  return mime;
}

QByteArray CodeEditor::fromMimeData(const QMimeData* source, bool& rectangular) const {
  const QByteArray unicode = QsciScintilla::fromMimeData(source, rectangular);
  QByteArray text = source->hasFormat(bytesMimeType) ? source->data(bytesMimeType) : unicode;
  // So large a text could not be analysed, and the editor would take seconds to lay it out.
  const std::string_view selected = bytes().substr(selection().begin, selection().end - selection().begin);
  if (constexpr std::size_t limit = script::limits::fileBytes; bytes().size() - selected.size() + text.size() > limit) {
    emit session_.notice(
        QString("Nothing was pasted: the script would be larger than the limit of %1 MiB.").arg(limit >> 20));
    return QByteArrayView(selected).toByteArray();
  }
  return text;
}

void CodeEditor::paintEvent(QPaintEvent* event) {
  QsciScintilla::paintEvent(event);
  QPainter painter(viewport());
  marks_->paintBadges(painter);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  // Scintilla would type the character of a shortcut that nobody has. With Alt too, it is AltGr on some keyboards.
  const bool isShortcut = (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == Qt::ControlModifier;
  const bool wouldType = !event->text().isEmpty() && event->text().front().isPrint();
  if (isShortcut && wouldType && standardCommands()->boundTo(event->keyCombination().toCombined()) == nullptr) {
    event->ignore();
    return;
  }
  QsciScintilla::keyPressEvent(event);
}

void CodeEditor::wheelEvent(QWheelEvent* event) {
  if (!event->modifiers().testFlag(Qt::ControlModifier)) {
    QsciScintilla::wheelEvent(event);
    return;
  }
  wheelRest_ += event->angleDelta().y();
  const int steps = wheelRest_ / QWheelEvent::DefaultDeltasPerStep;
  wheelRest_ %= QWheelEvent::DefaultDeltasPerStep;
  if (steps != 0) emit zoomWanted(steps);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QsciScintilla::resizeEvent(event);
  // Lines are wrapped again, and sliders or a banner may now cover the caret's line, so scroll back to it.
  QMetaObject::invokeMethod(this, [this] { SendScintilla(SCI_SCROLLCARET); }, Qt::QueuedConnection);
}

}  // namespace bankscope
