#include "window/editor/caret_link.h"

#include "window/editor/script_editor.h"
#include "window/site_tracking.h"

namespace bankscope {

CaretLink::CaretLink(ScriptEditor& editor, Session& session) : QObject(&editor), editor_(editor), session_(session) {
  connect(&editor, &QsciScintilla::cursorPositionChanged, this, &CaretLink::followCaret);
  connect(&editor, &ScriptEditor::mirrored, this, [this] { placedCaret_ = editor_.caret(); });
  connect(&editor, &ScriptEditor::typed, this, [this] { placedCaret_.reset(); });
  connect(&session, &Session::loaded, this, [this] { placeCaret(0); });
  // Queued, so that every panel has seen the analysis before the choice moves on.
  connect(&session, &Session::analysed, this, &CaretLink::followCaret, Qt::QueuedConnection);
  connect(&session, &Session::chosen, this, &CaretLink::followChoice);
}

void CaretLink::goTo(SourceRange range) {
  if (range.file != 0) return;
  placeCaret(range.begin);
  placedCaret_.reset();
  followCaret();
  editor_.setFocus();
}

void CaretLink::placeCaret(std::uint32_t position) {
  editor_.SendScintilla(QsciScintillaBase::SCI_GOTOPOS, static_cast<unsigned long>(position));
  placedCaret_ = editor_.caret();
}

void CaretLink::followCaret() {
  if (!session_.isCurrent() || placedCaret_ == editor_.caret()) return;
  placedCaret_.reset();
  const std::optional<SiteId> site = siteAtCaret(session_.analysis()->trace, editor_.caret(), session_.site());
  if (site && site != session_.site()) session_.chooseSite(*site);
}

void CaretLink::followChoice() {
  const std::optional<SiteId> site = session_.site();
  if (!site || !session_.isCurrent()) return;
  const Analysis& analysis = *session_.analysis();
  const SourceRange range = analysis.trace.sites[*site].range;
  const bool caretIsThere = siteAtCaret(analysis.trace, editor_.caret(), site) == site;
  if (analysis.outline.expression && (!caretIsThere || placedCaret_ == 0U)) {
    // At its end, ready to be typed on.
    placeCaret(analysis.outline.expression->whole.end);
  } else if (!caretIsThere && range.file == 0) {
    placeCaret(range.begin);
  } else {
    placedCaret_ = editor_.caret();
  }
}

}  // namespace bankscope
