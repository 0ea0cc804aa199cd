#include <cmath>
#include <map>

#include "figure/views/array_window.h"
#include "figure/views/basic_view.h"

namespace bankscope::views {
namespace {

constexpr double rulerHeight = 16;
/// For the bars that show which part is in sight.
constexpr double barRoom = 7;
constexpr int spareRows = 2;

/// Darkening from the first bank to the last, so that a skew shows as diagonals even where no figure fits.
QColor tintOf(const Theme& theme, int bank, int banks) {
  return blend(theme.idle, theme.muted, (theme.kind == ThemeKind::Print ? 0.26 : 0.34) * bank / (banks - 1));
}

/// Every label if they have room, else every second, fourth...
int labelStep(double pitch, double needed) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(needed / pitch))));
}

class ArrayView final : public BasicView {
 public:
  ArrayView(const Scene& shown, const ViewOptions& wanted) : BasicView(shown, wanted), array_(arrayOf(scene())) {
    if (wanted.grid.pitch > 0 && declared().implicit) array_.pitch = wanted.grid.pitch;
    if (scene().swizzle && !wanted.editing) {
      swizzle_ = *scene().swizzle;
      if (array_.pitch != swizzle_.pitch) array_ = {.declared = array_.declared, .pitch = swizzle_.pitch};
    }
    const WarpColumns columns(scene(), wanted.width);
    const double nameWidth = columns.roomy ? 90 : 36;
    double y = 0;
    if (wanted.editing || wanted.reveal == Reveal::Worksheet || wanted.reveal == Reveal::Key) {
      lanes_ =
          LaneStrip(scene(), Reveal::All, columns.lanes, ringRoom, std::min(22.0, std::floor(columns.lanes.pitch + 3)));
      y = lanes_->bottom() + 6;
    }
    const QRect touched = touchedCells();
    const QSize table(static_cast<int>(array_.pitch), rowsFor(touched));
    const double labelWidth = std::ceil(widthOf(rowLabel(table.height() - 1), smallStyle)) + 12;
    const double left = std::max(lanes_ ? columns.lanes.left : nameWidth, std::min(labelWidth, wanted.width / 4));
    legend_ = legendOf(legendEntries(), left);
    y += swizzle_.bits > 0 ? 2 * rulerHeight : rulerHeight;
    const double height = wanted.height ? *wanted.height - y - barRoom - legend_.height() : wanted.width * 0.55 + 60;
    // Under the strip, 32 columns line up with its lanes.
    const double right =
        lanes_ ? std::min(columns.lanes.right() + columns.lanes.gap, wanted.width + 1) : wanted.width - barRoom;
    const QRectF room(left, y, right - left, std::max(height, 60.0));
    window_ = ArrayWindow(table, wanted.editing ? QRect({}, table) : touched, room, wanted.editing ? 14 : 10);
    if (wanted.camera) window_.lookThrough(*wanted.camera);
  }

  QSizeF size() const override { return {options().width, window_.room().bottom() + barRoom + legend_.height()}; }

  std::optional<Hit> hitAt(QPointF point) const override {
    if (auto hit = lanes_ ? lanes_->hitAt(point) : std::nullopt) return hit;
    const std::optional<QPoint> cell = window_.cellAt(point);
    if (!cell) return std::nullopt;
    const Address byte = addressOf(*cell);
    const LaneMask lanes = lanesOn(byte);
    if (lanes != 0) return cellHit(lanes, scene().request.address[highestLane(lanes)]);
    if (!array_.holds(byte)) return std::nullopt;
    return cellHit(0, byte - byte % scene().request.bytes);
  }

  std::optional<QRectF> rectOfLane(int lane) const override {
    if (!lanes_) return std::nullopt;
    return lanes_->rectOf(lane);
  }

  std::optional<QRectF> rectOfElement(Address element) const override {
    if (element < declared().base) return std::nullopt;
    const QRectF rect = shapeOf(cellsOf(element));
    return rect.isEmpty() ? std::nullopt : std::optional(rect);
  }

  Address elementBeside(Address element, int right, int down) const override {
    const QRect cells = cellsOf(std::max(element, declared().base));
    const Address byte = addressOf({std::clamp(cells.left() + right * cells.width(), 0, window_.table().width() - 1),
                                    std::clamp(cells.top() + down, 0, window_.table().height() - 1)});
    return array_.holds(byte) ? byte - byte % scene().request.bytes : element;
  }

  Grid grid() const override { return {{0, static_cast<std::uint32_t>(window_.table().height() - 1)}, array_.pitch}; }
  std::optional<Camera> zoomed(QPointF about, double factor) const override { return window_.zoomed(about, factor); }
  std::optional<Camera> panned(QPointF by) const override { return window_.panned(by); }
  std::optional<Camera> showing(Address element) const override {
    return window_.showing(cellsOf(std::max(element, declared().base)));
  }

 protected:
  void paint(Canvas& canvas, const Looks& looks, const ViewState& state) const override {
    if (lanes_) lanes_->draw(canvas, looks, state.nextLane);
    const std::optional<BankRun> marked = state.focus.empty() ? std::nullopt : looks.marked();
    if (window_.cell().width() * elementsPerCell() >= 11 && window_.cell().height() >= 7) {
      paintCells(canvas, marked);
    } else {
      paintMosaic(canvas, marked);
    }
    paintRulers(canvas);
    paintBars(canvas);
    paintLanes(canvas, looks);
    if (const auto rect = state.focus.element ? rectOfElement(*state.focus.element) : std::nullopt) {
      drawRing(canvas, *rect, canvas.theme().text);
    }
    legend_.draw(canvas, window_.room().bottom() + barRoom);
  }

 private:
  static SceneArray arrayOf(const Scene& scene) {
    if (scene.array) return scene.arrays[*scene.array];
    return {.declared = {.bytes = static_cast<std::uint32_t>(scene.arch.capacity.blockBytes), .implicit = true},
            .pitch = warpLanes};
  }

  const SharedArray& declared() const { return array_.declared; }

  Address addressOf(QPoint cell) const {
    const auto row = static_cast<std::uint32_t>(cell.y());
    const std::uint32_t column = static_cast<std::uint32_t>(cell.x()) ^ swizzle_.flipOf(row);
    return declared().base + (row * array_.pitch + column) * declared().elementBytes;
  }

  /// Those under one lane, as far as its row goes.
  QRect cellsOf(Address element) const {
    const std::uint32_t index = (element - declared().base) / declared().elementBytes;
    const std::uint32_t column = index % array_.pitch ^ swizzle_.flipOf(index / array_.pitch);
    const std::uint32_t count = std::clamp(scene().request.bytes / declared().elementBytes, 1U, array_.pitch - column);
    return {static_cast<int>(column), static_cast<int>(index / array_.pitch), static_cast<int>(count), 1};
  }

  /// Without the gap to their neighbours, and cut to what is in sight.
  QRectF shapeOf(const QRect& cells) const {
    const QSizeF cell = window_.cell();
    const double gap =
        std::min(std::floor(std::min(cell.width(), cell.height()) / 6.5), 1.0) * (cell.height() >= 22 ? 2 : 1);
    return window_.rectOf(cells).adjusted(0, 0, -gap, -gap) & window_.room();
  }

  LaneMask lanesOn(Address cell) const {
    LaneMask lanes = lanesAt(scene(), cell);
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      if (scene().request.address[lane] - cell < declared().elementBytes) lanes |= laneBit(lane);
    }
    return lanes;
  }

  QRect touchedCells() const {
    QRect touched;
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      if (scene().request.address[lane] >= declared().base) touched |= cellsOf(scene().request.address[lane]);
    }
    return touched.isNull() ? QRect(0, 0, 1, 1) : touched;
  }

  int rowsFor(const QRect& touched) const {
    const std::uint32_t elements = declared().bytes / declared().elementBytes;
    const auto all = static_cast<int>(std::min((elements + array_.pitch - 1) / array_.pitch, 1U << 20));
    const int used = touched.bottom() + 1;
    if (!declared().implicit) return std::max(all, used);
    if (!options().grid.rows.empty()) return static_cast<int>(options().grid.rows.back()) + 1;
    return std::max(used, std::min(all, options().editing ? std::max(used + spareRows, 8) : std::max(used, 4)));
  }

  /// The subscripts before the last; in a flat array, the index at which the row starts.
  QString rowLabel(int row) const {
    const std::vector<std::uint32_t>& extents = declared().extents;
    if (extents.size() < 2) return QStringLiteral("[%1]").arg(row * qint64{array_.pitch});
    const std::string name = elementNameAt(declared(), addressOf({0, row}));
    const std::size_t first = declared().name.size();
    std::size_t end = first;
    for (std::size_t dimension = 1; dimension < extents.size(); ++dimension) end = name.find(']', end) + 1;
    return printable(std::string_view(name).substr(first, end - first));
  }

  std::vector<LegendEntry> legendEntries() const {
    std::vector<LegendEntry> entries = toneEntries(scene(), options().reveal);
    if (!entries.empty()) entries.front().label = "lane, needed";
    if (options().reveal != Reveal::Worksheet) entries.push_back({Swatch::Idle, "bank of an element", "7"});
    if (array_.padding > 0) entries.push_back({Swatch::Padding, "padding"});
    return entries;
  }

  std::vector<QRgb> bankColours(const Theme& theme, std::optional<BankRun> marked) const {
    std::vector<QRgb> colours(scene().arch.banks, theme.idle.rgba());
    if (options().reveal == Reveal::Worksheet) return colours;
    for (int bank = 0; bank < scene().arch.banks; ++bank) {
      colours[bank] = (marked && marked->holds(bank) ? theme.muted : tintOf(theme, bank, scene().arch.banks)).rgba();
    }
    return colours;
  }

  /// Elements too narrow for a figure each share one cell with the rest of their word, where words line up in columns.
  int elementsPerCell() const {
    const std::uint32_t inWord = std::max(scene().arch.bankBytes / declared().elementBytes, 1U);
    const bool linedUp = array_.pitch % inWord == 0 && array_.padding % inWord == 0 &&
                         declared().base % scene().arch.bankBytes == 0 &&
                         (swizzle_.bits == 0 || 1U << swizzle_.columnBit >= inWord);
    return linedUp && window_.cell().width() < 16 && !options().editing ? static_cast<int>(inWord) : 1;
  }

  void paintCells(Canvas& canvas, std::optional<BankRun> marked) const {
    const Theme& theme = canvas.theme();
    const QRect visible = window_.visible();
    const int span = elementsPerCell();
    const QSizeF cell = window_.rectOf({0, 0, span, 1}).size();
    const bool figures = cell.width() >= 13 && cell.height() >= 10 && options().reveal != Reveal::Worksheet;
    TextStyle style = figuresFor(cell - QSizeF(3, 1), false);
    style.pixels = std::min(style.pixels, labelStyle.pixels);
    const std::vector<QRgb> colours = bankColours(theme, marked);
    std::vector<FigureAt> plain;
    std::vector<FigureAt> inverse;
    for (int row = visible.top(); row <= visible.bottom(); ++row) {
      if (!canvas.shows(window_.rectOf({visible.left(), row, visible.width(), 1}))) continue;
      for (int column = visible.left() / span * span; column <= visible.right(); column += span) {
        const Address byte = addressOf({column, row});
        if (!array_.holds(byte)) continue;
        const int bank = scene().arch.bankOf(byte);
        const QRectF rect = shapeOf({column, row, span, 1});
        const bool padding = array_.padding > 0 && array_.pads(byte);
        canvas.box(rect, padding ? theme.idle : QColor(colours[bank]));
        if (padding) {
          drawPadding(canvas, rect);
        } else if (figures && rect.width() >= cell.width() - 2.5 && rect.height() >= cell.height() - 2.5) {
          (marked && marked->holds(bank) ? inverse : plain).push_back({rect.center(), bank});
        }
      }
    }
    canvas.figures(plain, style, blend(theme.muted, theme.text, 0.45));
    canvas.figures(inverse, style, theme.card);
  }

  void paintMosaic(Canvas& canvas, std::optional<BankRun> marked) const {
    const QRect visible = window_.visible();
    const Arch& arch = scene().arch;
    const std::vector<QRgb> colours = bankColours(canvas.theme(), marked);
    QImage image(visible.size(), QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < image.height(); ++y) {
      const std::span line(reinterpret_cast<QRgb*>(image.scanLine(y)), image.width());
      for (int x = 0; x < image.width(); ++x) {
        const Address byte = addressOf(visible.topLeft() + QPoint(x, y));
        line[x] = array_.holds(byte) ? colours[arch.bankOf(byte)] : 0;
      }
    }
    canvas.mosaic(window_.rectOf(visible), image, window_.room());
    const auto padding = static_cast<int>(array_.padding);
    drawPadding(canvas, shapeOf({window_.table().width() - padding, 0, padding, window_.table().height()}));
  }

  void paintRulers(Canvas& canvas) const {
    const Theme& theme = canvas.theme();
    const QRect visible = window_.visible();
    const QRectF& room = window_.room();
    const double top = room.top() - rulerHeight;
    constexpr TextStyle nameStyle{.pixels = 11, .bold = true, .code = true};
    canvas.text({0, top, room.left() - 8, rulerHeight}, elided(printable(declared().name), nameStyle, room.left() - 8),
                nameStyle, theme.text, Qt::AlignRight);

    if (swizzle_.bits > 0) {
      const QString note =
          "swizzled: the element in row r, column c is stored in column " + printable(swizzle_.columnText());
      canvas.text({room.left(), top - rulerHeight, room.width(), rulerHeight}, elided(note, smallStyle, room.width()),
                  smallStyle, theme.text, Qt::AlignLeft);
    }
    const QString plus = declared().extents.size() < 2 ? "+" : "";
    const TextStyle style{.pixels = window_.cell().width() < 20 ? 10 : 11};
    const int across = labelStep(window_.cell().width(), widthOf(plus + QString::number(visible.right()), style) + 3);
    for (int column = (visible.left() + across - 1) / across * across; column <= visible.right(); column += across) {
      const QRectF rect = window_.rectOf({column, 0, 1, 1});
      const QString label = plus + QString::number(column);
      if (rect.center().x() < room.left() || rect.center().x() + widthOf(label, style) / 2 > options().width) continue;
      canvas.text({rect.left(), top, rect.width() - 1, rulerHeight}, label, style, theme.muted);
    }
    const int down = labelStep(window_.cell().height(), 12);
    for (int row = (visible.top() + down - 1) / down * down; row <= visible.bottom(); row += down) {
      const QRectF rect = window_.rectOf({0, row, 1, 1});
      const double middle = std::max(rect.center().y(), row == 0 ? room.top() + 4 : 0);
      if (middle < room.top() + 4 || middle > room.bottom() - 2) continue;
      drawRowLabel(canvas, {0, middle - 6.5, room.left() - 6, 12}, rowLabel(row), theme.muted);
    }
  }

  void paintBars(Canvas& canvas) const {
    const QRectF all = window_.rectOf({{}, window_.table()});
    const QRectF& room = window_.room();
    const auto thumb = [](double start, double length, double allStart, double allLength) {
      const double size = std::max(12.0, length * length / allLength);
      return std::pair{start + (length - size) * (start - allStart) / (allLength - length), size};
    };
    if (all.width() > room.width() + 1) {
      const auto [left, width] = thumb(room.left(), room.width(), all.left(), all.width());
      canvas.box({left, room.bottom() + 3, width, 3}, canvas.theme().baseline, 1.5);
    }
    if (all.height() > room.height() + 1) {
      const auto [top, height] = thumb(room.top(), room.height(), all.top(), all.height());
      canvas.box({std::min(window_.rect().right() + 3, options().width - 3), top, 3, height}, canvas.theme().baseline,
                 1.5);
    }
  }

  void paintLanes(Canvas& canvas, const Looks& looks) const {
    std::map<Address, LaneMask> elements;
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      const Address at = scene().request.address[lane];
      if (at >= declared().base) elements[at - (at - declared().base) % declared().elementBytes] |= laneBit(lane);
    }
    for (const auto& [element, lanes] : elements) {
      const QRect cells = cellsOf(element);
      QRectF rect = shapeOf(cells);
      if (rect.isEmpty()) continue;
      if (options().reveal == Reveal::Worksheet) {
        canvas.frame(rect, canvas.theme().text, radiusFor(rect.size()), 1.5);
        continue;
      }
      if (rect.height() >= lowestLabelled) canvas.box(rect, canvas.theme().card);
      // However far out the view is, a lane stays large enough to be seen.
      const QSizeF grown = (QSizeF(5, 3) - rect.size()).expandedTo({0, 0}) / 2;
      rect.adjust(-grown.width(), -grown.height(), grown.width(), grown.height());
      drawChip(canvas, rect, looks.of(lanes), lanes);
      const int rest = static_cast<int>(scene().request.bytes / declared().elementBytes) - cells.width();
      if (rest > 0)
        drawBlankChip(canvas, shapeOf({0, cells.top() + 1, std::min(rest, window_.table().width()), 1}),
                      looks.of(lanes));
    }
  }

  SceneArray array_;
  /// Undone, so that the table shows the elements as the programmer thinks of them.
  RowSwizzle swizzle_;
  Legend legend_;
  std::optional<LaneStrip> lanes_;
  ArrayWindow window_;
};

}  // namespace

std::unique_ptr<View> arrayView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<ArrayView>(scene, options);
}

}  // namespace bankscope::views
