#include <cmath>

#include "figure/views/basic_view.h"
#include "figure/views/links.h"
#include "figure/views/wavefront_rows.h"

namespace bankscope::views {
namespace {

/// One way to share the height between the lanes, the links and the rows.
struct Density {
  double chip = 0;
  double links = 0;
  double lowestPitch = 0;
};

/// From the most generous. In the last three the rows are bars, too low for figures.
constexpr std::array densities{Density{26, 112, 31}, Density{26, 76, 26}, Density{24, 56, 18}, Density{20, 40, 12},
                               Density{17, 26, 9},   Density{20, 40, 5},  Density{17, 26, 4},  Density{15, 18, 3}};
/// If it must scroll anyway, it may as well be easy to read.
constexpr Density scrolling{22, 56, 16};
constexpr double longestLinks = 112;
constexpr double withoutLinks = 8;
constexpr double spanHeight = 14;

std::vector<LegendEntry> legendEntries(const Scene& scene, Reveal reveal) {
  std::vector<LegendEntry> entries = toneEntries(scene, reveal);
  if (entries.empty()) return entries;
  const PhaseRules& rules = scene.schedule.rules;
  const bool shared = std::ranges::any_of(wavefrontsOf(scene.schedule), [](const Wavefront* wavefront) {
    return std::cmp_greater(laneCount(wavefront->lanes()), wavefront->deliveries.size());
  });
  if (shared)
    entries.push_back({Swatch::Several, rules.sharedBytes > scene.arch.bankBytes ? "served together" : "broadcast"});
  if (rules.passes > 1) entries.push_back({Swatch::SecondPass, "second pass"});
  if (servedLanes(scene.request) != allLanes) entries.push_back({Swatch::Inactive, "inactive lane"});
  entries.push_back({Swatch::Idle, "idle"});
  return entries;
}

class WavefrontsView final : public BasicView {
 public:
  WavefrontsView(const Scene& shown, const ViewOptions& wanted)
      : BasicView(shown, wanted),
        columns_(scene(), wanted.width),
        legend_(legendOf(legendEntries(scene(), wanted.reveal), columns_.lanes.left)) {
    if (wanted.height) {
      fitInto(*wanted.height);
    } else {
      arrangeFreely();
    }
    // Concealed, not even the height may tell.
    end_ = rows_.groups.back().bottom;
    if (wanted.reveal == Reveal::Concealed)
      end_ = std::max(end_, wanted.height.value_or(0) - legend_.height() - ringRoom);
  }

  QSizeF size() const override { return {options().width, end_ + ringRoom + legend_.height()}; }

  std::optional<Hit> hitAt(QPointF point) const override {
    if (auto hit = lanes_ ? lanes_->hitAt(point) : std::nullopt) return hit;
    if (auto hit = header_.hitAt(point)) return hit;
    const double reach = rowGapFor(rows_.pitch) / 2;
    const auto row = std::ranges::find_if(rows_.rows, [&](const WavefrontRow& each) {
      return point.y() >= each.top - reach && point.y() < each.bottom() + reach;
    });
    if (row == rows_.rows.end() || !answered()) return std::nullopt;
    const std::optional<int> bank = columns_.banks.at(point.x());
    if (!bank) return Hit{.part = Hit::Part::Wavefront, .focus = {.lanes = row->wavefront->lanes()}};
    for (const Delivery& delivery : row->wavefront->deliveries) {
      const QRectF rect =
          rectOf(*row, delivery).adjusted(-columns_.banks.gap / 2, -reach, columns_.banks.gap / 2, reach);
      if (rect.contains(point)) return Hit{.focus = {.lanes = delivery.lanes}, .lane = highestLane(delivery.lanes)};
    }
    return Hit{.focus = {.bank = bank}};
  }

  std::optional<QRectF> rectOfLane(int lane) const override {
    if (!lanes_) return std::nullopt;
    return lanes_->rectOf(lane);
  }

  std::optional<QRectF> rectOfBank(int bank) const override {
    if (bank >= scene().arch.banks) return std::nullopt;
    return header_.rectOf({bank});
  }

  std::optional<QRectF> rectOfElement(Address element) const override {
    if (!answered()) return std::nullopt;
    const LaneMask lanes = lanesAt(scene(), element);
    for (const WavefrontRow& row : rows_.rows) {
      for (const Delivery& delivery : row.wavefront->deliveries) {
        if ((delivery.lanes & lanes) != 0) return rectOf(row, delivery);
      }
    }
    return std::nullopt;
  }

  std::optional<QRectF> rectOfWavefront(int wavefront) const override {
    if (wavefront < 0 || std::cmp_greater_equal(wavefront, rows_.rows.size())) return std::nullopt;
    return columns_.banks.row(rows_.rows[wavefront].top, rows_.rows[wavefront].height);
  }

 protected:
  void paint(Canvas& canvas, const Looks& looks, const ViewState& state) const override {
    if (linked()) drawLinks(canvas, scene(), looks, *lanes_, header_);
    if (lanes_) lanes_->draw(canvas, looks);
    if (spanned_ && answered()) paintSpans(canvas);
    header_.draw(canvas, scene(), options().reveal);
    paintRows(canvas, looks, state);
    const bool concealed = options().reveal == Reveal::Concealed;
    header_.mark(canvas, looks, header_.top, concealed || captionsCross() ? header_.bottom() : end_);
    if (!concealed && captionsCross()) {
      for (const PhaseGroup& group : rows_.groups) header_.mark(canvas, looks, group.top, group.bottom);
    }
    legend_.draw(canvas, end_ + ringRoom);
  }

 private:
  bool linked() const { return options().links && !options().compact && options().reveal != Reveal::Worksheet; }
  /// Whether the captions above the rows reach into the banks' columns.
  bool captionsCross() const {
    return !columns_.roomy &&
           (rows_.groups.size() > 1 || widthOf("wavefront", tinyStyle) > columns_.banks.gutter(0, 0).width());
  }
  double widestPitch() const { return std::floor(std::clamp(columns_.lanes.pitch + 4, 24.0, 38.0)); }

  /// Returns the view's height.
  double arrange(double chip, double links, double pitch) {
    double y = ringRoom;
    if (!options().compact) {
      spanned_ = scene().schedule.phases.size() > 1 && scene().schedule.rules.parts == 1 && chip >= 24 &&
                 options().reveal != Reveal::Worksheet;
      if (spanned_) y += spanHeight;
      chip = std::min(chip, std::floor(columns_.lanes.pitch + 3));
      lanes_ = LaneStrip(scene(), options().reveal, columns_.lanes, y, chip);
      y = lanes_->bottom() + (linked() ? links : withoutLinks);
    }
    header_ = {columns_.banks, y, options().compact ? 15 : chip};
    const bool captioned = !columns_.roomy;
    rows_ = (options().reveal == Reveal::Worksheet ? blankRows : rowsOf)(scene(), pitch, captioned);
    rows_.moveDown(header_.bottom() +
                   (captioned ? 2 : std::max(pitch > 2 && pitch < lowestLabelled ? 7.0 : 3.0, 2 * rowGapFor(pitch))));
    return rows_.height() + ringRoom + legend_.height();
  }

  /// Finds the tallest rows with which it fits, and gives what is left to the links.
  bool arrangeWithin(double height, const Density& density) {
    const int lowest = static_cast<int>(std::min(density.lowestPitch, widestPitch()));
    if (arrange(density.chip, density.links, lowest) > height) return false;
    int pitch = lowest;
    while (pitch < widestPitch() && arrange(density.chip, density.links, pitch + 1) <= height) ++pitch;
    const double spare = height - arrange(density.chip, density.links, pitch);
    arrange(density.chip, std::min(density.links + std::floor(spare), longestLinks), pitch);
    return true;
  }

  void fitInto(double height) {
    if (options().compact) {
      if (!arrangeWithin(height, {.lowestPitch = 2})) arrange(0, 0, 2);
    } else if (std::ranges::none_of(densities, [&](const Density& each) { return arrangeWithin(height, each); })) {
      arrange(scrolling.chip, scrolling.links, scrolling.lowestPitch);
    }
  }

  void arrangeFreely() {
    const double rowsHeight = options().width * 0.45;
    const bool sheet = options().reveal == Reveal::Worksheet;
    const double pitch = std::clamp(std::floor(rowsHeight / std::max(scene().cost.wavefronts, 1)),
                                    sheet ? 22.0 : std::min(15.0, std::floor(columns_.lanes.pitch) - 2), widestPitch());
    arrange(26, std::min(std::floor(options().width * 0.1), longestLinks), pitch);
  }

  QRectF rectOf(const WavefrontRow& row, const Delivery& delivery) const {
    const PhaseRules& rules = scene().schedule.rules;
    const BankRun banks{delivery.firstBank, delivery.banks};
    if (!rules.staggered) return columns_.banks.cell(banks, row.top, row.height);
    const double half = std::floor((row.height - 1) / 2);
    const bool second = lowestLane(delivery.lanes) % rules.phaseLanes >= rules.phaseLanes / 2;
    return columns_.banks.cell(banks, second ? row.bottom() - half : row.top, half);
  }

  void paintRows(Canvas& canvas, const Looks& looks, const ViewState& state) const {
    const bool concealed = options().reveal == Reveal::Concealed;
    const std::size_t all = rows_.rows.size();
    const std::size_t served = std::min<std::size_t>(state.served.value_or(concealed ? 0 : static_cast<int>(all)), all);
    const std::size_t shown = concealed ? served : all;
    for (const PhaseGroup& group : rows_.groups) {
      if (!concealed || group.firstRow < served)
        paintGroup(canvas, group, std::min(shown, group.firstRow + group.rows));
    }
    for (std::size_t row = 0; row < shown; ++row) {
      const bool present = state.served && row + 1 == served;
      paintLabel(canvas, row, row < served, present);
      if (present) drawRing(canvas, *rectOfWavefront(static_cast<int>(row)), canvas.theme().text, 1);
      if (row < served && rows_.rows[row].wavefront != nullptr) paintDeliveries(canvas, looks, rows_.rows[row]);
    }
    if (concealed && served < all) paintCover(canvas, served == 0 ? header_.bottom() + 4 : rows_.rows[served].top);
  }

  void paintSpans(Canvas& canvas) const {
    const PhaseRules& rules = scene().schedule.rules;
    for (int phase = 0; phase < rules.phases; ++phase) {
      const QRectF span = columns_.lanes.cell({phase * rules.phaseLanes, rules.phaseLanes}, ringRoom, spanHeight - 4);
      drawSpan(canvas, span, QStringLiteral("phase %1").arg(phase + 1));
    }
  }

  void paintIdle(Canvas& canvas, double top, double height) const {
    if (!canvas.shows(columns_.banks.row(top, height))) return;
    const Theme& theme = canvas.theme();
    for (int bank = 0; bank < columns_.banks.count; ++bank) {
      const QRectF cell = columns_.banks.cell({bank}, top, height);
      if (options().reveal == Reveal::Worksheet) {
        canvas.frame(cell, theme.baseline, radiusFor(cell.size()));
      } else {
        canvas.box(cell, theme.idle, radiusFor(cell.size()));
      }
    }
  }

  /// The phase's name, and its idle cells up to `endRow`.
  void paintGroup(Canvas& canvas, const PhaseGroup& group, std::size_t endRow) const {
    const Theme& theme = canvas.theme();
    paintNames(canvas, group);
    if (group.rows == 0) {
      const QRectF rect = columns_.banks.row(group.top, group.bottom - group.top);
      canvas.frame(rect, theme.border, radiusFor(rect.size()));
      canvas.text(rect, "no active lane, so no wavefront", smallStyle, theme.muted);
    } else if (rows_.pitch < lowestLabelled) {
      // A grid this fine would shimmer.
      paintIdle(canvas, group.top, rows_.rows[endRow - 1].bottom() - group.top);
    } else {
      for (std::size_t row = group.firstRow; row < endRow; ++row)
        paintIdle(canvas, rows_.rows[row].top, rows_.rows[row].height);
    }
  }

  void paintNames(Canvas& canvas, const PhaseGroup& group) const {
    const Theme& theme = canvas.theme();
    if (!columns_.roomy) {
      const QRectF gutter =
          columns_.banks.gutter(group.top - WavefrontRows::captionHeight, WavefrontRows::captionHeight);
      const QString caption = group.names.isEmpty() ? "wavefront" : "wavefronts of " + group.names.join(" · ");
      canvas.text(gutter, caption, tinyStyle, theme.muted, captionsCross() ? Qt::AlignLeft : Qt::AlignRight);
      return;
    }
    if (group.names.isEmpty()) return;
    const double height = group.bottom - group.top;
    const bool numbered = group.names.size() * WavefrontRows::nameLeading <= height;
    const QStringList names = group.names.mid(numbered ? 0 : 1);
    const double bracket = columns_.lanes.left - 98;
    const double leading = std::min(14.0, height / names.size());
    QRectF line(0, group.top + (height - names.size() * leading) / 2, bracket - 5, leading);
    for (const QString& name : names) {
      const bool title = numbered && name == names.front();
      canvas.text(line, name, {.pixels = 11, .bold = title}, title ? theme.text : theme.muted, Qt::AlignRight);
      line.translate(0, leading);
    }
    drawBracket(canvas, bracket, group.top, group.bottom);
  }

  void paintLabel(Canvas& canvas, std::size_t index, bool served, bool present) const {
    const WavefrontRow& row = rows_.rows[index];
    if (!row.labelled) return;
    const Theme& theme = canvas.theme();
    QColor colour = answered() && row.conflict ? theme.conflictText : theme.muted;
    if (!served) colour = theme.faint;
    if (present) colour = theme.text;
    const QString number = QString::number(index + 1);
    drawRowLabel(canvas, columns_.banks.gutter(row.top, row.height), columns_.roomy ? "wavefront " + number : number,
                 colour);
  }

  void paintDeliveries(Canvas& canvas, const Looks& looks, const WavefrontRow& row) const {
    std::vector<const Delivery*> unnamed;
    for (const Delivery& delivery : row.wavefront->deliveries) {
      const auto draw = row.wavefront->repeat ? drawSecondPass : drawChip;
      if (!draw(canvas, rectOf(row, delivery), looks.of(delivery.lanes, row.conflict), delivery.lanes)) {
        unnamed.push_back(&delivery);
      }
    }
    // Beside a row of several, it would not be clear which one is meant.
    if (row.labelled && unnamed.size() == 1)
      paintAside(canvas, row, *unnamed[0], looks.of(unnamed[0]->lanes, row.conflict));
  }

  /// Names the lanes of a chip too small for them on the idle cells beside it, if there are enough.
  void paintAside(Canvas& canvas, const WavefrontRow& row, const Delivery& delivery, Look look) const {
    const QRectF chip = rectOf(row, delivery);
    const QString label = namedLanes(delivery.lanes);
    const double width = widthOf(label, smallStyle) + 10;
    const double height = std::max(chip.height(), 10.0);
    const double top = chip.center().y() - height / 2;
    const double step = columns_.banks.gap + 1;
    for (const double left : {chip.right() + step, chip.left() - step - width}) {
      const QRectF place(left, top, width, height);
      if (place.left() < columns_.banks.left || place.right() > columns_.banks.right() || isTaken(place)) continue;
      canvas.box(place.adjusted(-1, 0, 0, 0), canvas.theme().card, radiusFor(place.size()));
      canvas.text(place, label, smallStyle, inkOf(canvas.theme(), look.tone));
      return;
    }
  }

  bool isTaken(const QRectF& place) const {
    return std::ranges::any_of(rows_.rows, [&](const WavefrontRow& row) {
      return std::ranges::any_of(row.wavefront->deliveries,
                                 [&](const Delivery& each) { return rectOf(row, each).intersects(place); });
    });
  }

  void paintCover(Canvas& canvas, double top) const {
    const QRectF cover = columns_.banks.row(top, end_ - top);
    canvas.box(cover, canvas.theme().idle, radiusFor(cover.size()));
    if (cover.height() < 16) return;
    const int pixels = std::min(44, static_cast<int>(cover.height() * 0.7));
    canvas.text(cover, "?", {.pixels = pixels, .bold = true}, canvas.theme().faint);
  }

  WarpColumns columns_;
  Legend legend_;
  std::optional<LaneStrip> lanes_;
  BankHeader header_;
  WavefrontRows rows_;
  double end_ = 0;
  /// The phases are marked above the lanes too.
  bool spanned_ = false;
};

}  // namespace

std::unique_ptr<View> wavefrontsView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<WavefrontsView>(scene, options);
}

}  // namespace bankscope::views
