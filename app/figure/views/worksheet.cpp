#include "figure/views/worksheet.h"

#include <bit>
#include <cmath>

#include "figure/lanes.h"
#include "figure/views/basic_view.h"
#include "trace/numbers.h"

namespace bankscope::views {
namespace {

constexpr double instructionLeading = 17;
constexpr double gridHeadHeight = 16;

QStringList instructionLines(const QString& text, const WorksheetOptions& options) {
  return options.instructed ? wrapped(text.trimmed(), labelStyle, options.width - ringRoom) : QStringList();
}

double heightOfLines(const QStringList& lines) { return lines.isEmpty() ? 0 : lines.size() * instructionLeading + 6; }

Columns worksheetColumns(const Scene& scene, double width) {
  constexpr double gap = 1.5;
  const double left = width >= 640 ? 80 : 62;
  return {left, (width - ringRoom - left + gap) / scene.arch.banks, gap, scene.arch.banks};
}

/// There are enough rows for the answer, rounded up so that their number does not give it away.
WorksheetOptions sheetOptionsFor(const Scene& scene, const ViewOptions& options) {
  const unsigned rows = std::max(8U, std::bit_ceil(static_cast<unsigned>(scene.cost.wavefronts)));
  return {.width = options.width, .answerMode = options.answerMode, .rows = static_cast<int>(rows)};
}

class WorksheetView final : public BasicView {
 public:
  WorksheetView(const Scene& shown, const ViewOptions& wanted)
      : BasicView(shown, wanted), sheet_(scene(), sheetOptionsFor(scene(), wanted)) {
    setLegend(toneEntries(scene(), wanted.answerMode), sheet_.left());
  }

 protected:
  double bodyBottom() const override { return sheet_.bottom() + ringRoom; }
  std::optional<Hit> hitInBody(QPointF /*point*/) const override { return std::nullopt; }
  void paintBody(Canvas& canvas, const Highlighting& /*highlighting*/, const ViewState& state) const override {
    sheet_.draw(canvas, state.served);
  }

 private:
  Worksheet sheet_;
};

}  // namespace

QString bankInstruction(const Arch& arch) {
  return QStringLiteral("Write down each lane's bank: its word, modulo %1.").arg(arch.banks);
}

QString gridInstruction() {
  return "From lane 0 on, write each lane's number under its bank, in the first free row. Lanes that want the same "
         "word share a box: write only the lowest.";
}

QString specialRulesOf(const Scene& scene) {
  const PhaseRules& rules = scene.schedule.rules;
  const int word = scene.arch.bankBytes;
  QStringList sentences;
  if (scene.request.bytes < word)
    sentences << QStringLiteral("A byte's word is the byte ÷ %1, rounded down.").arg(word);
  if (rules.parts > 1) {
    sentences << QStringLiteral("Each of a lane's %1 words is a request of its own.").arg(rules.parts);
  } else if (rules.banksPerLane > 1) {
    sentences << QStringLiteral("A lane takes %1 neighbouring words, and so %1 banks.").arg(rules.banksPerLane);
  }
  if (rules.phases > 1)
    sentences
        << QStringLiteral("Each phase of %1 lanes starts in a new row, which is no conflict.").arg(rules.phaseLanes);
  if (rules.staggered) sentences << "A phase's second 8 lanes start one wavefront late.";
  if (rules.sharing == Sharing::None) sentences << "Here lanes take turns, even at one word.";
  if (rules.sharing == Sharing::OneWord) sentences << "Here only one word of a wavefront can be shared.";
  if (rules.sharedBytes > std::max(word, scene.request.bytes))
    sentences << QStringLiteral("Words in one aligned block of %1 bytes share a box too.").arg(rules.sharedBytes);
  if (rules.passes > 1)
    sentences << "Compare-and-swap makes every wavefront twice, and the second time is no conflict.";
  return sentences.join(u' ');
}

Worksheet::Worksheet(const Scene& scene, const WorksheetOptions& options)
    : scene_(&scene),
      options_(options),
      banks_(worksheetColumns(scene, options.width)),
      firstStep_(instructionLines("a.  " + bankInstruction(scene.arch), options)),
      secondStep_(instructionLines("b.  " + gridInstruction() + u' ' + specialRulesOf(scene), options)),
      lanes_(scene, options.answerMode, banks_, heightOfLines(firstStep_), options.blankWords),
      pitch_(std::clamp(std::floor(options.width / 36), 20.0, 30.0)),
      headerTop_(lanes_.bottom() + (options.instructed ? 16 : 13) + heightOfLines(secondStep_)) {}

double Worksheet::rowTop(int row) const { return headerTop_ + gridHeadHeight + banks_.gap + row * pitch_; }

int Worksheet::rowsMissing() const {
  return showsAnswer(options_.answerMode) ? std::max(scene_->cost.wavefronts - options_.rows, 0) : 0;
}

double Worksheet::bottom() const { return rowTop(options_.rows) + (rowsMissing() > 0 ? gridHeadHeight : 0); }

void Worksheet::drawLines(Canvas& canvas, const QStringList& lines, double top) const {
  QRectF place(0, top, options_.width, instructionLeading);
  for (const QString& line : lines) {
    canvas.text(place, line, labelStyle, canvas.theme().text, Qt::AlignLeft);
    place.translate(0, instructionLeading);
  }
}

void Worksheet::draw(Canvas& canvas, std::optional<int> served) const {
  const Theme& theme = canvas.theme();
  drawLines(canvas, firstStep_, 0);
  lanes_.draw(canvas);
  drawLines(canvas, secondStep_, headerTop_ - heightOfLines(secondStep_));

  // The banks' heads are dark and the lanes' pale, so that the grid is not read as more rows of the table.
  drawRowLabel(canvas, banks_.gutter(headerTop_, gridHeadHeight), "bank", theme.text, true);
  for (int bank = 0; bank < banks_.count; ++bank) {
    const QRectF head = banks_.cell({bank}, headerTop_, gridHeadHeight);
    canvas.box(head, theme.muted, 2);
    canvas.text(head, QString::number(bank), {.pixels = banks_.pitch < 17 ? 8 : 10, .bold = true}, theme.card);
  }
  const std::vector<const Wavefront*> wavefronts = wavefrontsOf(scene_->schedule);
  const int shown = showsAnswer(options_.answerMode) ? served.value_or(options_.rows) : 0;
  for (int row = 0; row < options_.rows; ++row) {
    const double height = pitch_ - banks_.gap;
    drawRowLabel(canvas, banks_.gutter(rowTop(row), height), QStringLiteral("wavefront %1").arg(row + 1), theme.muted);
    for (int bank = 0; bank < banks_.count; ++bank) drawBlank(canvas, banks_.cell({bank}, rowTop(row), height));
    if (row < shown && row < std::ssize(wavefronts)) drawWavefront(canvas, *wavefronts[row], row);
  }
  if (rowsMissing() > 0) {
    canvas.text(banks_.row(rowTop(options_.rows), gridHeadHeight),
                "and " + printable(counted(rowsMissing(), "more wavefront")), smallStyle, theme.text, Qt::AlignLeft);
  }
}

void Worksheet::drawWavefront(Canvas& canvas, const Wavefront& wavefront, int row) const {
  const PhaseRules& rules = scene_->schedule.rules;
  for (const Delivery& delivery : wavefront.deliveries) {
    const int lane = lowestLane(delivery.lanes);
    QRectF cell = banks_.cell({delivery.firstBank, delivery.banks}, rowTop(row), pitch_ - banks_.gap);
    if (rules.staggered) {
      cell.setHeight(cell.height() / 2);
      if (lane % rules.phaseLanes >= rules.phaseLanes / 2) cell.translate(0, cell.height());
    }
    const auto drawLane = wavefront.repeat ? drawSecondPass : drawChip;
    drawLane(canvas, cell, {.tone = wavefront.conflict ? Tone::Conflict : Tone::Needed}, laneBit(lane));
  }
}

std::unique_ptr<View> worksheetView(const Scene& scene, const ViewOptions& options) {
  return std::make_unique<WorksheetView>(scene, options);
}

}  // namespace bankscope::views
