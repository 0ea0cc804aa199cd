#include "figure/views/lane_table.h"

#include <cmath>

#include "figure/lanes.h"

namespace bankscope::views {
namespace {

constexpr int bandLanes = 16;
constexpr double bandGap = 5;

}  // namespace

void drawBlank(Canvas& canvas, const QRectF& cell) { canvas.frame(cell, canvas.theme().faint, 2, 0.7); }

LaneTable::LaneTable(const Scene& scene, AnswerMode answerMode, const Columns& banks, double top, bool blankWords)
    : scene_(&scene),
      filled_(showsAnswer(answerMode)),
      blankWords_(blankWords),
      columns_(banks.dividedAmong(bandLanes)),
      top_(top),
      boxHeight_(std::clamp(std::floor(columns_.pitch * 0.45), 19.0, 26.0)),
      lineHeight_(std::floor(boxHeight_ * 0.79)) {}

double LaneTable::bandHeight() const { return lineHeight_ + (blankWords_ ? boxHeight_ + 4 : lineHeight_) + boxHeight_; }

double LaneTable::bottom() const { return top_ + 2 * bandHeight() + bandGap; }

void LaneTable::draw(Canvas& canvas) const {
  drawBand(canvas, 0, top_);
  drawBand(canvas, bandLanes, top_ + bandHeight() + bandGap);
}

void LaneTable::drawAnswer(Canvas& canvas, const QRectF& cell, const QString& answer) const {
  drawBlank(canvas, cell);
  if (!filled_) return;
  TextStyle style{.pixels = answer.contains(u'–') ? 10 : 12, .bold = true};
  while (style.pixels > 7 && widthOf(answer, style) > cell.width() - 2) --style.pixels;
  canvas.text(cell, answer, style, canvas.theme().text);
}

void LaneTable::drawBand(Canvas& canvas, int firstLane, double top) const {
  const Theme& theme = canvas.theme();
  const Request& request = scene_->request;
  const double wordTop = top + lineHeight_ + (blankWords_ ? 2 : 0);
  const double wordHeight = blankWords_ ? boxHeight_ : lineHeight_;
  const double bankTop = top + bandHeight() - boxHeight_;
  // Elements narrower than a word are given by their bytes, since two of them may share a word.
  const int unit = request.bytes < scene_->arch.bankBytes ? 1 : scene_->arch.bankBytes;
  const bool wide = request.bytes > scene_->arch.bankBytes;
  const QString its = columns_.left >= 60 ? "its " : "";
  drawRowLabel(canvas, columns_.gutter(top, lineHeight_), "lane", theme.muted);
  drawRowLabel(canvas, columns_.gutter(wordTop, wordHeight), its + (unit == 1 ? "byte" : "word"), theme.muted);
  drawRowLabel(canvas, columns_.gutter(bankTop, boxHeight_), its + (wide ? "banks" : "bank"), theme.text);
  const TextStyle style{.pixels = lineHeight_ > 17 ? 13 : 11};
  for (int column = 0; column < bandLanes; ++column) {
    const int lane = firstLane + column;
    const bool active = (servedLanes(request) & laneBit(lane)) != 0;
    const QRectF head = columns_.cell({column}, top, lineHeight_);
    const QRectF word = columns_.cell({column}, wordTop, wordHeight);
    canvas.box(head, theme.header, 2);
    canvas.text(head, QString::number(lane), {.pixels = style.pixels, .bold = true}, theme.text);
    const QString number = active ? QString::number(request.address[lane] / unit) : "–";
    if (blankWords_) {
      drawAnswer(canvas, word, number);
    } else {
      canvas.text(word, number, widthOf(number, style) > word.width() ? TextStyle{.pixels = 8} : style, theme.text);
    }
    const BankRun banks = banksAt(*scene_, request.address[lane]);
    QString answer = QString::number(banks.first);
    if (banks.count > 1) answer += QStringLiteral("–%1").arg(banks.first + banks.count - 1);
    if (active || blankWords_) drawAnswer(canvas, columns_.cell({column}, bankTop, boxHeight_), active ? answer : "–");
  }
}

}  // namespace bankscope::views
