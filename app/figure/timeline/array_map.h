#pragma once

#include "analysis/timeline/stores_read.h"
#include "figure/canvas.h"

namespace bankscope {

/// One array under the timeline: a small cell for each element, coloured by what an interval does to it.
class ArrayMap {
 public:
  /// It keeps the array's own rows if they fit the room, and gives several elements one cell if it must.
  ArrayMap(const ArrayUse& use, const QRectF& room);

  const QRectF& rect() const { return rect_; }
  std::optional<ArrayId> array() const { return use_->array; }
  /// "tile[32][33]"
  QString name() const;
  /// "read and written"
  QString use() const;

  void draw(Canvas& canvas) const;
  /// Writes the index at which each row starts to the left of it, if the rows are tall enough.
  void drawRowLabels(Canvas& canvas) const;
  /// Outlines the elements that a request touches.
  void outline(Canvas& canvas, const Request& request) const;
  void outlineByte(Canvas& canvas, Address byte, const QColor& colour) const;
  /// "s[8]: read and written in this interval". It is empty outside the cells.
  QString tooltipAt(QPointF point) const;

 private:
  bool takeOwnRows(const QSizeF& room);
  void takeFlatRows(const QSizeF& room);
  bool hasSeparateCells() const;
  /// The cells must lie in one row.
  QRectF rectOf(std::size_t first, std::size_t count) const;
  void drawCells(Canvas& canvas, const QRectF& rect, ElementUse use) const;
  void drawGrid(Canvas& canvas) const;
  QString elementName(std::size_t element) const;

  const ArrayUse* use_;
  bool hasOwnRows_ = false;
  std::size_t elementsInCell_ = 1;
  std::size_t columns_ = 1;
  QSizeF cell_;
  QRectF rect_;
  std::vector<ElementUse> cells_;
};

}  // namespace bankscope
