#include <cmath>

#include "figure/lanes.h"
#include "figure/views/basic_view.h"
#include "figure/views/columns.h"
#include "figure/views/wavefronts_layout.h"

namespace bankscope::views {
namespace {

/// Draws a curve from each lane down to its banks. Highlighted lanes get stronger curves, on top of the others.
void drawLinks(Canvas& canvas, const Scene& scene, const Highlighting& highlighting, const LaneStrip& lanes,
               const BankHeader& banks) {
  const auto draw = [&](LaneMask which, double width, double opacity) {
    for (const int lane : LanesOf(which)) {
      const QPointF from(lanes.rectOf(lane).center().x(), lanes.bottom());
      const QPointF to(banks.rectOf(banksAt(scene, scene.request.address[lane])).center().x(), banks.top);
      const ChipStyle chipStyle = highlighting.of(laneBit(lane));
      const Theme& theme = canvas.theme();
      QColor colour = chipStyle.tone == Tone::Conflict ? theme.conflict : inkOf(theme, chipStyle.tone);
      colour.setAlphaF(static_cast<float>(chipStyle.faded ? opacity / 2 : opacity));
      canvas.link(from, to, colour, width);
    }
  };
  const LaneMask all = servedLanes(scene.request);
  const LaneMask stressed = highlighting.stressed() & all;
  // Many thick curves would run together, and take several times as long to draw as hairlines.
  constexpr int mostThick = 8;
  draw(all & ~stressed, 1, stressed == 0 ? 0.8 : 0.36);
  draw(stressed, laneCount(stressed) > mostThick ? 1 : 2.2, 1);
}

std::vector<LegendEntry> legendEntries(const Scene& scene, AnswerMode answerMode) {
  std::vector<LegendEntry> entries = toneEntries(scene, answerMode);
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
      : BasicView(shown, wanted), columns_(scene(), wanted.width) {
    const double below = ringRoom + setLegend(legendEntries(scene(), wanted.answerMode), columns_.lanes.left);
    const std::optional<double> room = wanted.height ? std::optional(*wanted.height - below) : std::nullopt;
    layout_ = wavefrontsLayoutOf(scene(), wanted, columns_, room);
    if (layout_.lanes) setLanes(*layout_.lanes);
    end_ = layout_.rows.bottom();
    // While the answer is concealed, even the view's height must not give it away.
    if (wanted.answerMode == AnswerMode::Concealed) end_ = std::max(end_, room.value_or(0));
  }

  std::optional<QRectF> rectOfElement(Address element) const override {
    if (!answered()) return std::nullopt;
    const LaneMask lanes = lanesAt(scene(), element);
    for (const WavefrontRow& row : rows()) {
      for (const Delivery& delivery : row.wavefront->deliveries) {
        if ((delivery.lanes & lanes) != 0) return rectOf(row, delivery);
      }
    }
    return std::nullopt;
  }

  std::optional<QRectF> rectOfWavefront(int wavefront) const override {
    if (wavefront < 0 || std::cmp_greater_equal(wavefront, rows().size())) return std::nullopt;
    return columns_.banks.row(rows()[wavefront].top, rows()[wavefront].height);
  }

 protected:
  double bodyBottom() const override { return end_ + ringRoom; }

  std::optional<Hit> hitInBody(QPointF point) const override {
    if (auto hit = layout_.header.hitAt(point)) return hit;
    const double reach = rowGapFor(layout_.rows.pitch) / 2;
    const auto row = std::ranges::find_if(rows(), [&](const WavefrontRow& each) {
      return point.y() >= each.top - reach && point.y() < each.bottom() + reach;
    });
    if (row == rows().end() || !answered()) return std::nullopt;
    const std::optional<int> bank = columns_.banks.at(point.x());
    if (!bank) return Hit{.part = Hit::Part::Wavefront, .focus = {.lanes = row->wavefront->lanes()}};
    for (const Delivery& delivery : row->wavefront->deliveries) {
      const QRectF rect =
          rectOf(*row, delivery).adjusted(-columns_.banks.gap / 2, -reach, columns_.banks.gap / 2, reach);
      if (rect.contains(point)) return Hit{.focus = {.lanes = delivery.lanes}};
    }
    return Hit{.focus = {.bank = bank}};
  }

  void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const override {
    if (layout_.linked) drawLinks(canvas, scene(), highlighting, *layout_.lanes, layout_.header);
    if (layout_.spanned && answered()) paintSpans(canvas);
    layout_.header.draw(canvas, scene(), options().answerMode);
    paintRows(canvas, highlighting, state);
    const bool concealed = options().answerMode == AnswerMode::Concealed;
    layout_.header.mark(canvas, highlighting, layout_.header.top,
                        concealed || captionsCross() ? layout_.header.bottom() : end_);
    if (!concealed && captionsCross()) {
      for (const PhaseGroup& group : layout_.rows.groups)
        layout_.header.mark(canvas, highlighting, group.top, group.bottom);
    }
  }

 private:
  const std::vector<WavefrontRow>& rows() const { return layout_.rows.rows; }
  /// Whether the captions above the rows reach into the banks' columns.
  bool captionsCross() const {
    return !columns_.roomy &&
           (layout_.rows.groups.size() > 1 || widthOf("wavefront", tinyStyle) > columns_.banks.gutter(0, 0).width());
  }

  QRectF rectOf(const WavefrontRow& row, const Delivery& delivery) const {
    const PhaseRules& rules = scene().schedule.rules;
    const BankRun banks{delivery.firstBank, delivery.banks};
    if (!rules.staggered) return columns_.banks.cell(banks, row.top, row.height);
    const double half = std::floor((row.height - 1) / 2);
    const bool second = lowestLane(delivery.lanes) % rules.phaseLanes >= rules.phaseLanes / 2;
    return columns_.banks.cell(banks, second ? row.bottom() - half : row.top, half);
  }

  void paintRows(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const {
    const bool concealed = options().answerMode == AnswerMode::Concealed;
    const std::size_t all = rows().size();
    const std::size_t served = std::min<std::size_t>(state.served.value_or(concealed ? 0 : static_cast<int>(all)), all);
    const std::size_t shown = concealed ? served : all;
    for (const PhaseGroup& group : layout_.rows.groups) {
      if (!concealed || group.firstRow < served)
        paintGroup(canvas, group, std::min(shown, group.firstRow + group.rows));
    }
    for (std::size_t row = 0; row < shown; ++row) {
      const bool present = state.served && row + 1 == served;
      paintLabel(canvas, row, row < served, present);
      if (present) drawRing(canvas, *rectOfWavefront(static_cast<int>(row)), canvas.theme().text, 1);
      if (row < served) paintDeliveries(canvas, highlighting, rows()[row]);
    }
    if (concealed && served < all) paintCover(canvas, served == 0 ? layout_.header.bottom() + 4 : rows()[served].top);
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
      canvas.box(cell, theme.idle, radiusFor(cell.size()));
    }
  }

  /// Paints the phase's name, and its idle cells up to `endRow`.
  void paintGroup(Canvas& canvas, const PhaseGroup& group, std::size_t endRow) const {
    const Theme& theme = canvas.theme();
    paintNames(canvas, group);
    if (group.rows == 0) {
      const QRectF rect = columns_.banks.row(group.top, group.bottom - group.top);
      canvas.frame(rect, theme.border, radiusFor(rect.size()));
      canvas.text(rect, "no active lane, so no wavefront", smallStyle, theme.muted);
    } else if (layout_.rows.pitch < lowestLabelled) {
      // Separate rows this thin would shimmer, so paint each bank as one tall cell.
      paintIdle(canvas, group.top, rows()[endRow - 1].bottom() - group.top);
    } else {
      for (std::size_t row = group.firstRow; row < endRow; ++row) {
        if (!rows()[row].squeezed) {
          paintIdle(canvas, rows()[row].top, rows()[row].height);
        } else if (!rows()[row - 1].squeezed) {
          paintSqueezedNote(canvas, std::span(rows()).subspan(row, group.firstRow + group.rows - 1 - row));
        }
      }
    }
  }

  /// Squeezed rows have no idle cells. A note counts them, on the side of their bars that has more room.
  void paintSqueezedNote(Canvas& canvas, std::span<const WavefrontRow> squeezed) const {
    QRectF bars;
    for (const WavefrontRow& row : squeezed) {
      for (const Delivery& delivery : row.wavefront->deliveries) bars |= rectOf(row, delivery);
    }
    QRectF place = columns_.banks.row(bars.top(), bars.height());
    const bool onRight = place.right() - bars.right() >= bars.left() - place.left();
    onRight ? place.setLeft(bars.right() + 10) : place.setRight(bars.left() - 10);
    const QString note = QStringLiteral("%1 more wavefronts").arg(squeezed.size());
    canvas.text(place, firstFitting({note}, smallStyle, place.width()), smallStyle, canvas.theme().conflictText,
                onRight ? Qt::AlignLeft : Qt::AlignRight);
  }

  void paintNames(Canvas& canvas, const PhaseGroup& group) const {
    const Theme& theme = canvas.theme();
    if (!columns_.roomy) {
      const QRectF gutter = columns_.banks.gutter(group.top - captionHeight, captionHeight);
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
    const WavefrontRow& row = rows()[index];
    if (!row.labelled) return;
    const Theme& theme = canvas.theme();
    QColor colour = answered() && row.conflict ? theme.conflictText : theme.muted;
    if (!served) colour = theme.faint;
    if (present) colour = theme.text;
    const QString number = QString::number(index + 1);
    drawRowLabel(canvas, columns_.banks.gutter(row.top, row.height), columns_.roomy ? "wavefront " + number : number,
                 colour);
  }

  void paintDeliveries(Canvas& canvas, const Highlighting& highlighting, const WavefrontRow& row) const {
    std::vector<const Delivery*> unnamed;
    for (const Delivery& delivery : row.wavefront->deliveries) {
      const auto draw = row.wavefront->repeat ? drawSecondPass : drawChip;
      if (!draw(canvas, rectOf(row, delivery), highlighting.of(delivery.lanes, row.conflict), delivery.lanes)) {
        unnamed.push_back(&delivery);
      }
    }
    // If a row has several unlabelled chips, it would not be clear which one a label beside them meant.
    if (row.labelled && unnamed.size() == 1)
      paintAside(canvas, row, *unnamed[0], highlighting.of(unnamed[0]->lanes, row.conflict));
  }

  /// Writes the lanes of a chip that is too small for them on the idle cells beside it, if there are enough.
  void paintAside(Canvas& canvas, const WavefrontRow& row, const Delivery& delivery, ChipStyle chipStyle) const {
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
      canvas.text(place, label, smallStyle, inkOf(canvas.theme(), chipStyle.tone));
      return;
    }
  }

  bool isTaken(const QRectF& place) const {
    return std::ranges::any_of(rows(), [&](const WavefrontRow& row) {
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
  WavefrontsLayout layout_;
  /// The bottom of the rows, or of the panel that covers them while the answer is concealed.
  double end_ = 0;
};

}  // namespace

std::unique_ptr<View> wavefrontsView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<WavefrontsView>(scene, options);
}

}  // namespace bankscope::views
