#include "window/headers/header_editor.h"

#include <QPainter>

#include "window/chrome/plain_text.h"
#include "window/problems.h"

namespace bankscope {
namespace {

constexpr int tintMarker = 0;
constexpr int accessIndicator = QsciScintillaBase::INDIC_CONTAINER + 3;
constexpr int badgePixels = 76;

int underlineFor(Severity severity) { return QsciScintillaBase::INDIC_CONTAINER + static_cast<int>(severity); }

}  // namespace

HeaderEditor::HeaderEditor(Session& session, OpenHeaders::Header header)
    : CodeEditor(session), session_(session), header_(std::move(header)) {
  setAccessibleName(header_->title());
  setWrapping(false);
  markerDefine(Background, tintMarker);
  indicatorDefine(DotsIndicator, underlineFor(Severity::Note));
  indicatorDefine(SquiggleIndicator, underlineFor(Severity::Warning));
  indicatorDefine(SquiggleIndicator, underlineFor(Severity::Error));
  indicatorDefine(RoundBoxIndicator, accessIndicator);
  setIndicatorDrawUnder(true, accessIndicator);
  mirror(header_->text);
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  HeaderEditor::restyleMarks();
  setTooltipSource(*viewport(), [this](QPoint point) { return messagesAt(point); });

  connect(&session.headers(), &OpenHeaders::changed, this, [this] { mirror(header_->text); });
  connect(&session, &Session::choiceChanged, this, &HeaderEditor::refreshMarks);
  connect(&session, &Session::concealedChanged, this, &HeaderEditor::refreshMarks);
  connect(this, &QsciScintilla::cursorPositionChanged, this, &HeaderEditor::followCaret);
  connect(this, &CodeEditor::mirrored, this, [this] { placedCaret_ = caret(); });
  connect(this, &CodeEditor::typed, this, [this] { placedCaret_.reset(); });
  // Queued, so that every panel has seen the analysis before the choice moves on.
  connect(&session, &Session::analysed, this, &HeaderEditor::followCaret, Qt::QueuedConnection);
  connect(&session, &Session::chosen, this, &HeaderEditor::followChoice);
}

void HeaderEditor::takeText(std::string text) { session_.headers().setText(*header_, std::move(text)); }

void HeaderEditor::restyleMarks() {
  const Theme& theme = session_.theme();
  SendScintilla(SCI_SETMARGINRIGHT, 0, qRound(badgePixels * markScale()));
  setIndicatorForegroundColor(theme.muted, underlineFor(Severity::Note));
  setIndicatorForegroundColor(theme.warning, underlineFor(Severity::Warning));
  setIndicatorForegroundColor(theme.error, underlineFor(Severity::Error));
  setIndicatorForegroundColor(QColor(theme.muted.red(), theme.muted.green(), theme.muted.blue(), 45), accessIndicator);
  refreshMarks();
}

std::optional<FileId> HeaderEditor::fileIn(const Sources& sources) const {
  const std::optional<FileId> file = fileOf(sources, header_->path);
  // A header that only nvcc has read has no text there.
  const bool differs =
      file && !sources.files[*file].text.empty() && withoutByteOrderMark(sources.files[*file].text) != header_->text;
  return differs ? std::nullopt : file;
}

std::optional<ByteRange> HeaderEditor::bytesOf(const Location& place) const {
  if (!place.bytes) return bytesOfLine(header_->text, place.line);
  const auto mark = static_cast<std::uint32_t>(header_->saved.hasByteOrderMark ? byteOrderMark.size() : 0);
  const auto inEditor = [&](std::uint32_t at) { return std::min<std::uint32_t>(std::max(at, mark) - mark, length()); };
  return ByteRange{inEditor(place.bytes->begin), inEditor(place.bytes->end)};
}

void HeaderEditor::refreshMarks() {
  viewport()->update();
  if (!session_.latest() || session_.isAnalysing()) return;
  for (int indicator = INDIC_CONTAINER; indicator <= accessIndicator; ++indicator) {
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
  }
  markerDeleteAll(tintMarker);
  underlineProblems();
  findAccesses();
  markChoice();
}

void HeaderEditor::underlineProblems() {
  underlines_.clear();
  for (const Problem& problem : problemsOf(session_)) {
    if (problem.header.empty() || OpenHeaders::pathOf(problem.header) != header_->path) continue;
    std::optional<ByteRange> range = bytesOf(problem.inHeader);
    // An error about something missing has no text of its own.
    if (range && range->begin == range->end) range = bytesOfLine(header_->text, problem.inHeader.line);
    if (!range) continue;
    underlines_.push_back({*range, problem.message});
    SendScintilla(SCI_SETINDICATORCURRENT, underlineFor(problem.severity));
    SendScintilla(SCI_INDICATORFILLRANGE, static_cast<unsigned long>(range->begin),
                  static_cast<long>(range->end - range->begin));
  }
}

void HeaderEditor::findAccesses() {
  const std::shared_ptr<const Analysis> current = session_.isCurrent() ? session_.analysis() : nullptr;
  if (current && current == analysis_.lock() && kind_ == session_.readingKind()) return;
  analysis_ = current;
  kind_ = session_.readingKind();
  accesses_.clear();
  badges_.clear();
  file_ = current ? fileIn(session_.reading().trace.sources) : std::nullopt;
  if (!file_) return;
  const Reading& reading = session_.reading();
  const auto addBadge = [this](int line, const SiteVerdict& verdict) {
    SiteVerdict& worst = badges_.try_emplace(line, verdict).first->second;
    if (verdict.isWorseThan(worst)) worst = verdict;
  };
  accesses_ = accessesByLine(reading, *file_);
  for (const auto& [line, accesses] : accesses_) {
    for (const LineAccess& access : accesses) addBadge(line, access.verdict);
  }
  for (const UncostedInstruction& each : reading.trace.uncosted) {
    const Location place = ownPlaceOf(reading.trace.sources, each.location);
    if (place.file == file_) addBadge(place.line, uncostedVerdict());
  }
}

std::optional<Location> HeaderEditor::chosenPlace() const {
  if (!file_ || !session_.site() || !session_.isCurrent() || session_.analysis() != analysis_.lock())
    return std::nullopt;
  const std::vector<Location> way = wayTo(session_.reading().trace, *session_.site(), session_.request());
  const auto isHere = [&](const Location& place) { return place.file == file_ && place.line > 0; };
  const int caretLine = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, static_cast<unsigned long>(caret()))) + 1;
  auto found =
      std::ranges::find_if(way, [&](const Location& place) { return isHere(place) && place.line == caretLine; });
  if (found == way.end()) found = std::ranges::find_if(way, isHere);
  return found == way.end() ? std::nullopt : std::optional(*found);
}

void HeaderEditor::markChoice() {
  const std::optional<Location> place = chosenPlace();
  if (!place || !badges_.contains(place->line)) return;
  wash_ = session_.isConcealed() ? session_.theme().idle : badges_.at(place->line).wash(session_.theme());
  setMarkerBackgroundColor(wash_, tintMarker);
  markerAdd(place->line - 1, tintMarker);
  // Machine code tells only the line, which is tinted already.
  if (!place->bytes || session_.reading().trace.reader == Reader::MachineCode) return;
  const ByteRange range = *bytesOf(*place);
  SendScintilla(SCI_SETINDICATORCURRENT, accessIndicator);
  SendScintilla(SCI_INDICATORFILLRANGE, static_cast<unsigned long>(range.begin),
                static_cast<long>(range.end - range.begin));
}

void HeaderEditor::followChoice() {
  const std::optional<Location> place = chosenPlace();
  if (place && place->line != lineColumnAt(bytes(), caret()).line) {
    goToLine(place->line, place->column);
    refreshMarks();
  }
  placedCaret_ = caret();
}

void HeaderEditor::goTo(int line, int column) {
  goToLine(line, column);
  placedCaret_.reset();
  followCaret();
}

void HeaderEditor::followCaret() {
  if (!isVisible() || !session_.isCurrent() || session_.analysis() != analysis_.lock() || placedCaret_ == caret())
    return;
  placedCaret_ = caret();
  const auto line = accesses_.find(lineColumnAt(bytes(), caret()).line);
  if (line == accesses_.end()) return;
  // The nearest counts, and then the innermost. A call leads to several, of which the costliest counts.
  const auto rankOf = [&](const LineAccess& access) {
    const ByteRange range = bytesOf(access.place).value_or(ByteRange{});
    const std::uint32_t nearest = std::clamp(caret(), range.begin, range.end);
    return std::tuple(std::max(nearest, caret()) - std::min(nearest, caret()), range.end - range.begin,
                      -access.verdict.ways, access.site != session_.site());
  };
  const LineAccess best = std::ranges::min(line->second, {}, rankOf);
  const std::optional<Location> chosen = chosenPlace();
  if (best.site == session_.site() && chosen && chosen->line == line->first) {
    refreshMarks();
  } else if (best.request) {
    session_.chooseRequest(*best.request);
  } else {
    session_.chooseSite(best.site);
  }
}

QString HeaderEditor::badgeAt(int line) const {
  const auto found = badges_.find(line);
  return found == badges_.end() || session_.isConcealed() ? QString() : found->second.badge;
}

void HeaderEditor::paintEvent(QPaintEvent* event) {
  QsciScintilla::paintEvent(event);
  QPainter painter(viewport());
  const int width = qRound(badgePixels * markScale());
  const auto rowOf = [&](int index) {
    return QRectF(viewport()->width() - width, (index - firstVisibleLine()) * textHeight(0), width, textHeight(0));
  };
  if (const int chosen = markerFindNext(0, 1U << tintMarker); chosen >= 0) painter.fillRect(rowOf(chosen), wash_);
  for (const auto& [line, verdict] : badges_) {
    if (!session_.isConcealed() && line <= lines() && rowOf(line - 1).intersects(viewport()->rect()))
      verdict.paint(painter, rowOf(line - 1), session_.theme(), markScale());
  }
}

QString HeaderEditor::messagesAt(QPoint point) const {
  if (session_.isAnalysing()) return {};
  const long position = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
  QStringList messages;
  for (const Underline& each : underlines_) {
    if (std::cmp_greater_equal(position, each.bytes.begin) && std::cmp_less(position, each.bytes.end))
      messages << each.message;
  }
  return messages.join('\n');
}

}  // namespace bankscope
