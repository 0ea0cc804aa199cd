#include "figure/timeline/array_map.h"

#include <cmath>
#include <set>

namespace bankscope {
namespace {

constexpr double largestMapCell = 16;
constexpr double smallestMapCell = 2;
/// Smaller cells run together, with no gap between them.
constexpr double smallestSeparateCell = 8;

std::size_t wholeParts(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

QString wordsFor(ElementUse use) {
  if (use.isWritten) return use.isRead ? "read and written" : "written";
  return use.isRead ? "read" : "not touched";
}

}  // namespace

ArrayMap::ArrayMap(const ArrayUse& use, const QRectF& room) : use_(&use) {
  hasOwnRows_ = takeOwnRows(room.size());
  if (!hasOwnRows_) takeFlatRows(room.size());
  cells_.resize(wholeParts(use.elements.size(), elementsInCell_));
  for (std::size_t element = 0; element < use.elements.size(); ++element)
    cells_[element / elementsInCell_] |= use.elements[element];
  rect_ = {room.topLeft(), QSizeF(std::min(columns_, cells_.size()) * cell_.width(),
                                  wholeParts(cells_.size(), columns_) * cell_.height())};
}

bool ArrayMap::takeOwnRows(const QSizeF& room) {
  if (use_->shape.extents.size() < 2) return false;
  columns_ = std::max(use_->shape.extents.back(), 1U);
  const double width = std::floor(std::min(room.width() / columns_, largestMapCell));
  double height = std::min(room.height() / wholeParts(use_->elements.size(), columns_), largestMapCell);
  if (height >= smallestSeparateCell) height = std::floor(height);
  cell_ = {std::min(width, std::ceil(3 * height)), std::min(height, 2 * width)};
  return width >= smallestMapCell && height >= 1;
}

void ArrayMap::takeFlatRows(const QSizeF& room) {
  double side = 0;
  for (elementsInCell_ = 1;; elementsInCell_ *= 2) {
    const std::size_t cells = wholeParts(use_->elements.size(), elementsInCell_);
    // Rows of 32 come first, so that a tie goes to the rows that span the banks once.
    for (const std::size_t columns : {32, 64, 128, 256, 512, 16, 8}) {
      const double fitting =
          std::floor(std::min({room.width() / columns, room.height() / wholeParts(cells, columns), largestMapCell}));
      if (fitting <= side) continue;
      side = fitting;
      columns_ = columns;
    }
    if (side >= smallestMapCell || cells == 1) break;
  }
  side = std::max(side, 1.0);
  cell_ = {std::clamp(std::floor(room.width() / columns_), side, 2 * side), side};
}

QString ArrayMap::name() const {
  QString name = printable(use_->shape.name);
  if (!use_->shape.implicit) {
    for (const std::uint32_t extent : use_->shape.extents) name += QStringLiteral("[%1]").arg(extent);
  }
  return elementsInCell_ == 1 ? name : name + QStringLiteral(" (%1 to a cell)").arg(elementsInCell_);
}

QString ArrayMap::use() const {
  ElementUse all;
  for (const ElementUse& cell : cells_) all |= cell;
  return wordsFor(all);
}

bool ArrayMap::hasSeparateCells() const { return std::min(cell_.width(), cell_.height()) >= smallestSeparateCell; }

QRectF ArrayMap::rectOf(std::size_t first, std::size_t count) const {
  const std::size_t row = first / columns_;
  const double gap = hasSeparateCells() ? std::floor(cell_.height() / 12) + 1 : 0;
  return {rect_.left() + first % columns_ * cell_.width(), rect_.top() + row * cell_.height(),
          count * cell_.width() - gap, cell_.height() - gap};
}

void ArrayMap::drawCells(Canvas& canvas, const QRectF& rect, ElementUse use) const {
  const Theme& theme = canvas.theme();
  const double radius = cell_.height() >= 10 && cell_.width() >= 10 ? 2 : 0;
  // The cells are paler than the bars, which are the main thing, and palest where nothing reads them.
  QColor fill = blend(theme.card, use.hasConflict ? theme.conflict : theme.needed, use.isRead ? 0.72 : 0.36);
  if (!use.isTouched()) fill = blend(theme.idle, theme.header, 0.5);
  // A cell that is too small for the mark of a store takes on its colour.
  if (use.isWritten && !hasSeparateCells()) fill = blend(fill, theme.text, 0.35);
  canvas.box(rect, fill, radius);
  if (use.isWritten && hasSeparateCells())
    canvas.box(rect.adjusted(0, rect.height() - std::ceil(rect.height() / 6), 0, 0), theme.text);
}

void ArrayMap::draw(Canvas& canvas) const {
  if (!canvas.shows(rect_)) return;
  const bool runTogether = !hasSeparateCells();
  for (std::size_t first = 0; first < cells_.size();) {
    std::size_t end = first + 1;
    while (runTogether && end < cells_.size() && end % columns_ != 0 && cells_[end] == cells_[first]) ++end;
    drawCells(canvas, rectOf(first, end - first), cells_[first]);
    first = end;
  }
  if (runTogether) drawGrid(canvas);
}

/// Faint lines show that the colours are cells. Where those are tiny, every second or fourth has one.
void ArrayMap::drawGrid(Canvas& canvas) const {
  QColor colour = canvas.theme().card;
  colour.setAlphaF(0.3F);
  const auto stepFor = [](double side) {
    return side * std::bit_ceil(static_cast<unsigned>(std::ceil(smallestSeparateCell / side)));
  };
  const QSizeF step(stepFor(cell_.width()), stepFor(cell_.height()));
  for (int i = 1; i * step.width() < rect_.width() - 1; ++i)
    canvas.box({rect_.left() + i * step.width() - 1, rect_.top(), 1, rect_.height()}, colour);
  for (int i = 1; i * step.height() < rect_.height() - 1; ++i)
    canvas.box({rect_.left(), rect_.top() + i * step.height() - 1, rect_.width(), 1}, colour);
}

void ArrayMap::drawRowLabels(Canvas& canvas) const {
  constexpr TextStyle style{.pixels = 10, .code = true};
  if (!hasOwnRows_ && use_->shape.extents.size() != 1) return;
  const std::size_t every = std::bit_ceil(static_cast<unsigned>(std::ceil(11 / cell_.height())));
  for (std::size_t row = 0; row * columns_ < cells_.size(); row += every) {
    const QRectF cell = rectOf(row * columns_, 1);
    const QString label = QStringLiteral("[%1]").arg(hasOwnRows_ ? row : row * columns_ * elementsInCell_);
    if (widthOf(label, style) > cell.left() - 5 || (hasOwnRows_ && use_->shape.extents.size() > 2)) return;
    canvas.text({0, cell.top(), cell.left() - 5, std::max(cell.height(), 8.0)}, label, style, canvas.theme().muted,
                Qt::AlignRight);
  }
}

void ArrayMap::outline(Canvas& canvas, const Request& request) const {
  std::set<std::size_t> cells;
  for (const int lane : LanesOf(servedLanes(request))) {
    const auto [first, end] = use_->elementsAt(request.address[lane], request.bytes);
    for (std::size_t element = first; element < end; ++element) cells.insert(element / elementsInCell_);
  }
  // Cells that are neighbours share one outline, first along a row and then down the rows.
  std::vector<QRectF> outlines;
  for (auto cell = cells.begin(); cell != cells.end();) {
    const std::size_t first = *cell;
    std::size_t count = 1;
    for (++cell; cell != cells.end() && *cell == first + count && *cell % columns_ != 0; ++cell) ++count;
    const QRectF run = rectOf(first, count);
    const auto above = std::ranges::find_if(outlines, [&](const QRectF& each) {
      return each.left() == run.left() && each.width() == run.width() && run.top() - each.bottom() < cell_.height() / 2;
    });
    if (above == outlines.end()) {
      outlines.push_back(run);
    } else {
      above->setBottom(run.bottom());
    }
  }
  for (const QRectF& rect : outlines)
    canvas.frame(rect.adjusted(-1, -1, 1, 1), canvas.theme().text, 2, cell_.height() >= 10 ? 1.5 : 1);
}

void ArrayMap::outlineByte(Canvas& canvas, Address byte, const QColor& colour) const {
  const auto [first, end] = use_->elementsAt(byte, 1);
  if (first < end) canvas.frame(rectOf(first / elementsInCell_, 1).adjusted(-3, -3, 3, 3), colour, 4, 2);
}

QString ArrayMap::elementName(std::size_t element) const {
  const auto byte = static_cast<Address>(use_->shape.base + element * use_->shape.elementBytes);
  if (!use_->array) return QStringLiteral("word %1").arg(element);
  // The cell is the whole element, and not the member that comes first in it.
  SharedArray whole = use_->shape;
  whole.fields.clear();
  return printable(elementNameAt(whole, byte));
}

QString ArrayMap::tooltipAt(QPointF point) const {
  if (!rect_.contains(point)) return {};
  const QPointF offset = point - rect_.topLeft();
  const std::size_t cell = static_cast<std::size_t>(offset.y() / cell_.height()) * columns_ +
                           std::min(static_cast<std::size_t>(offset.x() / cell_.width()), columns_ - 1);
  if (cell >= cells_.size()) return {};
  QString name = elementName(cell * elementsInCell_);
  if (elementsInCell_ > 1)
    name += " to " + elementName(std::min((cell + 1) * elementsInCell_, use_->elements.size()) - 1);
  return name + ": " + wordsFor(cells_[cell]) + " in this interval" +
         (cells_[cell].hasConflict ? ", by a request with conflicts" : "");
}

}  // namespace bankscope
