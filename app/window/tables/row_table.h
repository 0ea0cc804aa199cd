#pragma once

#include <QTableView>
#include <optional>
#include <vector>

namespace bankscope {

struct TableCell {
  QString text;
  /// What a column of figures sorts by. Others sort by their text.
  std::optional<double> number;
  /// The plain text colour if not valid.
  QColor color;
  bool code = false;
};

/// "1,024", followed by `mark`.
TableCell countCell(std::int64_t count, const QString& mark, const QColor& color = {});
/// A sign in place of a figure. It sorts below them all.
TableCell blankCell(const QString& sign, const QColor& color);

struct TableRow {
  /// None for the row of totals, which is bold, stays in sight at the bottom, and cannot be chosen.
  std::optional<int> id;
  std::vector<TableCell> cells;
  /// Plain text.
  QString tooltip;
};

struct TableColumn {
  QString heading;
  /// The heading where room is short.
  QString brief;
  QString tooltip;
  Qt::Alignment alignment = Qt::AlignRight;
  /// Takes the room that the others leave.
  bool stretches = false;
};

/// Rows that can be sorted by a column and chosen by mouse or keys. It asks for the height that shows them all.
class RowTable : public QTableView {
  Q_OBJECT

 public:
  explicit RowTable(const QString& accessibleName);

  /// Keeps the order that the user chose.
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
  /// False if the stretching column is left too little.
  bool tryColumnWidths();
  /// Where the totals are drawn over the other rows, while their own place is scrolled out of sight.
  std::optional<QRect> floatingTotals() const;

  Model* model_;
};

}  // namespace bankscope
