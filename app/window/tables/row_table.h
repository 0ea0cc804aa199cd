#pragma once

#include <QTableView>
#include <optional>
#include <vector>

namespace bankscope {

struct TableCell {
  QString text;
  /// The value by which a numeric column is sorted. Cells without one are sorted by their text.
  std::optional<double> number;
  /// An invalid colour means the normal text colour.
  QColor color;
  bool code = false;
};

/// Makes a cell such as "1,024", followed by `mark`.
TableCell countCell(std::int64_t count, const QString& mark, const QColor& color = {});
/// Makes a cell with a sign in place of a number. It sorts below every number.
TableCell blankCell(const QString& sign, const QColor& color);

struct TableRow {
  /// The row of totals has no id. It is bold, stays in sight at the bottom, and cannot be chosen.
  std::optional<int> id;
  std::vector<TableCell> cells;
  /// The tooltip is plain text, not markup.
  QString tooltip;
  /// It belongs to the last row above it that is not nested, and stays under that row in any order.
  bool isNested = false;
};

struct TableColumn {
  QString heading;
  QString tooltip;
  Qt::Alignment alignment = Qt::AlignRight;
  /// Whether the column takes the width that the others leave.
  bool stretches = false;
  /// A narrow table hides such columns, from the left, until the others fit.
  bool isOptional = false;
  /// It is shown at the far left, wherever it is in the list.
  bool isMargin = false;
};

/// Rows that can be sorted by a column and chosen by mouse or keys. It asks for the height that shows them all.
class RowTable : public QTableView {
  Q_OBJECT

 public:
  explicit RowTable(const QString& accessibleName);

  /// Replaces the contents, and sorts them in the order that the user chose.
  void setContents(std::vector<TableColumn> columns, std::vector<TableRow> rows);
  void setChosen(std::optional<int> id, const QColor& wash);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 signals:
  void chosen(int id);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;

 private:
  class Model;

  void scrollToChosen();
  void fitColumns();
  void orderColumns();
  int widestCellOf(int column) const;
  /// While the row of totals is scrolled out of sight, it is drawn over the other rows. This returns where.
  std::optional<QRect> floatingTotals() const;

  Model* model_;
  std::vector<int> cellWidths_;
};

}  // namespace bankscope
