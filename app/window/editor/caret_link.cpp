#include "window/editor/caret_link.h"

#include <algorithm>
#include <tuple>

#include "window/editor/script_editor.h"

namespace bankscope {
namespace {

/// The site that a caret in the script points at: the innermost around it, or else the nearest on its line. Of two in
/// one place, as in `a[i] += x`, it is `preferred` if that is one of them. Of the instructions that a call into a
/// library leads to, it is the costliest.
std::optional<SiteId> siteAtCaret(const Session& session, std::uint32_t caret, std::optional<SiteId> preferred) {
  const Trace& trace = session.reading().trace;
  const std::string_view text = session.analysis()->script.text;
  if (caret > text.size()) return std::nullopt;
  const ByteRange line{lineStartAt(text, caret), lineEndAt(text, lineStartAt(text, caret))};
  const int lineNumber = lineColumnAt(text, caret).line;
  const Access* preferredAccess = preferred ? &session.accesses().of(*preferred) : nullptr;
  std::optional<std::tuple<std::uint32_t, std::uint32_t, bool, int, SiteId>> best;
  for (const Access& access : session.accesses().all()) {
    const SiteId id = &access == preferredAccess ? *preferred : access.costliest;
    const std::optional<Location> at = trace.sources.inScript(access.whole.location);
    if (!at || (!at->bytes && at->line != lineNumber)) continue;
    const ByteRange bytes = at->bytes.value_or(line);
    if (bytes.end < line.begin || bytes.begin > line.end) continue;
    const std::uint32_t nearest = std::clamp(caret, bytes.begin, bytes.end);
    const std::tuple rank{std::max(nearest, caret) - std::min(nearest, caret), bytes.end - bytes.begin, id != preferred,
                          access.whole.pc ? -access.report.ways : 0, id};
    best = std::min(best.value_or(rank), rank);
  }
  return best ? std::optional(std::get<4>(*best)) : std::nullopt;
}

}  // namespace

CaretLink::CaretLink(ScriptEditor& editor, Session& session) : QObject(&editor), editor_(editor), session_(session) {
  connect(&editor, &QsciScintilla::cursorPositionChanged, this, &CaretLink::followCaret);
  connect(&editor, &ScriptEditor::mirrored, this, [this] {
    placedCaret_ = editor_.caret();
    untouched_ = false;
  });
  connect(&editor, &ScriptEditor::typed, this, [this] {
    placedCaret_.reset();
    untouched_ = false;
  });
  connect(&session, &Session::loaded, this, [this] {
    placeCaret(0);
    untouched_ = true;
  });
  // Queued, so that every panel has seen the analysis before the choice moves on.
  connect(
      &session, &Session::analysed, this,
      [this] {
        // The machine code may find the costliest access on another line than the source reader did.
        untouched_&& session_.exact() ? followChoice() : followCaret();
      },
      Qt::QueuedConnection);
  connect(&session, &Session::chosen, this, &CaretLink::followChoice);
}

void CaretLink::goTo(std::uint32_t position) {
  placeCaret(position);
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
  untouched_ = false;
  const std::optional<SiteId> site = siteAtCaret(session_, editor_.caret(), session_.site());
  if (site && site != session_.site()) session_.chooseSite(*site);
}

void CaretLink::followChoice() {
  const std::optional<SiteId> site = session_.site();
  if (!site || !session_.isCurrent()) return;
  const Analysis& analysis = *session_.analysis();
  const Trace& trace = session_.reading().trace;
  const std::optional<ByteRange> bytes = trace.sources.bytesInScript(session_.accesses().of(*site).whole.location);
  const bool caretIsThere = siteAtCaret(session_, editor_.caret(), site) == site;
  if (analysis.outline.expression && (!caretIsThere || placedCaret_ == 0U)) {
    // Put the caret at the end of the expression, ready for typing.
    placeCaret(analysis.outline.expression->whole.end);
  } else if (!caretIsThere && bytes) {
    placeCaret(bytes->begin);
  } else {
    placedCaret_ = editor_.caret();
  }
}

}  // namespace bankscope
