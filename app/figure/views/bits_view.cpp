#include <cmath>

#include "figure/views/basic_view.h"
#include "figure/views/lane_bits.h"

namespace bankscope::views {
namespace {

constexpr double cardHeight = 38;
constexpr double groupGap = 6;

/// The bits of an address that choose a row, a bank or a byte.
struct BitGroup {
  QString name;
  int lowest = 0;
  int count = 0;
  bool picksBank = false;
  double top = 0;
};

/// Returns descriptions from longest to shortest, so that a card can take the first that fits.
QStringList wordsFor(LaneBitEffect effect) {
  switch (effect) {
    case LaneBitEffect::Unused:
      return {"same in all active lanes", "does not vary", "unused"};
    case LaneBitEffect::VariesWithOthers:
      return {"varies only with other bits", "varies with others", "varies"};
    case LaneBitEffect::PicksPhase:
      return {"picks the phase", "phase"};
    case LaneBitEffect::Shares:
      return {"served together: free", "shared: free", "shared"};
    case LaneBitEffect::Reaches:
      return {"reaches the bank bits", "reaches bank", "reaches"};
    case LaneBitEffect::Misses:
      return {"misses the bank bits", "misses bank", "misses"};
    case LaneBitEffect::MissesSometimes:
      return {"misses them in some lanes", "partly misses", "misses"};
    case LaneBitEffect::Cancels:
      break;
  }
  return {"cancels another in the bank bits", "cancels another", "cancels"};
}

QString textOf(std::optional<BitFormula> formula) {
  if (!formula) return "mixed";
  if (formula->terms == 0) return formula->inverted ? "always 1" : "always 0";
  QStringList terms;
  for (const int bit : LanesOf(formula->terms)) terms.prepend(QStringLiteral("L%1").arg(bit));
  return (formula->inverted ? "= ~" : "= ") + terms.join(u'^');
}

class BitsView final : public BasicView {
 public:
  BitsView(const Scene& shown, const ViewOptions& wanted)
      : BasicView(shown, wanted), roomy_(wanted.width >= 820), effects_(effectsOfLaneBits(scene())) {
    const Arch& arch = scene().arch;
    const int byteBits = std::countr_zero(static_cast<unsigned>(arch.bankBytes));
    const int bankBits = std::countr_zero(static_cast<unsigned>(arch.banks));
    const int addressBits = static_cast<int>(std::bit_width(std::ranges::max(scene().request.address)));
    groups_ = {{{"row", byteBits + bankBits, std::max(addressBits - byteBits - bankBits, 1)},
                {"bank", byteBits, bankBits, true},
                {"byte", 0, byteBits}}};
    const double formulas = wanted.width >= 620 ? 72 : ringRoom;
    columns_ = Columns::between(roomy_ ? 96 : std::clamp(wanted.width / 10, 52.0, 68.0), wanted.width - formulas);
    const double room = wanted.height.value_or(HUGE_VAL) - setLegend({}, 0);

    constexpr int lowestPitch = 11;
    int pitch = static_cast<int>(std::clamp(columns_.pitch, 15.0, 24.0));
    while (arrange(pitch) > room && pitch > lowestPitch) --pitch;
  }

 protected:
  double bodyBottom() const override { return end_; }

  std::optional<Hit> hitInBody(QPointF point) const override {
    const std::optional<int> lane = columns_.at(point.x());
    if (!lane || point.y() < ringRoom || point.y() >= banksRow_.bottom()) return std::nullopt;
    if (point.y() >= banksRow_.top() && hasLane(servedLanes(scene().request), *lane)) {
      return Hit{.part = Hit::Part::Bank, .focus = {.bank = scene().arch.bankOf(scene().request.address[*lane])}};
    }
    return laneHit(*lane);
  }

  void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const override {
    for (const BitGroup& group : groups_) paintGroup(canvas, highlighting, group);
    paintBanks(canvas, highlighting);
    for (const int lane : LanesOf(state.focus.lanes)) {
      drawRing(canvas, columns_.cell({lane}, ringRoom, banksRow_.bottom() - ringRoom), canvas.theme().text);
    }
    if (answered()) paintEffects(canvas);
  }

 private:
  /// Lays the body out with rows of this pitch, and returns the y of its bottom.
  double arrange(double pitch) {
    pitch_ = pitch;
    const double chip = std::min(std::clamp(pitch + 4, 17.0, 26.0), std::floor(columns_.pitch + 3));
    double y = setLanes({scene(), options().answerMode, columns_, ringRoom, chip}) + groupGap + 2;
    for (BitGroup& group : groups_) {
      group.top = y;
      y += group.count * pitch + groupGap;
    }
    banksRow_ = columns_.row(y, chip);
    end_ = banksRow_.bottom() + ringRoom + (options().answerMode == AnswerMode::Worksheet ? 0 : groupGap + cardHeight);
    return end_;
  }

  /// Whether this address bit depends on a lane bit that causes a conflict, by missing the bank bits or by cancelling
  /// another in them.
  bool showsConflictCause(std::optional<BitFormula> formula, const BitGroup& group) const {
    if (!answered() || !formula) return false;
    bool culprit = false;
    for (const int bit : LanesOf(formula->terms)) {
      culprit = culprit ||
                (group.picksBank ? effects_[bit] == LaneBitEffect::Cancels : effects_[bit] == LaneBitEffect::Misses);
    }
    return culprit;
  }

  void paintGroup(Canvas& canvas, const Highlighting& highlighting, const BitGroup& group) const {
    const Theme& theme = canvas.theme();
    const bool banks = group.picksBank;
    const double height = pitch_ - rowGapFor(pitch_);
    const double bottom = group.top + (group.count - 1) * pitch_ + height;
    const double bracket = columns_.left - (roomy_ ? 50 : std::floor(columns_.left * 0.42));
    drawRowLabel(canvas, {0, group.top, bracket - (roomy_ ? 6 : 2), bottom - group.top}, group.name,
                 banks ? theme.text : theme.muted, banks);
    drawBracket(canvas, bracket, group.top, bottom);
    for (int line = 0; line < group.count; ++line) {
      const int bit = group.lowest + group.count - 1 - line;
      const double top = group.top + line * pitch_;
      const std::optional<BitFormula> formula = formulaOf(scene().request, bit);
      const bool culprit = showsConflictCause(formula, group);
      Tone tone = banks && answered() ? Tone::Needed : Tone::Neutral;
      if (culprit) tone = Tone::Conflict;
      canvas.text(columns_.gutter(top, height), (roomy_ ? "bit " : "") + QString::number(bit),
                  roomy_ ? smallStyle : tinyStyle, theme.muted, Qt::AlignRight);
      paintBits(canvas, highlighting, columns_.row(top, height), bit, tone);
      const QRectF margin(columns_.right() + 7, top, options().width - columns_.right() - 7, height);
      if (!answered() || servedLanes(scene().request) == 0) continue;
      const TextStyle style{.pixels = 11, .bold = culprit};
      const bool varies = !formula || formula->terms != 0;
      canvas.text(margin, firstFitting({textOf(formula), "xor"}, style, margin.width()), style,
                  varies ? inkOf(theme, tone) : theme.faint, Qt::AlignLeft);
    }
  }

  void paintBits(Canvas& canvas, const Highlighting& highlighting, const QRectF& row, int bit, Tone tone) const {
    const Theme& theme = canvas.theme();
    const QSizeF size = columns_.cell({}, 0, row.height()).size();
    const double radius = radiusFor(size);
    const QColor ink = inkOf(theme, tone);
    std::array<std::vector<NumberAt>, 2> digits;
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      const QRectF cell = columns_.cell({lane}, row.top(), row.height());
      if (options().answerMode == AnswerMode::Worksheet) {
        canvas.frame(cell, theme.baseline, radius);
        continue;
      }
      const int value = static_cast<int>(scene().request.address[lane] >> bit & 1U);
      const double strength = highlighting.of(laneBit(lane)).faded ? 0.12 : 0.3;
      canvas.box(cell, value == 1 ? blend(theme.card, ink, strength) : theme.idle, radius);
      digits[value].push_back({cell.center(), value});
    }
    const int pixels = std::min(digitStyleFor(size).pixels + 1, 12);
    canvas.drawNumbers(digits[0], {.pixels = pixels}, theme.faint);
    canvas.drawNumbers(digits[1], {.pixels = pixels, .bold = true}, blend(ink, theme.text, 0.45));
  }

  void paintBanks(Canvas& canvas, const Highlighting& highlighting) const {
    const Theme& theme = canvas.theme();
    drawRowLabel(canvas, columns_.gutter(banksRow_.top(), banksRow_.height()), "bank", theme.muted);
    for (const int lane : LanesOf(servedLanes(scene().request))) {
      const QRectF cell = columns_.cell({lane}, banksRow_.top(), banksRow_.height());
      const int bank = scene().arch.bankOf(scene().request.address[lane]);
      canvas.box(cell, theme.header, radiusFor(cell.size()));
      if (options().answerMode == AnswerMode::Worksheet) continue;
      canvas.text(cell, QString::number(bank), digitStyleFor(cell.size(), false), theme.text);
      if (highlighting.marked() && highlighting.marked()->holds(bank))
        canvas.frame(cell, theme.text, radiusFor(cell.size()), 1.5);
    }
  }

  void paintEffects(Canvas& canvas) const {
    const Theme& theme = canvas.theme();
    const double left = roomy_ ? columns_.left : 0;
    const double pitch = std::floor((columns_.right() + 6 - left) / laneBits);
    for (int bit = 0; bit < laneBits; ++bit) {
      const QRectF card(left + (laneBits - 1 - bit) * pitch, end_ - cardHeight, pitch - 6, cardHeight);
      Tone tone = effects_[bit] == LaneBitEffect::Reaches ? Tone::Needed : Tone::Neutral;
      if (causesConflict(effects_[bit])) tone = Tone::Conflict;
      const QColor ink = inkOf(theme, tone);
      canvas.box(card, blend(theme.card, ink, 0.11), 5);
      if (tone == Tone::Conflict) canvas.corner(card, ink, 5);
      const QRectF line(card.left() + 8, card.top() + 3, card.width() - 13, 16);
      const TextStyle title{.pixels = roomy_ ? 12 : 11, .bold = true};
      const QString name = QStringLiteral("lane bit %1").arg(bit);
      canvas.text(line, firstFitting({QStringLiteral("L%1: ").arg(bit) + name, name}, title, line.width() - 4), title,
                  theme.text, Qt::AlignLeft);
      const TextStyle words{.pixels = card.width() >= 160 ? 12 : 11};
      canvas.text(line.translated(0, 16), firstFitting(wordsFor(effects_[bit]), words, line.width()), words, ink,
                  Qt::AlignLeft);
    }
  }

  bool roomy_;
  std::array<LaneBitEffect, laneBits> effects_;
  std::array<BitGroup, 3> groups_;
  Columns columns_;
  double pitch_ = 0;
  QRectF banksRow_;
  double end_ = 0;
};

}  // namespace

std::unique_ptr<View> bitsView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<BitsView>(scene, options);
}

}  // namespace bankscope::views
