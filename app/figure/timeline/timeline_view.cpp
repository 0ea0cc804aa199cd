#include "figure/timeline/timeline_view.h"

#include <cmath>

#include "analysis/timeline/wording.h"
#include "figure/views/columns.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using views::smallStyle;

constexpr double warpGutter = 54;
constexpr double textRow = 18;
constexpr double mapNameRow = 15;
constexpr double underRows = 8;
constexpr double tallestWarpRow = 24;
constexpr double tallestMaps = 130;
constexpr double lowestMaps = 34;
constexpr double narrowestMap = 100;
constexpr double mapGap = 16;

/// "sm_90 · as compiled by nvcc 13.0"
QString captionOfBlock(const Trace& trace) {
  QString caption = printable(smName(trace.launch.arch.capability));
  if (trace.reader != Reader::Source) caption += " · as compiled";
  if (trace.reader == Reader::Estimate) caption += " · an estimate";
  return trace.compiler.empty() ? caption : caption + " by " + printable(trace.compiler);
}

QStringList printableAll(const std::vector<std::string>& texts) {
  QStringList all;
  for (const std::string& text : texts) all << printable(text);
  return all;
}

}  // namespace

std::shared_ptr<const Timeline> timelineOf(const std::shared_ptr<const Analysis>& analysis, ReadingKind reading) {
  const bool lends = reading == ReadingKind::Compiled && analysis->hasWritten();
  return std::make_shared<const Timeline>(
      std::shared_ptr<const Reading>(analysis, &analysis->reading(reading)),
      lends ? std::shared_ptr<const Reading>(analysis, &analysis->written) : nullptr);
}

Heading headingOf(const Timeline& timeline) {
  return {printable(timelineTitleOf(timeline)), printable(timelineSentenceOf(timeline))};
}

TimelineView::TimelineView(std::shared_ptr<const Timeline> timeline, RequestId chosen, const TimelineOptions& options)
    : timeline_(std::move(timeline)), options_(options), axis_(*timeline_, options.folded) {
  takeChoice(chosen);
  arrange();
}

void TimelineView::setOptions(const TimelineOptions& options) {
  if (options == options_) return;
  if (std::exchange(options_, options).folded != options.folded) {
    axis_ = TimelineAxis(*timeline_, options.folded);
    axis_.showRoundsOf(timeline_->columnOf(chosen_));
  }
  arrange();
}

void TimelineView::choose(RequestId request) {
  if (request == chosen_) return;
  takeChoice(request);
  arrange();
  axis_.bringIntoSight(axis_.slotOf(timeline_->columnOf(request)));
}

void TimelineView::takeChoice(RequestId request) {
  chosen_ = request;
  const Trace& trace = timeline_->trace();
  const std::uint32_t interval = trace.requests[request].interval;
  axis_.showRoundsOf(timeline_->columnOf(request));
  if (std::exchange(interval_, interval) != interval) uses_ = timeline_->arrayUsesIn(interval);
  const Site& site = trace.siteOf(request);
  // An index expression has no data, so it would be pointless to say that nothing stores them.
  const bool isLoad = !writesMemory(site.op) && !(site.array && trace.arrays[*site.array].implicit);
  stores_ = isLoad ? storesReadBy(*timeline_, request) : StoresRead{};
  storesSentence_ = isLoad ? printable(storesSentenceOf(*timeline_, stores_)) : QString();
}

const TimelineRace* TimelineView::race() const {
  const std::vector<TimelineRace>& races = timeline_->races();
  if (races.empty()) return nullptr;
  const auto own = std::ranges::find_if(
      races, [&](const TimelineRace& each) { return each.earlier == chosen_ || each.later == chosen_; });
  return own != races.end() ? &*own : &races.front();
}

std::vector<views::LegendEntry> TimelineView::legendEntries() const {
  using views::Swatch;
  const std::vector<TimelineLine>& lines = timeline_->lines();
  std::vector<views::LegendEntry> entries{{Swatch::Needed, "wavefronts"}};
  if (std::ranges::any_of(lines, [](const TimelineLine& line) { return line.counts.conflicts > 0; }))
    entries.push_back({Swatch::ExtraWavefronts, "conflicts"});
  entries.push_back({Swatch::Store, "store"});
  if (race() != nullptr) entries.push_back({Swatch::Race, "race"});
  if (!axis_.barriers().empty()) {
    entries.push_back({Swatch::Barrier, "barrier: between two, warps run in any order"});
  } else if (timeline_->trace().launch.warps() > 1) {
    entries.push_back({Swatch::None, "warps run in any order"});
  }
  return entries;
}

void TimelineView::arrange() {
  const Trace& trace = timeline_->trace();
  const int warps = trace.launch.warps();
  axis_.fit(warpGutter, options_.width - views::ringRoom, options_.widestWavefront);
  rowsTop_ = textRow * (axis_.folds().empty() ? 1 : axis_.folds().back().depth + 2) + 3;
  const double raceRow = race() != nullptr ? textRow + 4 : 0;
  const double fixed = rowsTop_ + underRows + raceRow + textRow;
  // In the window, the switch above the picture says which reading this is.
  const QString caption = options_.height ? QString() : captionOfBlock(trace);
  legend_ = options_.legend ? views::Legend(legendEntries(), caption, warpGutter, options_.width) : views::Legend();

  double maps = tallestMaps;
  pitch_ = std::clamp(std::floor(options_.width * 0.3 / warps), 7.0, tallestWarpRow);
  if (options_.height) {
    // A low panel does without the legend, and then without the maps.
    const double least = fixed + std::min(warps * 12, 128) + textRow + lowestMaps;
    if (*options_.height < least + legend_.height()) legend_ = {};
    const double room = *options_.height - fixed - legend_.height();
    const double forMaps = room < warps * 3 + textRow + lowestMaps ? 0 : std::max(room * 0.36, textRow + lowestMaps);
    pitch_ = std::clamp(std::floor((room - forMaps) / warps), 2.0, tallestWarpRow);
    maps = forMaps == 0 ? 0 : std::min(room - pitch_ * warps - textRow - views::ringRoom, 1.5 * tallestMaps);
  }
  noteTop_ = rowsTop_ + pitch_ * warps + underRows + raceRow;
  mapsRoom_ = {warpGutter, noteTop_ + 2 * textRow + 2, axis_.right() - warpGutter, std::max(maps - 2, 0.0)};
  arrangeMaps();
  legendTop_ = mapsRoom_.top();
  for (const ArrayMap& map : maps_) legendTop_ = std::max(legendTop_, map.rect().bottom() + views::ringRoom);
  // In the window the legend stays at the bottom, so that it does not jump from one interval to the next.
  if (options_.height) legendTop_ = *options_.height - legend_.height();
}

void TimelineView::arrangeMaps() {
  maps_.clear();
  if (mapsRoom_.isEmpty() || uses_.empty()) return;
  std::vector<const ArrayUse*> shown;
  shown.reserve(uses_.size());
  for (const ArrayUse& use : uses_) shown.push_back(&use);
  const auto most = static_cast<std::size_t>(std::max((mapsRoom_.width() + mapGap) / (narrowestMap + mapGap), 1.0));
  if (shown.size() > most) {
    const std::optional<ArrayId> own = timeline_->trace().siteOf(chosen_).array;
    std::ranges::stable_partition(shown, [&](const ArrayUse* use) { return use->array == own; });
    shown.resize(most);
  }
  QRectF room = mapsRoom_.adjusted(0, shown.size() > 1 ? mapNameRow : 0, 0, 0);
  room.setWidth(std::floor((room.width() + mapGap) / shown.size() - mapGap));
  for (const ArrayUse* use : shown) {
    maps_.emplace_back(*use, room);
    room.translate(room.width() + mapGap, 0);
  }
}

void TimelineView::draw(QPainter& painter, const Theme& theme, std::optional<RequestId> hovered) const {
  Canvas canvas(painter, theme);
  canvas.setSmallestText(options_.smallestText);
  drawFolds(canvas);
  drawLabels(canvas);
  rows().draw(canvas, chosen_);
  drawScrollMark(canvas);
  drawStores(canvas);
  if (hovered) rows().drawRing(canvas, *hovered, theme.muted, 1);
  for (const TimelineRace& each : timeline_->races()) {
    for (const RequestId request : {each.earlier, each.later}) rows().drawRing(canvas, request, theme.error, 1);
  }
  rows().drawRing(canvas, chosen_, theme.text, 2);
  if (race() != nullptr) {
    drawRace(canvas, *race());
    // The race's ring covers that of a chosen request.
    if (race()->earlier == chosen_ || race()->later == chosen_) rows().drawRing(canvas, chosen_, theme.text, 1);
  }
  drawMaps(canvas);
  legend_.draw(canvas, legendTop_);
}

void TimelineView::drawFolds(Canvas& canvas) const {
  const Theme& theme = canvas.theme();
  for (const Fold& fold : axis_.folds()) {
    const double start = std::max(axis_.edgeBefore(axis_.slotOf(fold.first)) + 2, axis_.left());
    const double end = std::min(axis_.edgeBefore(axis_.slotOf(fold.end() - 1) + 1) - 2, axis_.right());
    if (end <= start) continue;
    const QRectF band(start, fold.depth * textRow, end - start, textRow - 2);
    canvas.box(band, theme.header, band.width() >= 12 ? 4 : 0);
    if (band.width() < 12) continue;
    const auto [round, shown] = axis_.shown(fold);
    canvas.text(band, firstFitting(printableAll(foldLabelsOf(*timeline_, shown, round)), smallStyle, band.width() + 2),
                smallStyle, theme.text);
  }
}

void TimelineView::drawLabels(Canvas& canvas) const {
  const std::vector<TimelineAxis::Slot>& starts = axis_.labels();
  const auto labelAt = [&](TimelineAxis::Slot slot) {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts, slot) - starts.begin() - 1);
  };
  QRectF taken;
  const auto drawOne = [&](std::size_t label, bool chosen) {
    const TimelineAxis::Slot end = label + 1 < starts.size() ? starts[label + 1] : axis_.size();
    const double from = std::max(axis_.edgeBefore(starts[label]), axis_.left());
    const double to = std::min(axis_.edgeBefore(end), axis_.right());
    const ColumnId first = axis_.columnIn(starts[label]);
    const ColumnId last = axis_.columnIn(end - 1);
    if (to - from < (chosen ? 0 : 9) || timeline_->columns()[first].label != timeline_->columns()[last].label) return;
    const TextStyle style{.pixels = 11, .bold = chosen};
    QStringList texts = printableAll(columnLabelsOf(*timeline_, first, last));
    // The chosen label keeps its variable's name, even at the cost of its neighbours.
    if (chosen && texts.size() > 1) texts.removeLast();
    QString text = firstFitting(texts, style, to - from - 3);
    if (text.isEmpty() && chosen && !texts.isEmpty()) text = elided(texts.back(), style, options_.width / 3);
    const double width = widthOf(text, style);
    const QRectF place(std::clamp((from + to - width) / 2, 0.0, axis_.right() - width), rowsTop_ - textRow - 3, width,
                       textRow);
    if (place.intersects(taken)) return;
    if (chosen) taken = place.adjusted(-4, 0, 4, 0);
    canvas.text(place, text, style, chosen ? canvas.theme().text : canvas.theme().muted);
  };
  const std::size_t own = labelAt(axis_.slotOf(timeline_->columnOf(chosen_)));
  drawOne(own, true);
  const std::size_t first = labelAt(axis_.slotAt(axis_.left()));
  const std::size_t last = labelAt(axis_.slotAt(axis_.right()));
  for (std::size_t label = first; label <= last && last - first < options_.width; ++label) {
    if (label != own) drawOne(label, false);
  }
}

void TimelineView::drawStores(Canvas& canvas) const {
  const Theme& theme = canvas.theme();
  // Two curves that mean different things would be mistaken for each other.
  const std::span stores = std::span(stores_.stores).first(race() == nullptr ? stores_.stores.size() : 0);
  const bool few = stores.size() <= 4;
  QColor colour = theme.good;
  if (!few) colour.setAlphaF(0.5F);
  const TimelineAxis::Slot own = axis_.slotOf(timeline_->columnOf(chosen_));
  WarpMask linked = 0;
  for (const RequestId store : stores) {
    rows().drawRing(canvas, store, theme.good, few ? 1.5 : 1);
    // Of many stores, only each warp's latest gets a curve.
    const WarpMask warp = WarpMask{1} << timeline_->trace().requests[store].warp;
    const bool isLatest = (std::exchange(linked, linked | warp) & warp) == 0;
    if ((few || isLatest) && axis_.slotOf(timeline_->columnOf(store)) != own)
      rows().drawLink(canvas, store, chosen_, colour, few ? 1.5 : 1);
  }
  QString note = storesSentence_;
  // The headline tells of the first race only.
  if (race() != nullptr && race() != &timeline_->races().front())
    note = "Another race: " + printable(race()->message) + u'.';
  if (!rows().showsBarriers()) note = ("Zoom in to see the barriers. " + note).trimmed();
  const double width = axis_.right() - warpGutter;
  canvas.text({warpGutter, noteTop_, width, textRow - 4}, elided(note, smallStyle, width), smallStyle,
              stores.empty() ? theme.muted : theme.good, Qt::AlignLeft);
}

void TimelineView::drawRace(Canvas& canvas, const TimelineRace& race) const {
  const Theme& theme = canvas.theme();
  const WarpRows warps = rows();
  double x = warps.barOf(race.later).center().x();
  QStringList texts{"these two race", "race"};
  if (race.earlier == race.later) texts.front() = "two lanes of this request race";
  if (race.needsBarrier) {
    x = std::floor(axis_.edgeBefore(axis_.slotOf(timeline_->columnOf(race.barrierBefore))));
    texts = printableAll(barrierLabelsOf(*timeline_, race));
  }
  const double tagTop = warps.area().bottom() + underRows;
  const bool inSight = x >= axis_.left() && x <= axis_.right();
  if (inSight && race.needsBarrier) canvas.line({x, rowsTop_ - 3}, {x, tagTop}, theme.error, 2, Qt::DashLine);
  for (const RequestId request : race.alsoBefore) {
    const double other = std::floor(axis_.edgeBefore(axis_.slotOf(timeline_->columnOf(request))));
    if (race.needsBarrier && other != x && other >= axis_.left() && other <= axis_.right())
      canvas.line({other + 0.5, rowsTop_ - 3}, {other + 0.5, warps.area().bottom()}, theme.error, 1, Qt::DotLine);
  }
  warps.drawLink(canvas, race.earlier, race.later, theme.error, 2);
  for (const RequestId request : {race.earlier, race.later}) warps.drawRing(canvas, request, theme.error, 2);
  if (!inSight) texts = {x < axis_.left() ? "← race" : "race →"};

  constexpr TextStyle style{.pixels = 11, .bold = true};
  const QString text = firstFitting(texts, style, warps.area().width() - 16);
  const double width = std::ceil(widthOf(text, style)) + 16;
  const QRectF tag(std::clamp(x - width / 2, axis_.left(), std::max(axis_.right() - width, axis_.left())), tagTop,
                   width, textRow);
  canvas.box(tag, theme.error, 5);
  canvas.text(tag, text, style, theme.card);
}

void TimelineView::drawScrollMark(Canvas& canvas) const {
  const QRectF area = rows().area();
  if (axis_.length() <= area.width() + 1) return;
  const double width = std::max(16.0, area.width() * area.width() / axis_.length());
  const double left = area.left() + (area.width() - width) * axis_.camera().scroll / (axis_.length() - area.width());
  canvas.box({left, area.bottom() + 2, width, 3}, canvas.theme().baseline);
}

QString TimelineView::mapsTitle() const {
  const QString interval = printable(intervalNameOf(*timeline_, timeline_->columnOf(chosen_)));
  if (uses_.size() == 1) return maps_.front().name() + " is " + maps_.front().use() + u' ' + interval;
  const QString title = "Arrays " + interval;
  return maps_.size() == uses_.size() ? title
                                      : title + QStringLiteral(" (%1 of %2)").arg(maps_.size()).arg(uses_.size());
}

void TimelineView::drawMaps(Canvas& canvas) const {
  if (maps_.empty()) return;
  const Theme& theme = canvas.theme();
  const Trace& trace = timeline_->trace();
  constexpr TextStyle titleStyle{.pixels = 12, .bold = true};
  constexpr TextStyle nameStyle{.pixels = 11, .code = true};
  canvas.text({0, noteTop_ + textRow, options_.width, textRow}, elided(mapsTitle(), titleStyle, options_.width),
              titleStyle, theme.text, Qt::AlignLeft);
  const double width = (mapsRoom_.width() + mapGap) / maps_.size() - mapGap;
  for (const ArrayMap& map : maps_) {
    if (maps_.size() > 1) {
      QString name = firstFitting(
          {map.name() + ": " + map.use(), map.name().section(u'[', 0, 0) + ": " + map.use().replace(" and", ",")},
          nameStyle, width);
      if (name.isEmpty()) name = elided(map.name(), nameStyle, width);
      canvas.text({map.rect().left(), mapsRoom_.top(), width, mapNameRow - 3}, name, nameStyle, theme.text,
                  Qt::AlignLeft);
    }
    map.draw(canvas);
    if (map.array() == trace.siteOf(chosen_).array) map.outline(canvas, trace.patternOf(chosen_));
    const TimelineRace* shown = race();
    if (shown != nullptr && trace.requests[shown->later].interval == interval_ &&
        trace.siteOf(shown->later).array == map.array()) {
      map.outlineByte(canvas, shown->byte, theme.error);
    }
  }
  if (maps_.size() == 1) maps_.front().drawRowLabels(canvas);
}

QString TimelineView::tooltipAt(QPointF point) const {
  if (const std::optional<RequestId> request = rows().requestAt(point)) {
    return printable(placeInTimeline(*timeline_, *request)) + u'\n' +
           printable(accessInTimeline(*timeline_, *request)) + "\nDouble-click to see its lanes and banks.";
  }
  for (const ArrayMap& map : maps_) {
    if (QString text = map.tooltipAt(point); !text.isEmpty()) return text;
  }
  if (point.y() < 0 || point.x() < axis_.left() || point.x() > axis_.edgeBefore(axis_.size())) return {};
  const ColumnId column = axis_.columnIn(axis_.slotAt(point.x()));
  for (const Fold& fold : axis_.folds()) {
    const auto [round, shown] = axis_.shown(fold);
    if (static_cast<int>(point.y() / textRow) == fold.depth && shown.holds(column)) {
      return printable(foldLabelsOf(*timeline_, shown, round).front()) +
             "\nThese rounds have the same lines, warps and costs, so only one is drawn.";
    }
  }
  return {};
}

QString TimelineView::altText() const {
  const Trace& trace = timeline_->trace();
  QString text =
      printable(fmt::format("Timeline of the block, with a row for each of {} and a bar for each of {}.",
                            counted(trace.launch.warps(), "warp"), counted(std::ssize(trace.requests), "request")));
  if (!axis_.folds().empty()) text += " Rounds that repeat are folded.";
  text += printable(fmt::format(" The marked request is of {}: {}.", placeInTimeline(*timeline_, chosen_),
                                accessInTimeline(*timeline_, chosen_)));
  return (text + u' ' + storesSentence_).trimmed();
}

}  // namespace bankscope
