#include <cmath>

#include "figure/views/basic_view.h"
#include "figure/views/lane_table.h"
#include "figure/views/memory_rows.h"
#include "trace/numbers.h"

namespace bankscope::views {
namespace {

/// Returns the last subscript of the element that starts at this byte, followed in a struct by the member's initial.
QString indexAt(const SharedArray& array, Address byte) {
  const std::uint32_t offset = byte - array.base;
  const std::uint32_t within = offset % array.elementBytes;
  const std::uint32_t index = offset / array.elementBytes;
  QString number = QString::number(array.extents.size() > 1 ? index % std::max(array.extents.back(), 1U) : index);
  const auto field = std::ranges::find(array.fields, within, &Field::offset);
  if (field != array.fields.end()) return number + u'.' + printable(field->name).left(1);
  return within == 0 ? number : QString();
}

class MemoryView final : public BasicView {
 public:
  MemoryView(const Scene& shown, const ViewOptions& wanted)
      : BasicView(shown, wanted), columns_(scene(), wanted.width) {
    const double legendHeight = setLegend(legendEntries(), columns_.lanes.left);
    const bool tight = wanted.editing || (wanted.height && scene().cost.ways > 12);
    const double chip = std::min(tight ? 19.0 : 26.0, std::floor(columns_.lanes.pitch + 3));
    double y = ringRoom;
    if (isWorksheetOrKey(wanted.answerMode)) {
      y = table_.emplace(scene(), wanted.answerMode, columns_.banks, y).bottom() + 24;
    } else if (wanted.editing) {
      y = setLanes({scene(), wanted.answerMode, columns_.lanes, y, chip + (tight ? 3 : 0)}) + 8;
    }
    header_ = {columns_.banks, y, chip};
    top_ = header_.bottom() + (columns_.roomy ? 5 : captionHeight);
    const double room = wanted.height ? *wanted.height - top_ - ringRoom - legendHeight : wanted.width * 0.5;
    memory_ = memoryRowsOf(scene(), wanted, room, std::clamp(columns_.lanes.pitch + 2, 22.0, 34.0));
    cellBytes_ = memory_.parts > 1 ? scene().request.bytes : std::max(scene().request.bytes, scene().arch.bankBytes);
    digitStyle_ = digitStyleThatFits();
    if (!digitStyle_) setLegend(legendEntries(), columns_.lanes.left);
  }

  double headHeight() const override { return header_.bottom() + ringRoom; }

  std::optional<QRectF> rectOfElement(Address element) const override {
    const MemoryRow* row = memory_.find(element / scene().arch.rowBytes());
    if (row == nullptr) return std::nullopt;
    return rectOf(*row, cellOf(element));
  }

  Address elementBeside(Address element, int right, int down) const override {
    const int rowBytes = scene().arch.rowBytes();
    const int wordBytes = std::max(cellBytes_, scene().arch.bankBytes);
    const auto row = std::ranges::lower_bound(memory_.rows, element / rowBytes, {}, &MemoryRow::index);
    const auto inRow = static_cast<int>(element % rowBytes);
    const std::int64_t line = (row - memory_.rows.begin()) * memory_.parts + inRow % wordBytes / cellBytes_ + down;
    const std::int64_t to = std::clamp<std::int64_t>(line, 0, std::ssize(memory_.rows) * memory_.parts - 1);
    const int column = std::clamp(inRow / wordBytes + right, 0, rowBytes / wordBytes - 1);
    return startOf(memory_.rows[to / memory_.parts]) + column * wordBytes + to % memory_.parts * cellBytes_;
  }

  Grid grid() const override {
    Grid grid;
    for (const MemoryRow& row : memory_.rows) grid.rows.push_back(row.index);
    return grid;
  }

 protected:
  double bodyBottom() const override { return top_ + memory_.height + ringRoom; }

  std::optional<Hit> hitInBody(QPointF point) const override {
    if (auto hit = header_.hitAt(point)) return hit;
    const double y = point.y() - top_ + rowGapFor(memory_.pitch) / 2;
    const auto after = std::ranges::upper_bound(memory_.rows, y, {}, &MemoryRow::top);
    const std::optional<int> bank = columns_.banks.at(point.x());
    if (!bank || after == memory_.rows.begin()) return std::nullopt;
    const MemoryRow& row = *std::prev(after);
    if (y >= row.top + memory_.pitch) return std::nullopt;

    const double down = (point.y() - top_ - row.top) / partPitch();
    const int part = std::clamp(static_cast<int>(down), 0, memory_.parts - 1);
    const Address cell = cellOf(startOf(row) + *bank * scene().arch.bankBytes + part * cellBytes_);
    const LaneMask lanes = lanesOn(cell);
    return cellHit(lanes, lanes == 0 ? cell : scene().request.address[highestLane(lanes)]);
  }

  void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& /*state*/) const override {
    if (table_) table_->draw(canvas);
    header_.draw(canvas, scene(), options().answerMode);
    if (!columns_.roomy) {
      canvas.text(columns_.banks.gutter(header_.bottom(), top_ - header_.bottom()), "byte", tinyStyle,
                  canvas.theme().muted, Qt::AlignRight);
    }
    double labelled = -memory_.pitch * 2;
    for (const MemoryRow& row : memory_.rows) {
      const bool label = row.top - labelled >= 11;
      if (label) labelled = row.top;
      const double above = MemoryRows::nameHeight + memory_.foldHeight;
      if (canvas.shows({0, top_ + row.top - above, options().width, above + memory_.pitch}))
        paintRow(canvas, row, label);
    }
    const double end = top_ + memory_.rows.back().top + memory_.pitch;
    paintFold(canvas, end, memory_.foldedAfter);
    if (options().answerMode != AnswerMode::Worksheet) paintLanes(canvas, highlighting);
    header_.mark(canvas, highlighting, header_.top, end - rowGapFor(memory_.pitch));
    for (const MemoryRow& row : memory_.rows) paintNames(canvas, row);
  }

 private:
  Address startOf(const MemoryRow& row) const { return row.index * scene().arch.rowBytes(); }
  Address cellOf(Address byte) const { return byte - byte % cellBytes_; }
  double partPitch() const { return std::floor((memory_.pitch - rowGapFor(memory_.pitch) + 1) / memory_.parts); }

  std::vector<LegendEntry> legendEntries() const {
    std::vector<LegendEntry> entries = toneEntries(scene(), options().answerMode);
    if (digitStyle_ && !isWorksheetOrKey(options().answerMode))
      entries.push_back({Swatch::Idle, "an element's index; coloured cells name lanes", "7"});
    if (std::ranges::any_of(scene().arrays, &SceneArray::isPadded)) entries.push_back({Swatch::Padding, "padding"});
    return entries;
  }

  LaneMask lanesOn(Address cell) const {
    LaneMask lanes = 0;
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      if (cellOf(scene().request.address[lane]) == cell) lanes |= laneBit(lane);
    }
    return lanes;
  }

  QRectF rectOf(const MemoryRow& row, Address cell) const {
    const int part = static_cast<int>(cell % scene().arch.bankBytes) / cellBytes_;
    return columns_.banks.cell(banksAt(scene(), cell), top_ + row.top + part * partPitch(), partPitch() - 1);
  }

  QString numberAt(const SceneArray& array, Address cell) const {
    if (!isWorksheetOrKey(options().answerMode)) return indexAt(array.declared, cell);
    return QString::number(scene().request.bytes < scene().arch.bankBytes ? cell : cell / scene().arch.bankBytes);
  }

  std::optional<TextStyle> digitStyleThatFits() const {
    const QRectF cell = rectOf(memory_.rows.front(), 0);
    QString longest;
    for (const MemoryRow& row : memory_.rows) {
      const Address last = startOf(row) + scene().arch.rowBytes() - cellBytes_;
      const SceneArray* array = scene().arrayAt(last);
      const QString number = array == nullptr ? QString() : numberAt(*array, last);
      if (number.size() > longest.size()) longest = number;
    }
    for (const TextStyle style : {tinyStyle, TextStyle{.pixels = 9}}) {
      const double width = std::max(widthOf(longest, style), widthOf("88", style));
      if (width + (style == tinyStyle ? 7 : 1) <= cell.width() && style.pixels + 1 <= cell.height()) return style;
    }
    return std::nullopt;
  }

  void paintCell(Canvas& canvas, const QRectF& rect, Address cell) const {
    const Theme& theme = canvas.theme();
    const double radius = radiusFor(rect.size());
    const SceneArray* array = scene().arrayAt(cell);
    if (array == nullptr) {
      canvas.frame(rect, theme.idle, radius);
      return;
    }
    const bool other = (array - scene().arrays.data()) % 2 == 1;
    canvas.box(rect, other ? blend(theme.idle, theme.needed, 0.1) : theme.idle, radius);
    if (array->pads(cell)) {
      drawPadding(canvas, rect);
    } else if (digitStyle_) {
      const QString number = firstFitting({numberAt(*array, cell)}, *digitStyle_, rect.width());
      canvas.text(rect, number, *digitStyle_, blend(theme.faint, theme.muted, 0.3));
    }
  }

  void paintRow(Canvas& canvas, const MemoryRow& row, bool label) const {
    const Address start = startOf(row);
    const double top = top_ + row.top;
    paintFold(canvas, top - memory_.foldHeight - (row.named.empty() ? 0 : MemoryRows::nameHeight), row.folded);
    if (label) {
      drawRowLabel(canvas, columns_.banks.gutter(top, partPitch() - 1),
                   (columns_.roomy ? "byte " : "") + QString::number(start), canvas.theme().muted);
    }
    for (int part = 1; part < memory_.parts; ++part) {
      canvas.text(columns_.banks.gutter(top + part * partPitch(), partPitch() - 1),
                  "+" + QString::number(part * cellBytes_), tinyStyle, canvas.theme().faint, Qt::AlignRight);
    }
    for (Address cell = start; cell < start + scene().arch.rowBytes(); cell += cellBytes_)
      paintCell(canvas, rectOf(row, cell), cell);
  }

  void paintFold(Canvas& canvas, double top, std::uint32_t rows) const {
    if (rows == 0) return;
    const Theme& theme = canvas.theme();
    const QRectF band = columns_.banks.row(top - rowGapFor(memory_.pitch) / 2, memory_.foldHeight);
    const double y = std::floor(band.center().y()) + 0.5;
    const QString label = band.height() >= 12 ? printable(counted(rows, "row") + " folded") : QString();
    const double half = label.isEmpty() ? 0 : widthOf(label, tinyStyle) / 2 + 8;
    const QColor colour = blend(theme.card, theme.faint, 0.7);
    canvas.line({band.left(), y}, {band.center().x() - half, y}, colour, 1, Qt::DashLine);
    canvas.line({band.right(), y}, {band.center().x() + half, y}, colour, 1, Qt::DashLine);
    canvas.text(band, label, tinyStyle, theme.muted);
  }

  void paintLanes(Canvas& canvas, const Highlighting& highlighting) const {
    for (LaneMask rest = servedLanes(scene().request); rest != 0;) {
      const Address cell = cellOf(scene().request.address[lowestLane(rest)]);
      const LaneMask lanes = lanesOn(cell);
      if (const std::optional<QRectF> rect = rectOfElement(cell)) {
        // A stack leaves two corners of the cell uncovered.
        if (laneCount(lanes) > 1) canvas.box(*rect, canvas.theme().card);
        drawChip(canvas, *rect, highlighting.of(lanes), lanes);
      }
      rest &= ~lanes;
    }
  }

  /// Draws each array's name beside a vertical line at its first cell. A name that would overlap an earlier one is left
  /// out.
  void paintNames(Canvas& canvas, const MemoryRow& row) const {
    constexpr TextStyle style{.pixels = 11, .code = true};
    const Theme& theme = canvas.theme();
    const double top = top_ + row.top - MemoryRows::nameHeight;
    const auto postOf = [&](const SceneArray* array) {
      return rectOf(row, cellOf(std::max(array->declared.base, startOf(row)))).left() -
             std::ceil(columns_.banks.gap / 2);
    };
    double free = 0;
    for (std::size_t i = 0; i < row.named.size(); ++i) {
      const SharedArray& array = row.named[i]->declared;
      const double post = postOf(row.named[i]);
      if (array.base >= startOf(row)) {
        canvas.box({post - 0.5, top + 1, 1.5, MemoryRows::nameHeight + memory_.pitch - rowGapFor(memory_.pitch) - 1},
                   theme.text);
      }
      const double limit = i + 1 < row.named.size() ? postOf(row.named[i + 1]) : columns_.banks.right();
      QString name = firstFitting({declarationOf(array)}, style, limit - post - 10);
      if (name.isEmpty()) name = elided(printable(array.name), style, std::max(limit - post - 8, 0.0));
      const QRectF place(post + 4, top + 1, widthOf(name, style) + 2, MemoryRows::nameHeight - 3);
      if (name.isEmpty() || place.left() < free) continue;
      canvas.box(place, theme.card);
      canvas.text(place, name, style, theme.text);
      free = place.right();
    }
  }

  WarpColumns columns_;
  std::optional<LaneTable> table_;
  /// The style of the numbers in idle cells. It is not set if they do not fit.
  std::optional<TextStyle> digitStyle_ = tinyStyle;
  BankHeader header_;
  double top_ = 0;
  MemoryRows memory_;
  int cellBytes_ = 4;
};

}  // namespace

std::unique_ptr<View> memoryView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<MemoryView>(scene, options);
}

}  // namespace bankscope::views
