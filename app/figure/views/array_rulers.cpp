#include "figure/views/array_rulers.h"

#include <bit>
#include <cmath>

#include "figure/views/columns.h"
#include "model/rounding.h"

namespace bankscope::views {
namespace {

constexpr double lineHeight = 16;

/// Returns 1 if there is room for every label, and otherwise 2, 4 and so on to skip some.
int labelStep(double pitch, double needed) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(needed / pitch))));
}

}  // namespace

double rulersHeight(const ArrayTable& table) { return table.swizzle().bits > 0 ? 2 * lineHeight : lineHeight; }

void drawRulers(Canvas& canvas, const ArrayTable& table, const ArrayViewport& viewport, double viewWidth) {
  const Theme& theme = canvas.theme();
  const QRect visible = viewport.visible();
  const QRectF& room = viewport.room();
  const double top = room.top() - lineHeight;
  constexpr TextStyle nameStyle{.pixels = 11, .bold = true, .code = true};
  QString name = printable(table.declared().name);
  if (widthOf(name, nameStyle) > room.left() - 8) name = name.section(u'.', -1);
  canvas.text({0, top, room.left() - 8, lineHeight}, elided(name, nameStyle, room.left() - 8), nameStyle, theme.text,
              Qt::AlignRight);

  if (table.swizzle().bits > 0) {
    const QString note =
        "swizzled: the element in row r, column c is stored in column " + printable(table.swizzle().columnText());
    canvas.text({room.left(), top - lineHeight, room.width(), lineHeight}, elided(note, smallStyle, room.width()),
                smallStyle, theme.text, Qt::AlignLeft);
  }
  const TextStyle style{.pixels = viewport.cell().width() < 20 ? 10 : 11};
  const int across = labelStep(viewport.cell().width(), widthOf(table.columnLabel(visible.right()), style) + 3);
  for (int column = roundedUp(visible.left(), across); column <= visible.right(); column += across) {
    const QRectF rect = viewport.rectOf({column, 0, 1, 1});
    const QString label = table.columnLabel(column);
    if (rect.center().x() < room.left() || rect.center().x() + widthOf(label, style) / 2 > viewWidth) continue;
    canvas.text({rect.left(), top, rect.width() - 1, lineHeight}, label, style, theme.muted);
  }
  const int down = labelStep(viewport.cell().height(), 12);
  for (int row = roundedUp(visible.top(), down); row <= visible.bottom(); row += down) {
    const QRectF rect = viewport.rectOf({0, row, 1, 1});
    const double middle = std::max(rect.center().y(), row == 0 ? room.top() + 4 : 0);
    if (middle < room.top() + 4 || middle > room.bottom() - 2) continue;
    drawRowLabel(canvas, {0, middle - 6.5, room.left() - 6, 12}, table.rowLabel(row), theme.muted);
  }
}

void drawScrollMarks(Canvas& canvas, const ArrayViewport& viewport, double viewWidth) {
  const QRectF all = viewport.rectOf({{}, viewport.table()});
  const QRectF& room = viewport.room();
  const auto thumb = [](double start, double length, double allStart, double allLength) {
    const double size = std::max(12.0, length * length / allLength);
    return std::pair{start + (length - size) * (start - allStart) / (allLength - length), size};
  };
  if (all.width() > room.width() + 1) {
    const auto [left, width] = thumb(room.left(), room.width(), all.left(), all.width());
    canvas.box({left, room.bottom() + 3, width, 3}, canvas.theme().baseline, 1.5);
  }
  if (all.height() > room.height() + 1) {
    const auto [top, height] = thumb(room.top(), room.height(), all.top(), all.height());
    canvas.box({std::min(viewport.rect().right() + 3, viewWidth - 3), top, 3, height}, canvas.theme().baseline, 1.5);
  }
}

}  // namespace bankscope::views
