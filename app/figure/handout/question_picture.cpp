#include "figure/handout/question_picture.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "figure/export/listing.h"
#include "figure/views/memory_rows.h"
#include "figure/views/worksheet.h"

namespace bankscope {
namespace {

using views::smallStyle;

constexpr double numberIndent = 26;
constexpr TextStyle stepLetter{.pixels = 11, .bold = true};
constexpr int longestCode = 240;

const Theme& printed() { return themeOf(ThemeKind::Print); }

QString shortened(const QString& text, int longest) { return text.size() > longest ? text.left(longest) + "…" : text; }

/// "float tile[32][33];   x = tile[lane][0];"
QString codeOf(const Question& question) {
  const Scene& scene = question.scene;
  QString access = shortened(printable(question.code), longestCode);
  if (!scene.array) return access;
  SharedArray array = scene.arrays[*scene.array].declared;
  if (array.implicit) array.extents.clear();
  return "__shared__ " + shortened(views::declarationOf(array), longestCode) + (array.implicit ? "[]" : "") + ";   " +
         access;
}

QString notesOf(const Question& question, const Arch& arch) {
  const Arch& own = question.scene.arch;
  QStringList notes;
  if (!question.givens.empty())
    notes << shortened(printable(fmt::to_string(fmt::join(question.givens, "; "))), 2 * longestCode) + u'.';
  if (own.banks != arch.banks || own.bankBytes != arch.bankBytes)
    notes << QStringLiteral("Here there are %1 banks, and a word has %2 bytes.").arg(own.banks).arg(own.bankBytes);
  return (notes << views::specialRulesOf(question.scene)).join(u' ').trimmed();
}

Picture stepsPicture(const std::shared_ptr<const Question>& question, const views::WorksheetOptions& options) {
  const views::Worksheet sheet(question->scene, options);
  // The worksheet points into the question, which the picture therefore keeps.
  return {{options.width, sheet.bottom()}, [question, sheet](QPainter& painter) {
            Canvas canvas(painter, printed());
            sheet.draw(canvas);
            canvas.text({0, 0, 12, 15}, "a", stepLetter, printed().text, Qt::AlignLeft);
            canvas.text({0, sheet.gridTop(), 12, 15}, "b", stepLetter, printed().text, Qt::AlignLeft);
          }};
}

/// Draws the blanks for the two counts and for the reason, on one line.
Picture countsPicture(const Scene& scene, bool filled, double width) {
  constexpr double lineHeight = 26;
  constexpr double reasonLeft = 300;
  constexpr double reasonLeading = 12;
  constexpr TextStyle reasonStyle{.pixels = 10};
  const QStringList reason =
      wrapped(filled ? printable(scene.explanation.reason) : "", reasonStyle, width - reasonLeft);
  const auto draw = [=, cost = scene.cost](QPainter& painter) {
    const Theme& theme = printed();
    Canvas canvas(painter, theme);
    const auto label = [&](double right, const QString& text) {
      canvas.text({0, 0, right - 6, lineHeight}, text, smallStyle, theme.text, Qt::AlignRight);
    };
    const auto count = [&](double left, const QString& text, int answer) {
      const QRectF box(left, 1, 38, lineHeight - 2);
      label(left, text);
      canvas.frame(box, theme.text, 2, 1.2);
      if (filled) canvas.text(box, QString::number(answer), {.pixels = 15, .bold = true}, theme.text);
    };
    canvas.text({0, 0, 12, lineHeight}, "c", stepLetter, theme.text, Qt::AlignLeft);
    count(100, "Wavefronts", cost.wavefronts);
    count(206, "Conflicts", cost.conflicts);
    label(reasonLeft, "Why?");
    if (!filled) canvas.line({reasonLeft, lineHeight - 2}, {width - views::ringRoom, lineHeight - 2}, theme.faint, 0.7);
    QRectF place(reasonLeft, reason.size() > 1 ? 1 : 7, width, reasonLeading);
    for (const QString& line : reason) {
      canvas.text(place, line, reasonStyle, theme.text, Qt::AlignLeft);
      place.translate(0, reasonLeading);
    }
  };
  return {{width, std::max(lineHeight, reason.size() * reasonLeading)}, draw};
}

}  // namespace

Picture paragraphPicture(const QString& label, const QString& text, TextStyle style, double indent, double width) {
  const QStringList lines = wrapped(text, style, width - indent);
  const double leading = style.pixels + 3;
  return {{width, lines.size() * leading},
          [=](QPainter& painter) {
            Canvas canvas(painter, printed());
            canvas.text({0, 0, indent, leading}, label, {.pixels = style.pixels, .bold = true}, printed().text,
                        Qt::AlignLeft);
            QRectF place(indent, 0, width, leading);
            for (const QString& line : lines) {
              canvas.text(place, line, style, printed().text, Qt::AlignLeft);
              place.translate(0, leading);
            }
          },
          (label + u' ' + text).trimmed()};
}

Picture instructionsPicture(const Arch& arch, const HandoutOptions& options, double width) {
  const auto step = [&](const char* letter, const QString& text) {
    return paragraphPicture(letter, text, smallStyle, 14, width);
  };
  const QString facts = QStringLiteral(
                            "A warp of 32 lanes runs each line. There are %1 banks, and in one wavefront each delivers "
                            "one word of %2 bytes.")
                            .arg(arch.banks)
                            .arg(arch.bankBytes);
  const QString words =
      options.blankWords ? "Work out each lane's word. An array starts at word 0, unless the question says otherwise. "
                         : "";
  return stacked(
      {paragraphPicture({}, facts, smallStyle, 0, width),
       step("a", words + views::bankInstruction(arch) + " A dash marks a lane that is inactive."),
       step("b", views::gridInstruction()),
       step("c",
            "Count the rows that you need, even if the grid has too few. Every one after the first is a conflict.")},
      1);
}

Picture questionPicture(const std::shared_ptr<const Question>& question, int number, AnswerMode answerMode,
                        const Arch& arch, const HandoutOptions& options, double width) {
  Picture head = stacked(
      {paragraphPicture(QString::number(number) + u'.', codeOf(*question), {.pixels = 13, .bold = true, .code = true},
                        numberIndent, width),
       paragraphPicture({}, notesOf(*question, arch), smallStyle, numberIndent, width),
       question->listing.empty() ? Picture{} : listingPicture(question->listing, question->line, width, printed())},
      2);
  Picture steps = stepsPicture(question, {.width = width,
                                          .answerMode = answerMode,
                                          .rows = options.rows,
                                          .blankWords = options.blankWords,
                                          .instructed = false});
  return stacked({std::move(head), std::move(steps), countsPicture(question->scene, showsAnswer(answerMode), width)},
                 5);
}

}  // namespace bankscope
