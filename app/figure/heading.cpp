#include "figure/heading.h"

#include <fmt/format.h>

#include "figure/canvas.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

struct HeadingLines {
  TextStyle titleStyle;
  TextStyle sentenceStyle;
  double titleLeading = 0;
  QStringList title;
  QStringList sentence;

  HeadingLines(const Heading& heading, double width) {
    const bool narrow = isNarrow(width);
    titleStyle = {.pixels = std::clamp(static_cast<int>(width / 36), 15, 21), .bold = true};
    sentenceStyle = {.pixels = narrow ? 13 : 14};
    // Shrink the title a little rather than wrap it.
    while (titleStyle.pixels > 14 && widthOf(heading.title, titleStyle) > width) --titleStyle.pixels;
    title = wrapped(heading.title, titleStyle, width);
    sentence = wrapped(heading.sentence, sentenceStyle, width);
    titleLeading = (narrow ? 27 : 31) - (title.size() > 1 ? 5 : 0);
  }

  double sentenceLeading() const { return sentenceStyle.pixels + 5; }
};

QString phasesOf(const PhaseRules& rules) {
  const int phases = rules.phases * rules.parts;
  if (phases == 1) return "one phase";
  return QStringLiteral("%1 %2phases of %3 lanes")
      .arg(phases)
      .arg(rules.paired() ? "paired " : "")
      .arg(rules.phaseLanes);
}

}  // namespace

Heading headingOf(const Scene& scene, AnswerMode answerMode) {
  if (showsAnswer(answerMode)) return {printable(scene.explanation.verdict), printable(scene.explanation.reason)};
  const QString question =
      answerMode == AnswerMode::Worksheet ? "Wavefronts: ______   Conflicts: ______" : "How many wavefronts?";
  if (scene.request.source)
    return {question,
            "A wavefront carries one line of global memory into one row of shared memory, and moves all its lanes "
            "alike. Which lanes go together?"};
  return {question, QStringLiteral("There are %1 banks of %2 bytes, and in one wavefront each bank "
                                   "delivers one word. Which lanes must wait?")
                        .arg(scene.arch.banks)
                        .arg(scene.arch.bankBytes)};
}

QString captionOf(const Scene& scene, AnswerMode answerMode) {
  QStringList parts{
      printable(fmt::format("{}, {} a lane", nameOf(scene.request.op), counted(scene.request.bytes, "byte")))};
  if (scene.request.source) {
    parts.front().replace(",", ".cg,");
  } else if (showsAnswer(answerMode)) {
    parts << phasesOf(scene.schedule.rules);
  }
  parts << printable(smName(scene.arch.capability));
  if (scene.request.source && evidenceForCopies(scene.arch) != Evidence::Verified) parts << "verified on 9.0 only";
  if (scene.arch.bankBytes != defaultArch().bankBytes)
    parts << QStringLiteral("%1-byte mode").arg(scene.arch.bankBytes);
  if (scene.reader != Reader::Source)
    parts << (scene.compiler.empty() ? "as compiled" : "as compiled by " + printable(scene.compiler));
  if (scene.estimate || scene.reader == Reader::Estimate) parts << "an estimate";
  if (scene.assumed) parts << "assumed";
  return parts.join(" · ");
}

double headingHeight(const Heading& heading, double width, double scale, int sentenceLines) {
  const HeadingLines lines(heading, width / scale);
  return scale * (lines.title.size() * lines.titleLeading +
                  std::max<qsizetype>(lines.sentence.size(), sentenceLines) * lines.sentenceLeading());
}

void drawHeading(QPainter& painter, const Theme& theme, const Heading& heading, double width, double scale) {
  const HeadingLines lines(heading, width / scale);
  Canvas canvas(painter, theme, scale);
  QRectF row(0, 0, width / scale, lines.titleLeading);
  for (const QString& line : lines.title) {
    canvas.text(row, line, lines.titleStyle, theme.text, Qt::AlignLeft);
    row.translate(0, row.height());
  }
  row.setHeight(lines.sentenceLeading());
  for (const QString& line : lines.sentence) {
    canvas.text(row, line, lines.sentenceStyle, theme.muted, Qt::AlignLeft);
    row.translate(0, row.height());
  }
}

}  // namespace bankscope
