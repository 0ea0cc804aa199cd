#include "figure/views/legend.h"

#include "figure/views/columns.h"

namespace bankscope::views {
namespace {

constexpr double legendMargin = 7;
constexpr double legendLeading = 19;
constexpr double swatchSide = 15;
constexpr double labelIndent = swatchSide + 6;

void drawSwatch(Canvas& canvas, const QRectF& rect, const LegendEntry& entry) {
  const Theme& theme = canvas.theme();
  const double radius = radiusFor(rect.size());
  switch (entry.swatch) {
    case Swatch::Needed:
      drawBlankChip(canvas, rect, {Tone::Needed});
      break;
    case Swatch::Several:
      // At this size a chip's own stack is too thin to see, so the cards lie further apart.
      for (const double shift : {0.0, 3.0, 6.0}) {
        const QRectF card(rect.right() - 9 - shift, rect.top() + shift, 9, 9);
        canvas.box(card.adjusted(-1, -1, 1, 1), theme.card, 2);
        canvas.box(card, blend(theme.card, theme.needed, 0.4 + shift / 10), 2);
      }
      break;
    case Swatch::ExtraWavefronts:
      canvas.box(rect, theme.conflict, radius);
      break;
    case Swatch::Store:
      canvas.box(rect, theme.header, radius);
      canvas.box(rect.adjusted(0, rect.height() - 3, 0, 0), theme.text);
      break;
    case Swatch::Barrier:
      canvas.line({rect.right() - 3.5, rect.top()}, {rect.right() - 3.5, rect.bottom()}, theme.text, 1, Qt::DashLine);
      break;
    case Swatch::Race:
      canvas.frame(rect, theme.error, radius, 2);
      break;
    case Swatch::None:
      break;
    case Swatch::Conflict:
      drawBlankChip(canvas, rect, {Tone::Conflict});
      break;
    case Swatch::SecondPass:
      drawSecondPass(canvas, rect, {Tone::Needed}, 0);
      break;
    case Swatch::Inactive:
      drawBlankChip(canvas, rect, {Tone::Off});
      break;
    case Swatch::Idle:
      canvas.box(rect, theme.idle, radius);
      canvas.frame(rect, theme.border, radius);
      canvas.text(rect, entry.number, tinyStyle, theme.muted);
      break;
    case Swatch::Refetched:
      canvas.box(rect.adjusted(2, 2, -2, -2), theme.idle, radius);
      drawRefetched(canvas, rect.adjusted(2, 2, -2, -2));
      break;
    case Swatch::Padding:
      drawPadding(canvas, rect);
      canvas.frame(rect, theme.border, radius);
      break;
  }
}

}  // namespace

std::vector<LegendEntry> toneEntries(const Scene& scene, AnswerMode answerMode) {
  if (!showsAnswer(answerMode)) return {};
  std::vector<LegendEntry> entries{{Swatch::Needed, "served at once"}};
  if (scene.cost.conflicts > 0)
    entries.push_back(
        {Swatch::Conflict, scene.request.source ? "conflict: an extra wavefront" : "conflict: waits for its bank"});
  return entries;
}

Legend::Legend(std::vector<LegendEntry> entries, const QString& caption, double indent, double width)
    : entries_(std::move(entries)), style_(isNarrow(width) ? smallStyle : labelStyle), width_(width - ringRoom) {
  caption_ = elided(caption, style_, width_);
  const double between = isNarrow(width) ? 14 : 24;
  double entriesWidth = 0;
  for (const LegendEntry& entry : entries_) entriesWidth += widthOfEntry(entry) + between;
  const double captionWidth = widthOf(caption_, style_);
  const bool oneLine = entriesWidth + captionWidth <= width_;
  const double start = indent + entriesWidth + (oneLine ? captionWidth : -between) <= width_ ? indent : 0;

  QPointF next(start, 0);
  for (const LegendEntry& entry : entries_) {
    if (next.x() + widthOfEntry(entry) > width_) next = {start, next.y() + legendLeading};
    places_.push_back(next);
    next.rx() += widthOfEntry(entry) + between;
  }
  const bool captionBelow = !caption_.isEmpty() && !entries_.empty() && next.x() + captionWidth > width_;
  lines_ = static_cast<int>(next.y() / legendLeading) + (captionBelow ? 2 : 1);
}

double Legend::widthOfEntry(const LegendEntry& entry) const {
  return std::ceil(labelIndent + widthOf(entry.label, style_));
}

double Legend::height() const { return lines_ == 0 ? 0 : legendMargin + lines_ * legendLeading; }

void Legend::draw(Canvas& canvas, double top) const {
  const QColor ink = canvas.theme().muted;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const QRectF swatch(places_[i] + QPointF(0, top + legendMargin + legendLeading - swatchSide),
                        QSizeF(swatchSide, swatchSide));
    drawSwatch(canvas, swatch, entries_[i]);
    canvas.text(swatch.translated(labelIndent, 0), entries_[i].label, style_, ink, Qt::AlignLeft);
  }
  canvas.text({0, top + height() - swatchSide, width_, swatchSide}, caption_, style_, ink, Qt::AlignRight);
}

}  // namespace bankscope::views
