#include "figure/handout/pages.h"

#include "figure/canvas.h"
#include "figure/export/file_formats.h"
#include "figure/handout/question_picture.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

/// Every office printer reaches to within 11 mm of the edge.
constexpr double pageMargin = 42;
constexpr double titleHeight = 30;
constexpr double leastGap = 14;
constexpr double widestGap = 44;
constexpr TextStyle pageStyle{.pixels = 11};

QPageSize pageSizeOf(Paper paper) { return QPageSize(paper == Paper::A4 ? QPageSize::A4 : QPageSize::Letter); }

/// Fills pages with blocks that are never split.
class Pager {
 public:
  Pager(const HandoutOptions& options, AnswerMode answerMode)
      : size_(pageSizeOf(options.paper).size(QPageSize::Inch) * pixelsPerInch),
        title_(printable(options.title)),
        isKey_(showsAnswer(answerMode)) {
    if (isKey_) title_ = title_.isEmpty() ? "Key" : "Key · " + title_;
  }

  double width() const { return std::floor(size_.width() - 2 * pageMargin); }
  double height() const { return size_.height() - 2 * pageMargin - titleHeight; }
  std::vector<Picture> takePages() { return std::move(pages_); }

  /// Starts a new page. `mark` stands on each of the blocks' pages, so that a loose one can be matched with its key.
  void add(std::vector<Picture> blocks, const QString& mark) {
    std::vector<std::vector<Picture>> pages;
    double used = height();
    for (Picture& block : blocks) {
      if (const double excess = block.size.height() / height(); excess > 1)
        block = scaled(std::move(block), 1 / excess);
      if (used + leastGap + block.size.height() > height()) {
        pages.emplace_back();
        used = -leastGap;
      }
      used += leastGap + block.size.height();
      pages.back().push_back(std::move(block));
    }
    for (std::size_t page = 0; page < pages.size(); ++page) {
      const QString number = pages.size() > 1 ? QStringLiteral("page %1 of %2").arg(page + 1).arg(pages.size()) : "";
      Picture whole = stacked({titlePicture(mark, number), spread(std::move(pages[page]))}, 0);
      pages_.push_back(onPaper(std::move(whole)));
    }
  }

 private:
  /// Shares the spare height among the gaps, and rules each.
  Picture spread(std::vector<Picture> blocks) const {
    double spare = height();
    for (const Picture& block : blocks) spare -= block.size.height();
    const double gap = std::min(std::floor(spare / std::max<double>(blocks.size() - 1, 1)) - 1, widestGap);
    const Picture rule{{width(), gap}, [right = width(), gap](QPainter& painter) {
                         const Theme& theme = themeOf(ThemeKind::Print);
                         Canvas(painter, theme).line({0, gap / 2}, {right, gap / 2}, theme.faint, 0.5);
                       }};
    std::vector<Picture> parts;
    for (Picture& block : blocks) {
      if (!parts.empty()) parts.push_back(rule);
      parts.push_back(std::move(block));
    }
    return stacked(std::move(parts), 0);
  }

  Picture titlePicture(const QString& mark, const QString& number) const {
    const auto draw = [title = title_, named = !isKey_, mark, number, width = width()](QPainter& painter) {
      constexpr TextStyle markStyle{.pixels = 12, .bold = true};
      const Theme& theme = themeOf(ThemeKind::Print);
      Canvas canvas(painter, theme);
      const double numberWidth = number.isEmpty() ? 0 : widthOf(number, pageStyle) + 10;
      const double markLeft = width - numberWidth - widthOf(mark, markStyle);
      const double nameLeft = named ? markLeft - 230 : markLeft;
      TextStyle titleStyle{.pixels = 17, .bold = true};
      while (titleStyle.pixels > 11 && widthOf(title, titleStyle) > nameLeft - 12) --titleStyle.pixels;
      const QRectF line(0, 0, width, 20);
      canvas.text(line, elided(title, titleStyle, nameLeft - 12), titleStyle, theme.text, Qt::AlignLeft);
      canvas.text(line.translated(markLeft, 0), mark, markStyle, theme.text, Qt::AlignLeft);
      canvas.text(line, number, pageStyle, theme.muted, Qt::AlignRight);
      if (!named) return;
      canvas.text(line.translated(nameLeft, 0), "Name", pageStyle, theme.text, Qt::AlignLeft);
      canvas.line({nameLeft + 38, 17}, {markLeft - 14, 17}, theme.faint, 0.7);
    };
    return {{width(), titleHeight}, draw, QStringLiteral("%1, %2.").arg(title_, mark)};
  }

  Picture onPaper(Picture content) const {
    Picture page = framed(std::move(content), {QPointF(-pageMargin, -pageMargin), size_});
    page.draw = [paper = QRectF({}, size_), draw = std::move(page.draw)](QPainter& painter) {
      painter.fillRect(paper, Qt::white);
      draw(painter);
    };
    return page;
  }

  QSizeF size_;
  QString title_;
  bool isKey_;
  std::vector<Picture> pages_;
};

Picture markingRow(const QStringList& cells, bool head, bool shaded, double width) {
  const QSizeF size(width, 20);
  return {size, [=](QPainter& painter) {
            constexpr double seedWidth = 84;
            const Theme& theme = themeOf(ThemeKind::Print);
            const double pitch = std::min((width - seedWidth) / (cells.size() - 1), 90.0);
            Canvas canvas(painter, theme);
            if (head || shaded)
              canvas.box({0, 0, seedWidth + pitch * (cells.size() - 1), size.height()},
                         head ? theme.baseline : theme.idle);
            canvas.text({6, 0, seedWidth, size.height()}, cells.front(), {.pixels = 12, .bold = true}, theme.text,
                        Qt::AlignLeft);
            for (int i = 1; i < cells.size(); ++i) {
              canvas.text({seedWidth + (i - 1) * pitch, 0, pitch, size.height()}, cells[i],
                          {.pixels = pitch < 48 ? 9 : 12, .bold = head}, theme.text);
            }
          }};
}

/// Returns a table for each page, with a row for each sheet.
std::vector<Picture> markingTables(std::span<const Sheet> sheets, const Pager& pager) {
  QStringList heads{"Seed"};
  for (std::size_t number = 1; number <= sheets.front().questions.size(); ++number)
    heads << QString::number(number) + u'.';
  const Picture head =
      stacked({paragraphPicture({}, "Each question's wavefronts / conflicts. Every sheet follows, filled in.",
                                pageStyle, 0, pager.width()),
               markingRow(heads, true, false, pager.width())},
              8);
  const auto rowsOnPage = static_cast<std::size_t>((pager.height() - head.size.height()) / 20);
  std::vector<Picture> tables;
  for (std::size_t first = 0; first < sheets.size(); first += rowsOnPage) {
    std::vector<Picture> rows{head};
    for (const Sheet& sheet : sheets.subspan(first, std::min(rowsOnPage, sheets.size() - first))) {
      QStringList cells{QString::number(sheet.seed)};
      for (const auto& question : sheet.questions)
        cells << QStringLiteral("%1 / %2").arg(question->scene.cost.wavefronts).arg(question->scene.cost.conflicts);
      rows.push_back(markingRow(cells, false, rows.size() % 2 == 0, pager.width()));
    }
    tables.push_back(stacked(std::move(rows), 0));
  }
  return tables;
}

}  // namespace

std::vector<Picture> pagesOf(std::span<const Sheet> sheets, AnswerMode answerMode, const HandoutOptions& options) {
  Pager pager(options, answerMode);
  if (showsAnswer(answerMode) && sheets.size() > 1)
    pager.add(markingTables(sheets, pager),
              QStringLiteral("Seeds %1–%2").arg(sheets.front().seed).arg(sheets.back().seed));
  for (const Sheet& sheet : sheets) {
    mayPause();
    const Arch& arch = sheet.questions.front()->scene.arch;
    std::vector<Picture> blocks;
    if (!showsAnswer(answerMode)) blocks.push_back(instructionsPicture(arch, options, pager.width()));
    int number = 0;
    for (const auto& question : sheet.questions)
      blocks.push_back(questionPicture(question, ++number, answerMode, arch, options, pager.width()));
    pager.add(std::move(blocks), QStringLiteral("Seed %1").arg(sheet.seed));
  }
  return pager.takePages();
}

QByteArray handoutPdf(std::span<const Sheet> sheets, AnswerMode answerMode, const HandoutOptions& options) {
  return pdfOf(pagesOf(sheets, answerMode, options), pageSizeOf(options.paper), printable(options.title));
}

}  // namespace bankscope
