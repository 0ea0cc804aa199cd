#include "window/editor/script_editor.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QToolTip>

#include <Qsci/qscicommandset.h>

#include "window/chrome/widgets.h"
#include "window/editor/cuda_lexer.h"
#include "window/editor/editor_marks.h"
#include "window/site_tracking.h"

namespace bankscope {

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
  setWrapMode(WrapWord);
  setWrapIndentMode(WrapIndentIndented);
  setCaretWidth(2);
  setMarginLineNumbers(0, true);
  setMarginWidth(1, 0);
  setExtraAscent(3);
  setExtraDescent(3);
  SendScintilla(SCI_SETMARGINLEFT, 0, 8);
  // The chosen line keeps a line of context, and is never half hidden.
  SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 1);
  // The window has better uses for these keys.
  for (const auto command : {QsciCommand::SelectionDuplicate, QsciCommand::LineCut, QsciCommand::LineDelete,
                             QsciCommand::LineTranspose, QsciCommand::LineCopy}) {
    standardCommands()->find(command)->setKey(0);
  }
  dress();

  connect(this, &QsciScintilla::textChanged, this, [this] {
    if (following_) return;
    typedSinceAnalysis_ = true;
    // A gesture starts again from its first text at each step, which would drop what was typed.
    session_.endGesture();
    session_.setText(std::string(bytes()));
    emit typed();
  });
  connect(this, &QsciScintilla::linesChanged, this, [this] { setMarginWidth(0, QString::number(lines() * 10) + "0"); });
  connect(this, &QsciScintilla::cursorPositionChanged, this, &ScriptEditor::chooseSiteAtCaret);
  connect(&session, &Session::loaded, this, &ScriptEditor::loadText);
  connect(&session, &Session::textChanged, this, &ScriptEditor::mirrorText);
  connect(&session, &Session::gestureBegan, this, &QsciScintilla::beginUndoAction);
  connect(&session, &Session::gestureEnded, this, &QsciScintilla::endUndoAction);
  connect(&session, &Session::choiceChanged, this, &ScriptEditor::followChoice);
  connect(&session, &Session::themeChanged, this, &ScriptEditor::dress);
  connect(&session, &Session::concealedChanged, this, [this] { marks_->refresh(); });
}

ScriptEditor::~ScriptEditor() = default;

std::string_view ScriptEditor::bytes() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

std::uint32_t ScriptEditor::caret() const { return SendScintilla(SCI_GETCURRENTPOS); }

void ScriptEditor::setTextPixels(int pixels) {
  if (std::exchange(textPixels_, pixels) != pixels) dress();
}

int ScriptEditor::heightForLines(int mostLines) const { return std::clamp(lines(), 2, mostLines) * textHeight(0); }

void ScriptEditor::dress() {
  const Theme& theme = session_.theme();
  // Scintilla takes sizes in points alone.
  QFont font = codeFont(textPixels_);
  font.setPointSizeF(textPixels_ * 72.0 / logicalDpiY());
  lexer_->dress(theme, font);
  SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, theme.card);
  font.setPointSizeF(font.pointSizeF() * 0.86);
  setMarginsFont(font);
  setMarginsBackgroundColor(theme.card);
  setMarginsForegroundColor(theme.faint);
  setMarginWidth(0, QString::number(lines() * 10) + "0");
  setCaretForegroundColor(theme.text);
  setSelectionBackgroundColor(blend(theme.card, theme.accent, 0.25));
  resetSelectionForegroundColor();
  setMatchedBraceForegroundColor(theme.text);
  setMatchedBraceBackgroundColor(theme.header);
  setUnmatchedBraceForegroundColor(theme.error);
  setUnmatchedBraceBackgroundColor(theme.card);
  marks_->setScale(textPixels_ / 14.0);
}

void ScriptEditor::loadText() {
  mirrorText();
  const QScopedValueRollback guard(following_, true);
  const std::string& text = session_.text();
  const std::size_t newline = text.find('\n');
  setEolMode(newline != std::string::npos && newline > 0 && text[newline - 1] == '\r' ? EolWindows : EolUnix);
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  SendScintilla(SCI_GOTOPOS, 0);
  followedCaret_ = 0;
  typedSinceAnalysis_ = false;
  awaitsFirstAnalysis_ = true;
}

void ScriptEditor::mirrorText() {
  if (bytes() == session_.text()) return;
  const QScopedValueRollback guard(following_, true);
  beginUndoAction();
  for (const TextEdit& edit : editsBetween(bytes(), session_.text())) {
    SendScintilla(SCI_SETTARGETRANGE, static_cast<unsigned long>(edit.begin), static_cast<long>(edit.end));
    SendScintilla(SCI_REPLACETARGET, edit.replacement.size(), edit.replacement.data());
  }
  endUndoAction();
  // Scintilla reports a moved caret only when it next paints, by when it would look like the user's doing.
  followedCaret_ = caret();
}

void ScriptEditor::reveal(SourceRange range) {
  if (range.file != 0) return;
  SendScintilla(SCI_GOTOPOS, static_cast<unsigned long>(range.begin));
  followedCaret_ = caret();
}

void ScriptEditor::goTo(SourceRange range) {
  reveal(range);
  followedCaret_.reset();
  chooseSiteAtCaret();
  setFocus();
}

void ScriptEditor::chooseSiteAtCaret() {
  if (following_ || !session_.isCurrent() || followedCaret_ == caret()) return;
  followedCaret_.reset();
  const QScopedValueRollback guard(choosing_, true);
  const std::optional<SiteId> site = siteAtCaret(session_.analysis()->trace, caret(), session_.site());
  if (site && site != session_.site()) session_.chooseSite(*site);
}

void ScriptEditor::followChoice() {
  const bool choseKernel = markedAnalysis_ && !typedSinceAnalysis_ &&
                           markedAnalysis_->trace.launch.kernel != session_.latest()->trace.launch.kernel;
  const bool newAnalysis = std::exchange(markedAnalysis_, session_.latest()) != session_.latest();
  const bool newDocument = std::exchange(awaitsFirstAnalysis_, false);
  if (newAnalysis && std::exchange(typedSinceAnalysis_, false)) chooseSiteAtCaret();

  // The caret goes to a site chosen elsewhere, but no edit may pull it from under the user's fingers.
  const std::optional<SiteId> site = session_.site();
  if (site && session_.isCurrent() && !choosing_ && (newDocument || choseKernel || !newAnalysis)) {
    const Trace& trace = session_.analysis()->trace;
    if (newDocument && session_.analysis()->outline.expression) {
      reveal({.begin = session_.analysis()->outline.expression->whole.end});
    } else if (siteAtCaret(trace, caret(), site) != site) {
      reveal(trace.sites[*site].range);
    }
  }
  marks_->refresh();
}

void ScriptEditor::paintEvent(QPaintEvent* event) {
  QsciScintilla::paintEvent(event);
  QPainter painter(viewport());
  marks_->paintBadges(painter);
}

bool ScriptEditor::viewportEvent(QEvent* event) {
  // Lines wrap anew, and sliders or a banner may have taken the room of the line being looked at.
  if (event->type() == QEvent::Resize)
    QMetaObject::invokeMethod(this, [this] { SendScintilla(SCI_SCROLLCARET); }, Qt::QueuedConnection);
  if (event->type() != QEvent::ToolTip) return QsciScintilla::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plainTooltip(marks_->messagesAt(help->pos())), this);
  return true;
}

}  // namespace bankscope
