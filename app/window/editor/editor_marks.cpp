#include "window/editor/editor_marks.h"

#include <QPainter>

#include <Qsci/qsciscintilla.h>

#include "window/chrome/plain_text.h"
#include "window/problems.h"

namespace bankscope {
namespace {

using Sci = QsciScintillaBase;

constexpr int chosenLineMarker = 0;
constexpr int chosenSiteIndicator = Sci::INDIC_CONTAINER + 3;

int indicatorOf(Severity severity) { return Sci::INDIC_CONTAINER + static_cast<int>(severity); }

void fill(QsciScintilla& editor, int indicator, long begin, long end) {
  editor.SendScintilla(Sci::SCI_SETINDICATORCURRENT, indicator);
  editor.SendScintilla(Sci::SCI_INDICATORFILLRANGE, begin, end - begin);
}

/// Returns the bytes to underline, which are none if the problem is not in the script. An error about something
/// missing has no text of its own, so the character before the gap is underlined.
std::pair<long, long> underlinedSpan(const Analysis& analysis, const Problem& problem) {
  if (!problem.bytes) return {};
  const ByteRange range = *problem.bytes;
  const std::string_view text = analysis.script.text;
  const std::size_t last = text.substr(0, std::max(range.end, range.begin + 1)).find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos) return {range.begin, range.end};
  return {std::min<long>(range.begin, last), last + 1};
}

}  // namespace

EditorMarks::EditorMarks(QsciScintilla& editor, const Session& session) : editor_(editor), session_(session) {
  editor.markerDefine(QsciScintilla::Background, chosenLineMarker);
  editor.indicatorDefine(QsciScintilla::DotsIndicator, indicatorOf(Severity::Note));
  editor.indicatorDefine(QsciScintilla::SquiggleIndicator, indicatorOf(Severity::Warning));
  editor.indicatorDefine(QsciScintilla::SquiggleIndicator, indicatorOf(Severity::Error));
  editor.indicatorDefine(QsciScintilla::RoundBoxIndicator, chosenSiteIndicator);
  editor.setIndicatorDrawUnder(true, chosenSiteIndicator);
}

int EditorMarks::badgeMargin() const { return qRound(76 * scale_); }

void EditorMarks::setScale(double scale) {
  scale_ = scale;
  editor_.SendScintilla(Sci::SCI_SETMARGINRIGHT, 0, badgeMargin());
  refresh();
}

void EditorMarks::refresh() {
  const Theme& theme = session_.theme();
  editor_.setIndicatorForegroundColor(theme.muted, indicatorOf(Severity::Note));
  editor_.setIndicatorForegroundColor(theme.warning, indicatorOf(Severity::Warning));
  editor_.setIndicatorForegroundColor(theme.error, indicatorOf(Severity::Error));
  editor_.viewport()->update();
  if (!session_.latest() || session_.isAnalysing()) return;

  for (int indicator = Sci::INDIC_CONTAINER; indicator <= chosenSiteIndicator; ++indicator) {
    editor_.SendScintilla(Sci::SCI_SETINDICATORCURRENT, indicator);
    editor_.SendScintilla(Sci::SCI_INDICATORCLEARRANGE, 0, editor_.length());
  }
  editor_.markerDeleteAll(chosenLineMarker);
  badges_.clear();
  for (const Problem& problem : problemsOf(session_)) {
    const auto [begin, end] = underlinedSpan(*session_.latest(), problem);
    fill(editor_, indicatorOf(problem.severity), begin, end);
  }
  if (session_.isCurrent()) markSites(session_.reading());
}

void EditorMarks::markSites(const Reading& reading) {
  const Theme& theme = session_.theme();
  const auto addBadge = [this](int line, const SiteVerdict& verdict) {
    if (session_.isConcealed()) return;
    SiteVerdict& worst = badges_.try_emplace(line, verdict).first->second;
    if (verdict.isWorseThan(worst)) worst = verdict;
  };
  for (const UncostedInstruction& each : reading.trace.uncosted) {
    if (const auto at = reading.trace.sources.inScript(each.location)) addBadge(at->line - 1, uncostedVerdict());
  }
  const Access* chosen = session_.site() ? &session_.accesses().of(*session_.site()) : nullptr;
  for (const Access& access : session_.accesses().all()) {
    const std::optional<Location> at = reading.trace.sources.inScript(access.whole.location);
    if (!at) continue;
    const int line = at->line - 1;
    const SiteVerdict verdict = marginVerdictOf(access.whole, access.report);
    addBadge(line, verdict);
    if (&access != chosen || session_.analysis()->outline.expression) continue;

    chosenWash_ = session_.isConcealed() ? theme.idle : verdict.wash(theme);
    editor_.setMarkerBackgroundColor(chosenWash_, chosenLineMarker);
    editor_.markerAdd(line, chosenLineMarker);
    editor_.setIndicatorForegroundColor(QColor(theme.muted.red(), theme.muted.green(), theme.muted.blue(), 45),
                                        chosenSiteIndicator);
    // Machine code may tell only the line, which is tinted already.
    const bool isWholeLine = access.whole.pc && at->bytes == bytesOfLine(session_.text(), at->line);
    if (at->bytes && !isWholeLine) fill(editor_, chosenSiteIndicator, at->bytes->begin, at->bytes->end);
  }
}

void EditorMarks::paintBadges(QPainter& painter) const {
  const int lineHeight = editor_.textHeight(0);
  const int left = editor_.viewport()->width() - badgeMargin();
  const auto topOf = [&](int line) {
    return (editor_.SendScintilla(Sci::SCI_VISIBLEFROMDOCLINE, line) - editor_.firstVisibleLine()) * lineHeight;
  };
  // Find the line by its marker, which moves with the text. Scintilla aborts if it is asked to wrap a line that is
  // gone.
  if (const int chosen = editor_.markerFindNext(0, 1U << chosenLineMarker); chosen >= 0) {
    const long rows = editor_.SendScintilla(Sci::SCI_WRAPCOUNT, chosen);
    painter.fillRect(QRectF(left, topOf(chosen), badgeMargin(), rows * lineHeight), chosenWash_);
  }
  for (const auto& [line, verdict] : badges_) {
    const QRectF row(left, topOf(line), badgeMargin(), lineHeight);
    if (line >= 0 && line < editor_.lines() && row.intersects(editor_.viewport()->rect()))
      verdict.paint(painter, row, session_.theme(), scale_);
  }
}

QString EditorMarks::messagesAt(QPoint point) const {
  if (!session_.latest() || session_.isAnalysing()) return {};
  const long position = editor_.SendScintilla(Sci::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
  QStringList messages;
  for (const Problem& problem : problemsOf(session_)) {
    const auto [begin, end] = underlinedSpan(*session_.latest(), problem);
    if (position >= begin && position < end) messages << problem.message;
  }
  return messages.join('\n');
}

}  // namespace bankscope
