#include <QPainterPath>
#include <algorithm>
#include <cmath>
#include <set>

#include "figure/lanes.h"
#include "figure/views/basic_view.h"
#include "model/copy.h"
#include "trace/numbers.h"

// A copy that bypasses the cache: lines of global memory on the left, rows of shared memory on the right, and a curve
// between them for each wavefront.

namespace bankscope::views {
namespace {

constexpr int cellsInRow = lineBytes / widestAccess;

/// One of the two memories. It shows only the 128-byte rows that the copy touches.
struct Side {
  /// Each lane's byte.
  std::array<std::uint32_t, warpLanes> bytes{};
  LaneMask lanes = 0;
  std::vector<std::uint32_t> rows;
  double left = 0;
  double width = 0;
  double top = 0;
  double pitch = 0;
  double height = 0;

  Side(const std::array<std::uint32_t, warpLanes>& ofLanes, LaneMask used) : bytes(ofLanes), lanes(used) {
    std::set<std::uint32_t> touched;
    for (const int lane : LanesOf(lanes)) touched.insert(bytes[lane] / lineBytes);
    rows.assign(touched.begin(), touched.end());
  }

  /// Spreads the rows evenly over a height.
  void spread(double from, double room, double rowHeight) {
    pitch = room / static_cast<double>(std::max<std::size_t>(rows.size(), 1));
    height = rowHeight;
    top = from + (pitch - height) / 2;
  }
  QRectF rowAt(std::uint32_t byte) const {
    const auto index = std::ranges::lower_bound(rows, byte / lineBytes) - rows.begin();
    return {left, std::round(top + static_cast<double>(index) * pitch), width, height};
  }
  /// The two cells of a sector stand close together.
  QRectF cellAt(std::uint32_t byte) const {
    const double sectorGap = width < 240 ? 4 : 7;
    const double sector = (width + sectorGap) / 4;
    const double cell = (sector - sectorGap - 1) / 2;
    const std::uint32_t index = byte % lineBytes / widestAccess;
    const std::uint32_t sectorsBefore = index / 2;
    return {left + sectorsBefore * sector + (index % 2) * (cell + 1), rowAt(byte).top(), cell, height};
  }
  QRectF sectorAt(std::uint32_t byte) const { return cellAt(byte & -sectorBytes) | cellAt(byte | widestAccess); }
  LaneMask lanesAt(std::uint32_t byte) const {
    LaneMask here = 0;
    for (const int lane : LanesOf(lanes)) here |= bytes[lane] == byte ? laneBit(lane) : 0;
    return here;
  }
};

class CopyView final : public BasicView {
 public:
  CopyView(const Scene& shown, const ViewOptions& wanted)
      : BasicView(shown, wanted),
        global_(scene().request.source->offset, scene().request.source->lanes),
        shared_(scene().request.address, scene().request.active),
        wavefronts_(wavefrontsOf(scene().schedule)) {
    const double gutter = isNarrow(wanted.width) ? 46 : 66;
    const double between = std::max(84.0, wanted.width * 0.19);
    global_.width = shared_.width = std::floor((wanted.width - 2 * gutter - between) / 2);
    global_.left = gutter;
    shared_.left = wanted.width - gutter - shared_.width;

    std::vector<LegendEntry> entries = toneEntries(scene(), wanted.answerMode);
    if (answered() && scene().cost.sectors > scene().cost.distinctSectors)
      entries.push_back({Swatch::Refetched, "fetched twice"});
    if (scene().array && scene().arrays[*scene().array].isPadded()) entries.push_back({Swatch::Padding, "padding"});
    const double below = ringRoom + setLegend(std::move(entries), gutter);

    head_ = wanted.compact ? captionHeight + 2 : 2 * captionHeight + 8;
    const auto rows = static_cast<double>(std::max(global_.rows.size(), shared_.rows.size()));
    const double pitch = std::clamp(wanted.height ? (*wanted.height - head_ - below) / rows : 420 / rows, 13.0, 48.0);
    end_ = head_ + std::floor(pitch * rows);
    for (Side* side : {&global_, &shared_}) side->spread(head_, end_ - head_, std::min(std::floor(pitch * 0.78), 32.0));
  }

  double headHeight() const override { return head_; }
  std::optional<QRectF> rectOfElement(Address element) const override {
    const Address start = element & -widestAccess;
    return shared_.lanesAt(start) != 0 ? std::optional(shared_.cellAt(start)) : std::nullopt;
  }
  std::optional<QRectF> rectOfWavefront(int wavefront) const override {
    if (wavefront < 0 || std::cmp_greater_equal(wavefront, wavefronts_.size())) return std::nullopt;
    return shared_.rowAt(shared_.bytes[lowestLane(wavefronts_[wavefront]->lanes())]);
  }

 protected:
  double bodyBottom() const override { return end_ + ringRoom; }

  std::optional<Hit> hitInBody(QPointF point) const override {
    for (const Side* side : {&global_, &shared_}) {
      for (const int lane : LanesOf(side->lanes)) {
        if (side->cellAt(side->bytes[lane]).contains(point))
          return Hit{.focus = {.lanes = side->lanesAt(side->bytes[lane])}};
      }
    }
    return std::nullopt;
  }

  void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const override {
    paintHead(canvas);
    paintSide(canvas, highlighting, global_);
    paintSide(canvas, highlighting, shared_);
    const int all = static_cast<int>(wavefronts_.size());
    const int served = std::min(state.served.value_or(answered() ? all : 0), all);
    for (int wavefront = 0; wavefront < served; ++wavefront)
      paintLink(canvas, highlighting, wavefront, state.served ? wavefront + 1 == served : !state.focus.empty());
    if (answered()) paintRefetches(canvas);
    if (served == all) paintCounts(canvas);
  }

 private:
  double linksLeft() const { return global_.left + global_.width + 24; }

  void paintHead(Canvas& canvas) const {
    const Theme& theme = canvas.theme();
    const double top = head_ - captionHeight - 2;
    if (!options().compact) {
      constexpr TextStyle title{.pixels = 12, .bold = true};
      const auto name = [&](const Side& side, const QStringList& names) {
        canvas.text({side.left, 0, side.width, captionHeight}, firstFitting(names, title, side.width), title,
                    theme.text);
      };
      name(global_, {"Global memory, in lines of 128 bytes", "Global memory"});
      name(shared_, {"Shared memory, in rows of 32 banks", "Shared memory"});
    }
    const auto label = [&](QRectF rect, const QStringList& texts) {
      rect.moveTop(top);
      rect.setHeight(captionHeight);
      canvas.text(rect, firstFitting(texts, tinyStyle, rect.width()), tinyStyle, theme.muted);
    };
    for (std::uint32_t sector = 0; sector < lineBytes / sectorBytes; ++sector) {
      label(global_.sectorAt(sector * sectorBytes), {QString("sector %1").arg(sector), QString::number(sector)});
      const QString banks = QString("%1–%2").arg(8 * sector).arg(8 * sector + 7);
      const QRectF rect = shared_.sectorAt(sector * sectorBytes);
      const bool isNamed = sector == 0 || widthOf("banks 24–31", tinyStyle) <= rect.width();
      label(rect, {isNamed ? "banks " + banks : banks, banks});
    }
    const double right = global_.left + global_.width;
    label({right, 0, shared_.left - right, 0}, {"wavefronts"});
    canvas.text({0, top, global_.left - 8, captionHeight}, "byte", tinyStyle, theme.muted, Qt::AlignRight);
    canvas.text({shared_.left + shared_.width + 8, top, 40, captionHeight}, "byte", tinyStyle, theme.muted,
                Qt::AlignLeft);
  }

  void paintSide(Canvas& canvas, const Highlighting& highlighting, const Side& side) const {
    const bool isShared = &side == &shared_;
    const Theme& theme = canvas.theme();
    for (const std::uint32_t row : side.rows) {
      const QRectF whole = side.rowAt(row * lineBytes);
      const QString start = printable(isShared || row == 0 ? grouped(row * lineBytes) : "+" + grouped(row * lineBytes));
      const QRectF gutter(isShared ? whole.right() + 8 : 0, whole.top(), global_.left - 8, whole.height());
      const TextStyle style = widthOf(start, smallStyle) <= gutter.width() ? smallStyle : TextStyle{.pixels = 8};
      canvas.text(gutter, start, style, theme.muted, isShared ? Qt::AlignLeft : Qt::AlignRight);
      for (int cell = 0; cell < cellsInRow; ++cell) {
        const std::uint32_t byte = row * lineBytes + cell * widestAccess;
        const QRectF rect = side.cellAt(byte);
        const SceneArray* array = isShared ? scene().arrayAt(byte) : nullptr;
        if (const LaneMask lanes = side.lanesAt(byte); lanes != 0) {
          drawChip(canvas, rect, highlighting.of(lanes), lanes);
        } else if (array != nullptr && array->pads(byte)) {
          drawPadding(canvas, rect);
        } else {
          canvas.box(rect, theme.idle, radiusFor(rect.size()));
        }
      }
    }
  }

  /// The wavefronts of one row share its height.
  double endOf(const Side& side, int wavefront) const {
    const auto rowOf = [&](const Wavefront* each) {
      const LaneMask lanes = each->lanes() & side.lanes;
      return lanes == 0 ? std::nullopt : std::optional(side.bytes[lowestLane(lanes)] / lineBytes);
    };
    const std::optional<std::uint32_t> row = rowOf(wavefronts_[wavefront]);
    const auto before = std::ranges::count(std::span(wavefronts_).first(wavefront), row, rowOf);
    const QRectF rect = side.rowAt(*row * lineBytes);
    return rect.top() + rect.height() * (static_cast<double>(before) + 0.5) /
                            static_cast<double>(std::ranges::count(wavefronts_, row, rowOf));
  }

  void paintLink(Canvas& canvas, const Highlighting& highlighting, int wavefront, bool mayBeStressed) const {
    const LaneMask lanes = wavefronts_[wavefront]->lanes();
    const QPointF to(shared_.left - 4, endOf(shared_, wavefront));
    // A wavefront of zeros comes from nowhere.
    const QPointF from =
        (lanes & global_.lanes) != 0 ? QPointF(linksLeft(), endOf(global_, wavefront)) : to - QPointF(16, 0);
    const double middle = (from.x() + to.x()) / 2;
    QPainterPath path(from);
    path.cubicTo({middle, from.y()}, {middle, to.y()}, to);
    const ChipStyle style = highlighting.of(lanes, wavefronts_[wavefront]->conflict);
    QColor colour = style.tone == Tone::Conflict ? canvas.theme().conflict : inkOf(canvas.theme(), style.tone);
    if (style.faded) colour.setAlphaF(0.3F);
    if ((lanes & global_.lanes) == 0)
      canvas.text({from.x() - 44, from.y() - 7, 41, 14}, "zeros", tinyStyle, colour, Qt::AlignRight);
    canvas.stroke(path, colour, mayBeStressed && (lanes & highlighting.stressed()) != 0 ? 3 : 1.6);
  }

  void paintCounts(Canvas& canvas) const {
    for (const LaneMask line : linesOf(scene().request)) {
      const auto count =
          std::ranges::count_if(wavefronts_, [&](const Wavefront* each) { return (each->lanes() & line) != 0; });
      const bool isCostly = (line & conflictingLanes(scene().schedule)) != 0;
      const QRectF row = global_.rowAt(global_.bytes[lowestLane(line)]);
      canvas.text({row.right() + 3, row.top(), linksLeft() - row.right() - 4, row.height()}, QString::number(count),
                  {.pixels = row.height() < 14 ? 10 : 13, .bold = true},
                  inkOf(canvas.theme(), isCostly ? Tone::Conflict : Tone::Needed));
    }
  }

  void paintRefetches(Canvas& canvas) const {
    const LaneGroups pieces = piecesOf(scene().request);
    for (const LaneMask sector : sectorsOf(scene().request)) {
      if (std::ranges::count_if(pieces, [&](LaneMask piece) { return (piece & sector) != 0; }) < 2) continue;
      drawRefetched(canvas, global_.sectorAt(global_.bytes[lowestLane(sector)]));
    }
  }

  Side global_;
  Side shared_;
  std::vector<const Wavefront*> wavefronts_;
  double head_ = 0;
  double end_ = 0;
};

}  // namespace

std::unique_ptr<View> copyView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<CopyView>(scene, options);
}

}  // namespace bankscope::views
