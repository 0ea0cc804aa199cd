#pragma once

#include <QRect>
#include <QString>

#include "figure/view.h"

namespace bankscope::views {

/// A request's array in rows and columns, as its programmer thinks of it. Cells are given as (column, row).
class ArrayTable {
 public:
  ArrayTable(const Scene& scene, const ViewOptions& options);

  const SceneArray& array() const { return array_; }
  const SharedArray& declared() const { return array_.declared; }
  /// The swizzle that the table undoes. Its `bits` is 0 if there is none.
  const RowSwizzle& swizzle() const { return swizzle_; }
  QSize size() const { return {static_cast<int>(array_.pitch), rows_}; }
  /// The bounding box of the cells that the request's lanes access.
  const QRect& touched() const { return touched_; }

  Address addressOf(QPoint cell) const;
  /// Returns the cells that one lane's access covers, up to the end of its row.
  QRect cellsOf(Address element) const;
  /// Returns every subscript but the last, or for a flat array the index at which the row starts.
  QString rowLabel(int row) const;
  QString columnLabel(int column) const;

 private:
  int rowsFor(const ViewOptions& options) const;

  SceneArray array_;
  RowSwizzle swizzle_;
  std::uint32_t laneBytes_;
  QRect touched_;
  int rows_ = 0;
};

}  // namespace bankscope::views
