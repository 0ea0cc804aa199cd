#include "figure/views/columns.h"

#include <QPainterPath>

namespace bankscope::views {
namespace {

constexpr double wantedLeading = 12;

}  // namespace

double rowGapFor(double pitch) { return pitch < 3 ? 0 : std::clamp(std::floor(pitch / 7.5), 1.0, 5.0); }

Columns Columns::between(double gutter, double right) {
  const double room = (right - gutter) / warpLanes;
  const double gap = std::clamp(std::floor(room / 7.5), 1.0, 5.0);
  const double exact = room + gap / warpLanes;
  const double pitch = exact >= 22 ? std::floor(exact) : std::floor(exact * 2) / 2;
  return {.left = std::floor(right + gap - warpLanes * pitch), .pitch = pitch, .gap = gap};
}

std::optional<int> Columns::at(double x) const {
  const double column = std::floor((x - left + gap / 2) / pitch);
  if (column < 0 || column >= count) return std::nullopt;
  return static_cast<int>(column);
}

WarpColumns::WarpColumns(const Scene& scene, double width) {
  const PhaseRules& rules = scene.schedule.rules;
  // Dragging a lane can make a load paired, which leaves one phase. The gutter must not change width when that happens.
  const bool phased = rules.phases * rules.parts > 1 || rules.pairing != Pairing::NotApplicable;
  const double roomyGutter = phased ? 172 : 90;
  roomy = width - roomyGutter >= 20 * warpLanes;
  const double narrowGutter = !phased && width >= 640 ? 60 : 36;
  lanes = Columns::between(roomy ? roomyGutter : narrowGutter, width - ringRoom);
  banks = lanes.dividedAmong(scene.arch.banks);
}

LaneStrip::LaneStrip(const Scene& scene, AnswerMode answerMode, const Columns& columns, double top, double chipHeight)
    : columns_(columns), top_(top), chipHeight_(chipHeight) {
  if (!isWorksheetOrKey(answerMode)) return;
  const bool words = scene.request.bytes >= scene.arch.bankBytes;
  unit_ = words ? "word" : "byte";
  double widest = 0;
  for (const int lane : LanesOf(servedLanes(scene.request))) {
    wanted_[lane] = QString::number(scene.request.address[lane] / (words ? scene.arch.bankBytes : 1));
    widest = std::max(widest, widthOf(wanted_[lane], tinyStyle));
  }
  wantedLines_ = static_cast<int>(std::ceil((widest + 4) / columns.pitch));
}

double LaneStrip::bottom() const {
  return top_ + chipHeight_ + (wantedLines_ > 0 ? wantedLines_ * wantedLeading + 5 : 0);
}

std::optional<Hit> LaneStrip::hitAt(QPointF point) const {
  const std::optional<int> lane = columns_.at(point.x());
  if (!lane || point.y() < top_ || point.y() >= bottom()) return std::nullopt;
  return laneHit(*lane);
}

void LaneStrip::draw(Canvas& canvas, const Highlighting& highlighting, std::optional<int> nextLane) const {
  const Theme& theme = canvas.theme();
  const double wantedTop = top_ + chipHeight_ + 3;
  drawRowLabel(canvas, columns_.gutter(top_, chipHeight_), "lane", theme.muted);
  drawRowLabel(canvas, columns_.gutter(wantedTop, wantedLeading), unit_, theme.muted);
  for (int lane = 0; lane < warpLanes; ++lane) {
    drawChip(canvas, rectOf(lane), highlighting.of(laneBit(lane)), laneBit(lane));
    if (wanted_[lane].isEmpty()) continue;
    const QRectF cell = columns_.cell({lane}, wantedTop + lane % wantedLines_ * wantedLeading, wantedLeading);
    const double overhang = (widthOf(wanted_[lane], tinyStyle) - cell.width()) / 2;
    const double shift = std::min(0.0, columns_.right() + ringRoom - cell.right() - overhang);
    canvas.text(cell.translated(shift, 0), wanted_[lane], tinyStyle, theme.text);
  }
  if (nextLane && *nextLane >= 0 && *nextLane < warpLanes) drawRing(canvas, rectOf(*nextLane), theme.accent, 2);
}

std::optional<Hit> BankHeader::hitAt(QPointF point) const {
  const std::optional<int> bank = columns.at(point.x());
  if (!bank || point.y() < top || point.y() >= bottom()) return std::nullopt;
  return Hit{.part = Hit::Part::Bank, .focus = {.bank = bank}};
}

void BankHeader::draw(Canvas& canvas, const Scene& scene, AnswerMode answerMode) const {
  const Theme& theme = canvas.theme();
  drawRowLabel(canvas, columns.gutter(top, height), "bank", theme.muted);
  for (int bank = 0; bank < columns.count; ++bank) {
    const QRectF cell = rectOf({bank});
    const bool wanted = answerMode == AnswerMode::Worksheet || lanesInBank(scene, bank) != 0;
    TextStyle style = digitStyleFor(cell.size(), false);
    style.pixels = std::min(style.pixels, labelStyle.pixels);
    canvas.box(cell, theme.header, radiusFor(cell.size()));
    canvas.text(cell, QString::number(bank), style, wanted ? theme.text : blend(theme.faint, theme.muted, 0.25));
  }
}

void BankHeader::mark(Canvas& canvas, const Highlighting& highlighting, double start, double end) const {
  if (const std::optional<BankRun> banks = highlighting.marked()) {
    drawRing(canvas, columns.cell(*banks, start, end - start), canvas.theme().text, columns.gap < 2 ? 1 : 1.5);
  }
}

void drawRowLabel(Canvas& canvas, const QRectF& gutter, const QString& label, const QColor& colour, bool bold) {
  if (label.isEmpty()) return;
  TextStyle style{.pixels = gutter.height() < 14 ? smallStyle.pixels : labelStyle.pixels, .bold = bold};
  while (style.pixels > 8 && widthOf(label, style) > gutter.width()) --style.pixels;
  canvas.text(gutter, label, style, colour, Qt::AlignRight);
}

void drawSpan(Canvas& canvas, const QRectF& rect, const QString& label) {
  const double half = widthOf(label, tinyStyle) / 2 + 5;
  const double y = std::floor(rect.center().y()) + 0.5;
  QPainterPath path;
  for (const auto& [end, side] : {std::pair{rect.left() + 0.5, -1}, std::pair{rect.right() - 0.5, 1}}) {
    path.moveTo(end, rect.bottom());
    path.lineTo(end, y);
    path.lineTo(rect.center().x() + side * half, y);
  }
  canvas.stroke(path, canvas.theme().faint);
  canvas.text(rect, label, tinyStyle, canvas.theme().muted);
}

void drawBracket(Canvas& canvas, double x, double top, double bottom) {
  QPainterPath path({x + 4, top + 0.5});
  path.lineTo(x + 0.5, top + 0.5);
  path.lineTo(x + 0.5, bottom - 0.5);
  path.lineTo(x + 4, bottom - 0.5);
  canvas.stroke(path, canvas.theme().faint);
}

}  // namespace bankscope::views
