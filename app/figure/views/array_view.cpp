#include <cmath>
#include <map>

#include "figure/views/array_rulers.h"
#include "figure/views/basic_view.h"

namespace bankscope::views {
namespace {

/// The tint darkens from the first bank to the last, so that a skew shows as diagonals even in cells too small for a
/// number.
QColor tintOf(const Theme& theme, int bank, int banks) {
  return blend(theme.idle, theme.muted, (theme.kind == ThemeKind::Print ? 0.26 : 0.34) * bank / (banks - 1));
}

class ArrayView final : public BasicView {
 public:
  ArrayView(const Scene& shown, const ViewOptions& wanted) : BasicView(shown, wanted), table_(scene(), wanted) {
    const WarpColumns columns(scene(), wanted.width);
    const bool strip = wanted.editing || isWorksheetOrKey(wanted.answerMode);
    const double chip = std::min(22.0, std::floor(columns.lanes.pitch + 3));
    const double y =
        rulersHeight(table_) + (strip ? setLanes({scene(), AnswerMode::Shown, columns.lanes, ringRoom, chip}) + 6 : 0);
    const double nameWidth = columns.roomy ? 90 : 36;
    const double labelWidth = std::ceil(widthOf(table_.rowLabel(table_.size().height() - 1), smallStyle)) + 12;
    const double left = std::max(strip ? columns.lanes.left : nameWidth, std::min(labelWidth, wanted.width / 4));
    double below = scrollMarkRoom + setLegend(legendEntries(), left);
    // In a low panel, the rows that the request touches need the legend's room for their numbers.
    if (wanted.height && table_.touched().height() <= warpLanes &&
        *wanted.height - y - below < table_.touched().height() * lowestLabelled) {
      below = scrollMarkRoom + dropLegend();
    }
    const double height = wanted.height ? *wanted.height - y - below : wanted.width * 0.55 + 60;
    // Under the strip, 32 columns line up with its lanes.
    const double right =
        strip ? std::min(columns.lanes.right() + columns.lanes.gap, wanted.width + 1) : wanted.width - scrollMarkRoom;
    const QRectF room(left, y, right - left, std::max(height, 60.0));
    const QRect wantedCells = wanted.editing ? QRect({}, table_.size()) : table_.touched();
    const double lowestRow = wanted.height ? lowestNumberedRow : std::max(10.0, wanted.smallestText + 1);
    viewport_ = ArrayViewport(table_.size(), wantedCells, room, wanted.editing ? 14 : lowestRow);
    if (wanted.camera) viewport_.setCamera(*wanted.camera);
  }

  double headHeight() const override { return viewport_.room().top(); }

  std::optional<QRectF> rectOfElement(Address element) const override {
    if (element < declared().base) return std::nullopt;
    const QRectF rect = shapeOf(table_.cellsOf(element));
    return rect.isEmpty() ? std::nullopt : std::optional(rect);
  }

  Address elementBeside(Address element, int right, int down) const override {
    const QRect cells = table_.cellsOf(element);
    const Address byte =
        table_.addressOf({std::clamp(cells.left() + right * cells.width(), 0, table_.size().width() - 1),
                          std::clamp(cells.top() + down, 0, table_.size().height() - 1)});
    return array().holds(byte) ? byte - byte % scene().request.bytes : element;
  }

  Grid grid() const override { return {{0, static_cast<std::uint32_t>(table_.size().height() - 1)}, array().pitch}; }
  std::optional<Camera> zoomed(QPointF about, double factor) const override { return viewport_.zoomed(about, factor); }
  std::optional<Camera> panned(QPointF by) const override { return viewport_.panned(by); }
  std::optional<Camera> showing(Address element) const override { return viewport_.showing(table_.cellsOf(element)); }

 protected:
  double bodyBottom() const override { return viewport_.room().bottom() + scrollMarkRoom; }

  std::optional<Hit> hitInBody(QPointF point) const override {
    const std::optional<QPoint> cell = viewport_.cellAt(point);
    if (!cell) return std::nullopt;
    const Address byte = table_.addressOf(*cell);
    const LaneMask lanes = lanesOn(byte);
    if (lanes != 0) return cellHit(lanes, scene().request.address[highestLane(lanes)]);
    if (!array().holds(byte)) return std::nullopt;
    return cellHit(0, byte - byte % scene().request.bytes);
  }

  void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const override {
    const std::optional<BankRun> marked = state.focus.empty() ? std::nullopt : highlighting.marked();
    if (viewport_.cell().width() * elementsPerCell() >= 11 && viewport_.cell().height() >= lowestNumberedRow) {
      paintCells(canvas, marked);
    } else {
      paintMosaic(canvas, marked);
    }
    drawRulers(canvas, table_, viewport_, options().width);
    drawScrollMarks(canvas, viewport_, options().width);
    paintLanes(canvas, highlighting);
  }

 private:
  const SceneArray& array() const { return table_.array(); }
  const SharedArray& declared() const { return table_.declared(); }

  /// Returns the cells' rectangle without the gap to their neighbours, clipped to the visible area.
  QRectF shapeOf(const QRect& cells) const {
    const QSizeF cell = viewport_.cell();
    const double gap =
        std::min(std::floor(std::min(cell.width(), cell.height()) / 6.5), 1.0) * (cell.height() >= 22 ? 2 : 1);
    // A gap between low rows would run through their numbers.
    return viewport_.rectOf(cells).adjusted(0, 0, -gap, cell.height() > lowestLabelled ? -gap : 0) & viewport_.room();
  }

  LaneMask lanesOn(Address cell) const {
    LaneMask lanes = lanesAt(scene(), cell);
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      if (scene().request.address[lane] - cell < declared().elementBytes) lanes |= laneBit(lane);
    }
    return lanes;
  }

  std::vector<LegendEntry> legendEntries() const {
    std::vector<LegendEntry> entries = toneEntries(scene(), options().answerMode);
    if (options().answerMode != AnswerMode::Worksheet) entries.push_back({Swatch::Idle, "each number is a bank", "7"});
    if (array().padding > 0) entries.push_back({Swatch::Padding, "padding"});
    return entries;
  }

  std::vector<QRgb> bankColours(const Theme& theme, std::optional<BankRun> marked) const {
    std::vector<QRgb> colours(scene().arch.banks, theme.idle.rgba());
    if (options().answerMode == AnswerMode::Worksheet) return colours;
    for (int bank = 0; bank < scene().arch.banks; ++bank) {
      colours[bank] = (marked && marked->holds(bank) ? theme.muted : tintOf(theme, bank, scene().arch.banks)).rgba();
    }
    return colours;
  }

  /// Elements that are too narrow for a number share one cell with the rest of their word, provided that words line up
  /// in columns.
  int elementsPerCell() const {
    const std::uint32_t inWord = std::max(scene().arch.bankBytes / declared().elementBytes, 1U);
    const bool linedUp = array().pitch % inWord == 0 && array().padding % inWord == 0 &&
                         declared().base % scene().arch.bankBytes == 0 &&
                         (table_.swizzle().bits == 0 || 1U << table_.swizzle().columnBit >= inWord);
    return linedUp && viewport_.cell().width() < 16 && !options().editing ? static_cast<int>(inWord) : 1;
  }

  void paintCells(Canvas& canvas, std::optional<BankRun> marked) const {
    const Theme& theme = canvas.theme();
    const QRect visible = viewport_.visible();
    const int span = elementsPerCell();
    const QSizeF cell = viewport_.rectOf({0, 0, span, 1}).size();
    const bool digits = cell.width() >= 13 && options().answerMode != AnswerMode::Worksheet;
    // Numbers in every one of such low rows would run together.
    const auto numberedRows = static_cast<int>(std::ceil(10 / cell.height()));
    TextStyle style = digitStyleFor(cell - QSizeF(3, 1), false);
    style.pixels = std::min(style.pixels, labelStyle.pixels);
    const std::vector<QRgb> colours = bankColours(theme, marked);
    std::vector<NumberAt> plain;
    std::vector<NumberAt> inverse;
    for (int row = visible.top(); row <= visible.bottom(); ++row) {
      if (!canvas.shows(viewport_.rectOf({visible.left(), row, visible.width(), 1}))) continue;
      for (int column = visible.left() / span * span; column <= visible.right(); column += span) {
        const Address byte = table_.addressOf({column, row});
        if (!array().holds(byte)) continue;
        const int bank = scene().arch.bankOf(byte);
        const QRectF rect = shapeOf({column, row, span, 1});
        const bool padding = array().padding > 0 && array().pads(byte);
        canvas.box(rect, padding ? theme.idle : QColor(colours[bank]));
        if (padding) {
          drawPadding(canvas, rect);
        } else if (digits && row % numberedRows == 0 && rect.width() >= cell.width() - 2.5 &&
                   rect.height() >= cell.height() - 2.5) {
          (marked && marked->holds(bank) ? inverse : plain).push_back({rect.center(), bank});
        }
      }
    }
    canvas.drawNumbers(plain, style, blend(theme.muted, theme.text, 0.45));
    canvas.drawNumbers(inverse, style, theme.card);
  }

  void paintMosaic(Canvas& canvas, std::optional<BankRun> marked) const {
    const QRect visible = viewport_.visible();
    const Arch& arch = scene().arch;
    const std::vector<QRgb> colours = bankColours(canvas.theme(), marked);
    QImage image(visible.size(), QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < image.height(); ++y) {
      const std::span line(reinterpret_cast<QRgb*>(image.scanLine(y)), image.width());
      for (int x = 0; x < image.width(); ++x) {
        const Address byte = table_.addressOf(visible.topLeft() + QPoint(x, y));
        line[x] = array().holds(byte) ? colours[arch.bankOf(byte)] : 0;
      }
    }
    canvas.mosaic(viewport_.rectOf(visible), image, viewport_.room());
    const auto padding = static_cast<int>(array().padding);
    drawPadding(canvas, shapeOf({table_.size().width() - padding, 0, padding, table_.size().height()}));
  }

  void paintLanes(Canvas& canvas, const Highlighting& highlighting) const {
    std::map<Address, LaneMask> elements;
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      const Address at = scene().request.address[lane];
      if (at >= declared().base) elements[at - (at - declared().base) % declared().elementBytes] |= laneBit(lane);
    }
    std::vector<std::pair<QRectF, LaneMask>> numbered;
    for (const auto& [element, lanes] : elements) {
      const QRect cells = table_.cellsOf(element);
      QRectF rect = shapeOf(cells);
      if (rect.isEmpty()) continue;
      if (options().answerMode == AnswerMode::Worksheet) {
        canvas.frame(rect, canvas.theme().text, radiusFor(rect.size()), 1.5);
        continue;
      }
      if (rect.height() >= lowestLabelled) canvas.box(rect, canvas.theme().card);
      // However far out the view is, a lane stays large enough to be seen.
      const QSizeF grown = (QSizeF(5, 3) - rect.size()).expandedTo({0, 0}) / 2;
      rect.adjust(-grown.width(), -grown.height(), grown.width(), grown.height());
      // While the user draws, what matters is which lane goes where.
      if (options().editing) {
        drawChip(canvas, rect, highlighting.of(lanes), lanes);
      } else {
        drawBlankChip(canvas, rect, highlighting.of(lanes), laneCount(lanes) > 1);
        const auto isTooNear = [&](const auto& other) {
          return other.first.left() == rect.left() && std::abs(other.first.top() - rect.top()) < lowestLabelled;
        };
        if (rect.height() >= lowestNumberedRow - 1 && std::ranges::none_of(numbered, isTooNear))
          numbered.emplace_back(rect, lanes);
      }
      const int rest = static_cast<int>(scene().request.bytes / declared().elementBytes) - cells.width();
      if (rest > 0)
        drawBlankChip(canvas, shapeOf({0, cells.top() + 1, std::min(rest, table_.size().width()), 1}),
                      highlighting.of(lanes));
    }
    // The numbers come last, since in low rows they reach over their neighbours.
    for (const auto& [rect, lanes] : numbered)
      drawBanksOnChip(canvas, rect, highlighting.of(lanes), lanes,
                      banksAt(scene(), scene().request.address[lowestLane(lanes)]));
  }

  ArrayTable table_;
  ArrayViewport viewport_;
};

}  // namespace

std::unique_ptr<View> arrayView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<ArrayView>(scene, options);
}

}  // namespace bankscope::views
