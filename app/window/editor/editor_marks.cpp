#include "window/editor/editor_marks.h"

#include <QPainter>

#include "analysis/calls.h"
#include "edit/tokens.h"
#include "window/chosen_access.h"
#include "window/chrome/plain_text.h"
#include "window/editor/code_editor.h"
#include "window/problems.h"

namespace bankscope {
namespace {

using Sci = QsciScintillaBase;

constexpr int chosenLineMarker = 0;
constexpr int chosenSiteIndicator = Sci::INDIC_CONTAINER + 3;
constexpr int constantIndicator = Sci::INDIC_CONTAINER + 6;

int indicatorOf(Severity severity) { return Sci::INDIC_CONTAINER + static_cast<int>(severity); }

void fill(QsciScintilla& editor, int indicator, long begin, long end) {
  editor.SendScintilla(Sci::SCI_SETINDICATORCURRENT, indicator);
  editor.SendScintilla(Sci::SCI_INDICATORFILLRANGE, begin, end - begin);
}

/// A fault is known only for the site, so none of its calls is blamed for it, and none is called free.
SiteVerdict verdictAtCall(const Access& access) {
  if (!access.sharesSite || !access.whole.faulty) return marginVerdictOf(access.whole, access.report);
  return marginVerdictOf(Site{.assumed = true}, access.report);
}

}  // namespace

EditorMarks::EditorMarks(CodeEditor& editor, const Session& session) : editor_(editor), session_(session) {
  editor.markerDefine(QsciScintilla::Background, chosenLineMarker);
  editor.indicatorDefine(QsciScintilla::DotsIndicator, indicatorOf(Severity::Note));
  editor.indicatorDefine(QsciScintilla::SquiggleIndicator, indicatorOf(Severity::Warning));
  editor.indicatorDefine(QsciScintilla::SquiggleIndicator, indicatorOf(Severity::Error));
  editor.indicatorDefine(QsciScintilla::RoundBoxIndicator, chosenSiteIndicator);
  editor.setIndicatorDrawUnder(true, chosenSiteIndicator);
  editor.indicatorDefine(QsciScintilla::RoundBoxIndicator, constantIndicator);
  editor.setIndicatorDrawUnder(true, constantIndicator);
  QObject::connect(&editor, &CodeEditor::typed, &editor, [this] { showUsesOf({}); });
}

void EditorMarks::showUsesOf(std::string_view name) {
  editor_.SendScintilla(Sci::SCI_SETINDICATORCURRENT, constantIndicator);
  editor_.SendScintilla(Sci::SCI_INDICATORCLEARRANGE, 0, editor_.length());
  if (name.empty()) return;
  QColor colour = session_.theme().accent;
  colour.setAlpha(50);
  editor_.setIndicatorForegroundColor(colour, constantIndicator);
  const Tokens tokens(editor_.bytes());
  std::vector<int> uses = tokens.find(name);
  std::erase_if(uses,
                [&](int use) { return tokens.inDirective(use) && tokens[tokens.directiveOf(use) + 1].is("pragma"); });
  for (const int use : uses) fill(editor_, constantIndicator, tokens[use].range.begin, tokens[use].range.end);
  // Without wrapping this would scroll sideways too, so it goes by the lines' starts. The last use matters most.
  const auto startOf = [&](int use) { return lineStartAt(editor_.bytes(), tokens[use].range.begin); };
  if (!uses.empty())
    editor_.SendScintilla(Sci::SCI_SCROLLRANGE, static_cast<unsigned long>(startOf(uses.front())),
                          static_cast<long>(startOf(uses.back())));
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
    const auto [begin, end] = underlinedSpan(problem);
    fill(editor_, indicatorOf(problem.severity), begin, end);
  }
  if (!session_.isCurrent()) return;
  const Trace& trace = session_.reading().trace;
  if (const std::optional<EditedFile> file = editor_.fileIn(trace.sources)) {
    if (!session_.isConcealed()) addBadges(trace, file->id);
    markChoice(*file);
  }
  if (session_.withheld() < Withheld::OtherResults) return;
  const int chosen = editor_.markerFindNext(0, 1U << chosenLineMarker);
  if (!session_.analysis()->outline.expression)
    std::erase_if(badges_, [&](const auto& badge) { return badge.first != chosen; });
}

/// Returns the bytes to underline, which are none if the problem is in another file. An error about something missing
/// has no text of its own, so the character before the gap is underlined.
std::pair<long, long> EditorMarks::underlinedSpan(const Problem& problem) const {
  const std::string_view text = editor_.bytes();
  std::optional<ByteRange> range = problem.bytes;
  if (!editor_.path().empty()) {
    if (problem.header.empty() || OpenHeaders::pathOf(problem.header) != editor_.path()) return {};
    const std::optional<EditedFile> file = editor_.fileIn(session_.latest()->written.trace.sources);
    range = file.value_or(EditedFile{.text = text}).bytesOf(problem.inHeader);
  }
  if (!range) return {};
  const std::size_t last = text.substr(0, std::max(range->end, range->begin + 1)).find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos) return {range->begin, range->end};
  return {std::min<long>(range->begin, last), last + 1};
}

QString EditorMarks::badgeAt(int line) const {
  const auto found = badges_.find(line - 1);
  return found == badges_.end() ? QString() : found->second.badge;
}

void EditorMarks::addBadge(const Location& place, const SiteVerdict& verdict) {
  SiteVerdict& worst = badges_.try_emplace(place.line - 1, verdict).first->second;
  if (verdict.isWorseThan(worst)) worst = verdict;
}

void EditorMarks::addBadges(const Trace& trace, FileId file) {
  for (const UncostedInstruction& each : trace.uncosted) {
    for (const Location& place : chainOf(trace.sources, each.location)) {
      if (place.file == file) addBadge(place, uncostedVerdict());
    }
  }
  for (const Access& access : session_.accesses().all()) {
    // Where the call says more than the function's line, the badge stands only at the call. A header has no such
    // call, and shows the worst of them all.
    for (const Location& call : std::span(access.chain).subspan(std::max<std::size_t>(access.telling, 1))) {
      if (call.file == file) addBadge(call, verdictAtCall(access));
    }
    const Location& own = access.chain.front();
    const bool hasCallHere = std::ranges::count(std::span(access.chain).subspan(1), file, &Location::file) > 0;
    if (own.file == file && (access.telling == 0 || !hasCallHere || certaintyOf(access.whole) == Certainty::Partial))
      addBadge(own, marginVerdictOf(access.whole, access.report));
    if (const std::optional<Location> place = access.placeIn(file)) addBadge(*place, verdictAtCall(access));
  }
}

void EditorMarks::markChoice(const EditedFile& file) {
  const std::optional<int> chosen = chosenAccessOf(session_);
  if (!chosen || session_.analysis()->outline.expression) return;
  const Access& access = session_.accesses().all()[*chosen];
  const std::optional<Location> at = access.placeIn(file.id);
  if (!at) return;

  const Theme& theme = session_.theme();
  chosenWash_ = session_.isConcealed() ? theme.idle : verdictAtCall(access).wash(theme);
  editor_.setMarkerBackgroundColor(chosenWash_, chosenLineMarker);
  editor_.markerAdd(at->line - 1, chosenLineMarker);
  editor_.setIndicatorForegroundColor(QColor(theme.muted.red(), theme.muted.green(), theme.muted.blue(), 45),
                                      chosenSiteIndicator);
  // Machine code may tell only the line, which is tinted already.
  const std::optional<ByteRange> bytes = file.bytesOf(*at);
  const bool isWholeLine = access.whole.pc && bytes == bytesOfLine(file.text, at->line);
  if (bytes && !isWholeLine) fill(editor_, chosenSiteIndicator, bytes->begin, bytes->end);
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
    const auto [begin, end] = underlinedSpan(problem);
    if (position >= begin && position < end) messages << problem.message;
  }
  return messages.join('\n');
}

}  // namespace bankscope
