#include "figure/export/listing.h"

#include <QPainter>

#include "figure/canvas.h"

namespace bankscope {
namespace {

constexpr int mostLines = 40;
constexpr int mostRowsOfALine = 4;
constexpr double padding = 8;
constexpr double tagHeight = 24;

struct ListedRow {
  int line = 0;
  bool continued = false;
  QString text;
};

QStringList listedLinesOf(std::string_view script) {
  QStringList lines;
  for (const std::string_view line : linesOf(withoutByteOrderMark(script))) {
    lines << printable(QByteArrayView(lineAt(line, 0)).toByteArray().replace('\t', "    ").toStdString());
  }
  while (lines.size() > 1 && lines.back().trimmed().isEmpty()) lines.removeLast();
  return lines;
}

std::vector<ListedRow> rowsOf(std::string_view script, int markedLine, TextStyle style, double width) {
  const QStringList lines = listedLinesOf(script);
  const auto count = static_cast<int>(lines.size());
  const int first = std::clamp(markedLine - mostLines * 2 / 3, 0, std::max(count - mostLines, 0));
  const int end = std::min(first + mostLines, count);
  const auto mostCharacters = static_cast<qsizetype>(mostRowsOfALine * width / widthOf("0", style));
  std::vector<ListedRow> rows;
  if (first > 0) rows.push_back({.continued = true, .text = "…"});
  for (int line = first; line < end; ++line) {
    const QString text = lines[line].size() > mostCharacters ? lines[line].left(mostCharacters) + "…" : lines[line];
    const QStringList pieces = wrapped(text, style, width);
    rows.push_back({line + 1, false, pieces.value(0)});
    for (const QString& piece : pieces.mid(1)) rows.push_back({line + 1, true, piece});
  }
  if (end < count) rows.push_back({.continued = true, .text = "…"});
  return rows;
}

Picture changePicture(const QString& change, double width, const Theme& theme) {
  constexpr TextStyle style{.pixels = 12, .bold = true};
  const QString text = elided(change, style, width - 2 * padding);
  const QRectF box(0, 0, std::ceil(widthOf(text, style)) + 2 * padding, tagHeight);
  const auto draw = [=](QPainter& painter) {
    Canvas canvas(painter, theme);
    canvas.box(box, theme.neededWash, 5);
    canvas.text(box, text, style, theme.neededText);
  };
  return {box.size(), draw, "Changed: " + change + "."};
}

}  // namespace

Picture accessPicture(const Scene& scene, std::string_view change, double width, const Theme& theme) {
  if (scene.code.empty()) return {};
  constexpr TextStyle codeStyle{.pixels = 13, .code = true};
  constexpr TextStyle placeStyle{.pixels = 12};
  const QString place = elided(printable(scene.place), placeStyle, width / 2);
  const QString code = elided(printable(scene.code), codeStyle, width - widthOf(place, placeStyle) - 4 * padding);
  const QRectF box(0, 0, std::ceil(widthOf(code, codeStyle)) + 2 * padding, tagHeight);
  const auto draw = [=](QPainter& painter) {
    Canvas canvas(painter, theme);
    canvas.box(box, theme.idle, 5);
    canvas.text(box, code, codeStyle, theme.text);
    canvas.text(box.translated(box.width() + padding, 0), place, placeStyle, theme.muted, Qt::AlignLeft);
  };
  const QString where = place.isEmpty() ? QString() : " (" + printable(scene.place) + ")";
  Picture access{{box.width() + padding + widthOf(place, placeStyle), tagHeight},
                 draw,
                 "The access is " + printable(scene.code) + where + "."};
  if (change.empty()) return access;
  Picture note = changePicture(printable(change), width, theme);
  const bool oneLine = access.size.width() + 2 * padding + note.size.width() <= width;
  return (oneLine ? sideBySide : stacked)({std::move(access), std::move(note)}, oneLine ? 2 * padding : padding / 2);
}

Picture listingPicture(std::string_view script, int markedLine, double width, const Theme& theme) {
  const TextStyle style{.pixels = isNarrow(width) ? 12 : 13, .code = true};
  const double leading = style.pixels + 5;
  const double gutter = std::ceil(widthOf(QString::number(markedLine + mostLines), style)) + 2 * padding;
  const std::vector<ListedRow> rows = rowsOf(script, markedLine, style, width - gutter - padding);
  const QSizeF size(width, rows.size() * leading + 2 * padding);
  const auto draw = [=](QPainter& painter) {
    Canvas canvas(painter, theme);
    canvas.box({{}, size}, theme.idle, 6);
    QRectF place(0, padding, width, leading);
    for (const ListedRow& row : rows) {
      if (row.line > 0 && row.line == markedLine && rows.size() > 1) {
        canvas.box(place, blend(theme.idle, theme.accent, 0.14));
        canvas.box({place.topLeft(), QSizeF(3, leading)}, theme.accent);
      }
      const QString number = row.continued ? QString() : QString::number(row.line);
      canvas.text({0, place.top(), gutter - padding, leading}, number, style, theme.faint, Qt::AlignRight);
      canvas.text(place.adjusted(gutter, 0, 0, 0), row.text, style, theme.text, Qt::AlignLeft);
      place.translate(0, leading);
    }
  };
  return {size, draw};
}

}  // namespace bankscope
