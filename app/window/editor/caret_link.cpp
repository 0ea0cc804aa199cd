#include "window/editor/caret_link.h"

#include <algorithm>
#include <tuple>

#include "analysis/calls.h"
#include "window/chosen_access.h"
#include "window/editor/code_editor.h"

namespace bankscope {
namespace {

/// The access that a caret points at, at its own place or at a call that leads there: the innermost around the caret,
/// or else the nearest on its line. Of several in one place, as in `a[i] += x`, it is the chosen one if that is among
/// them. Otherwise a call, or a line of a function, stands for its costliest access.
std::optional<int> accessAtCaret(const Session& session, const CodeEditor& editor) {
  const std::optional<EditedFile> file = editor.fileIn(session.reading().trace.sources);
  if (!file) return std::nullopt;
  const std::string_view text = file->text;
  const std::uint32_t caret = editor.caret();
  const ByteRange line{lineStartAt(text, caret), lineEndAt(text, lineStartAt(text, caret))};
  const int lineNumber = lineColumnAt(text, caret).line;
  const std::optional<int> chosen = chosenAccessOf(session);
  const std::vector<Access>& accesses = session.accesses().all();
  std::optional<std::tuple<std::uint32_t, std::uint32_t, bool, int, int>> best;
  for (int index = 0; index < std::ssize(accesses); ++index) {
    const Access& access = accesses[index];
    for (const Location& at : access.chain) {
      if (at.file != file->id || (!at.bytes && at.line != lineNumber)) continue;
      const ByteRange bytes = at.bytes ? *file->bytesOf(at) : line;
      if (bytes.end < line.begin || bytes.begin > line.end) continue;
      const std::uint32_t nearest = std::clamp(caret, bytes.begin, bytes.end);
      const std::tuple rank{std::max(nearest, caret) - std::min(nearest, caret), bytes.end - bytes.begin,
                            index != chosen, access.whole.pc || access.isCalled() ? -access.report.ways : 0, index};
      best = std::min(best.value_or(rank), rank);
    }
  }
  return best ? std::optional(std::get<4>(*best)) : std::nullopt;
}

}  // namespace

CaretLink::CaretLink(CodeEditor& editor, Session& session)
    : QObject(&editor), editor_(editor), session_(session), reading_(session.readingKind()) {
  connect(&editor, &QsciScintilla::cursorPositionChanged, this, &CaretLink::followCaret);
  connect(&editor, &CodeEditor::mirrored, this, [this] {
    placedCaret_ = editor_.caret();
    untouched_ = false;
  });
  connect(&editor, &CodeEditor::typed, this, [this] {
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
        reading_ = session_.readingKind();
        // The machine code may find the costliest access on another line than the source reader did. But moving
        // the caret would drop a selection.
        const bool mayHaveMoved = untouched_ && session_.exact() && !editor_.hasSelectedText();
        mayHaveMoved ? followChoice() : followCaret();
      },
      Qt::QueuedConnection);
  connect(&session, &Session::chosen, this, [this] {
    const bool isSwitched = std::exchange(reading_, session_.readingKind()) != session_.readingKind();
    if (!isSwitched || !keepCall()) followChoice();
  });
}

bool CaretLink::keepCall() {
  if (!session_.isCurrent() || editor_.isHidden()) return false;
  const std::optional<int> chosen = chosenAccessOf(session_);
  const std::optional<int> atCaret = accessAtCaret(session_, editor_);
  if (!chosen || !atCaret || atCaret == chosen) return false;
  const Access& wanted = session_.accesses().all()[*atCaret];
  if (!wanted.isCalled() || !isSameLine(wanted.chain.front(), session_.accesses().all()[*chosen].chain.front()))
    return false;
  chooseAccess(session_, *atCaret);
  return true;
}

void CaretLink::goTo(std::uint32_t position) {
  placeCaret(position);
  placedCaret_.reset();
  followCaret();
  editor_.setFocus();
}

void CaretLink::placeCaret(std::uint32_t position) {
  editor_.centreIfOutOfSight(static_cast<int>(
      editor_.SendScintilla(QsciScintillaBase::SCI_LINEFROMPOSITION, static_cast<unsigned long>(position))));
  editor_.SendScintilla(QsciScintillaBase::SCI_GOTOPOS, static_cast<unsigned long>(position));
  placedCaret_ = editor_.caret();
}

void CaretLink::followCaret() {
  if (!session_.isCurrent() || placedCaret_ == editor_.caret() || editor_.isHidden()) return;
  placedCaret_.reset();
  untouched_ = false;
  const std::optional<int> access = accessAtCaret(session_, editor_);
  if (access && access != chosenAccessOf(session_)) chooseAccess(session_, *access);
}

void CaretLink::followChoice() {
  const std::optional<int> chosen = chosenAccessOf(session_);
  if (!chosen || !session_.isCurrent()) return;
  const Analysis& analysis = *session_.analysis();
  const std::optional<EditedFile> file = editor_.fileIn(session_.reading().trace.sources);
  const std::optional<Location> place = file ? session_.accesses().all()[*chosen].placeIn(file->id) : std::nullopt;
  const std::optional<ByteRange> bytes = place ? file->bytesOf(*place) : std::nullopt;
  const bool caretIsThere = accessAtCaret(session_, editor_) == chosen;
  if (analysis.outline.expression && editor_.path().empty() && (!caretIsThere || placedCaret_ == 0U)) {
    // Put the caret at the end of the expression, ready for typing.
    placeCaret(analysis.outline.expression->whole.end);
  } else if (!caretIsThere && bytes) {
    // A file that has just been opened should not be scrolled sideways.
    const bool isFarRight = untouched_ && place->column > 64 && editor_.wrapMode() == QsciScintilla::WrapNone;
    placeCaret(isFarRight ? bytesOfLine(file->text, place->line)->begin : bytes->begin);
  } else {
    placedCaret_ = editor_.caret();
  }
}

}  // namespace bankscope
