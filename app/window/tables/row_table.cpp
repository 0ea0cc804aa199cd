#include "window/tables/row_table.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <numeric>
#include <ranges>

#include "figure/theme.h"
#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

constexpr int rowHeightPixels = 24;
constexpr int narrowestStretch = 90;
constexpr int roomyStretch = 170;
/// Three rows and the totals stay in sight.
constexpr int fewestRows = 4;

QFont fontOf(const TableRow& row, const TableCell& cell) {
  return cell.code ? codeFont(13) : textFont(13, row.id ? QFont::Normal : QFont::Bold);
}

}  // namespace

TableCell countCell(std::int64_t count, const QString& mark, const QColor& color) {
  return {groupedNumber(count) + mark, static_cast<double>(count), color};
}

TableCell blankCell(const QString& sign, const QColor& color) { return {sign, -1, color}; }

class RowTable::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  std::vector<TableColumn> columns;
  std::vector<TableRow> rows;
  std::optional<int> chosenId;
  QColor wash;
  /// The sort column is remembered by its heading, since columns come and go.
  QString sortedBy;
  bool descending = false;

  template <typename Change>
  void change(Change change) {
    beginResetModel();
    change();
    sortRows();
    endResetModel();
  }

  int rowOf(std::optional<int> id) const {
    const auto row = id ? std::ranges::find(rows, id, &TableRow::id) : rows.end();
    return row == rows.end() ? -1 : static_cast<int>(row - rows.begin());
  }

  int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(rows); }
  int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(columns); }

  QVariant data(const QModelIndex& index, int role) const override {
    const TableRow& row = rows[index.row()];
    const TableCell& cell = row.cells[index.column()];
    switch (role) {
      case Qt::DisplayRole:
        return cell.text;
      case Qt::ToolTipRole:
        return plainTooltip(row.tooltip);
      case Qt::FontRole:
        return fontOf(row, cell);
      case Qt::ForegroundRole:
        return cell.color.isValid() ? cell.color : QVariant();
      case Qt::BackgroundRole:
        return row.id && row.id == chosenId ? wash : QVariant();
      case Qt::TextAlignmentRole:
        return (columns[index.column()].alignment | Qt::AlignVCenter).toInt();
      default:
        return {};
    }
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical || section >= std::ssize(columns)) return {};
    const TableColumn& column = columns[section];
    const char* arrow = descending ? " ▾" : " ▴";
    if (role == Qt::DisplayRole) return column.heading + (column.heading == sortedBy ? arrow : "");
    if (role == Qt::ToolTipRole) return plainTooltip(column.tooltip);
    if (role == Qt::TextAlignmentRole) return (column.alignment | Qt::AlignVCenter).toInt();
    return {};
  }

 private:
  void sortRows() {
    const auto column = std::ranges::find(columns, sortedBy, &TableColumn::heading) - columns.begin();
    if (column == std::ssize(columns)) return;
    const auto key = [&](const TableRow& row) { return std::tie(row.cells[column].number, row.cells[column].text); };
    const auto totals = std::ranges::find_if(rows, [](const TableRow& row) { return !row.id; });
    const auto comesFirst = [&](const TableRow& one, const TableRow& other) {
      return descending ? key(other) < key(one) : key(one) < key(other);
    };
    std::vector<std::vector<TableRow>> families;
    for (TableRow& row : std::ranges::subrange(rows.begin(), totals)) {
      if (!row.isNested || families.empty()) families.emplace_back();
      families.back().push_back(std::move(row));
    }
    std::ranges::stable_sort(families, comesFirst,
                             [](const std::vector<TableRow>& family) -> const TableRow& { return family.front(); });
    auto next = rows.begin();
    for (std::vector<TableRow>& family : families) {
      std::stable_sort(family.begin() + 1, family.end(), comesFirst);
      next = std::ranges::move(family, next).out;
    }
  }
};

RowTable::RowTable(const QString& accessibleName) : model_(new Model(this)) {
  setAccessibleName(accessibleName);
  setModel(model_);
  setFrameShape(QFrame::NoFrame);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionMode(NoSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollMode(ScrollPerPixel);
  setFocusPolicy(Qt::StrongFocus);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(rowHeightPixels);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  horizontalHeader()->setHighlightSections(false);

  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int section) {
    const TableColumn& column = model_->columns[section];
    model_->change([&] {
      // A numeric column is first sorted in descending order, since its largest values matter most.
      model_->descending =
          column.heading == model_->sortedBy ? !model_->descending : column.alignment == Qt::AlignRight;
      model_->sortedBy = column.heading;
    });
    fitColumns();
  });
  connect(this, &QTableView::pressed, this, [this](const QModelIndex& index) {
    const std::optional<int> id = model_->rows[index.row()].id;
    if (id && !floatingTotals().value_or(QRect()).contains(visualRect(index).center())) emit chosen(*id);
  });
}

void RowTable::setContents(std::vector<TableColumn> columns, std::vector<TableRow> rows) {
  model_->change([&] {
    model_->columns = std::move(columns);
    model_->rows = std::move(rows);
    cellWidths_.clear();
    for (int column = 0; column < std::ssize(model_->columns); ++column) cellWidths_.push_back(widestCellOf(column));
  });
  fitColumns();
  updateGeometry();
}

void RowTable::setChosen(std::optional<int> id, const QColor& wash) {
  model_->chosenId = id;
  model_->wash = wash;
  scrollToChosen();
  viewport()->update();
}

void RowTable::scrollToChosen() {
  const int row = model_->rowOf(model_->chosenId);
  if (row < 0) return;
  // Scroll to the next row first, so that the floating totals cover that row and not the chosen one.
  scrollTo(model_->index(row + 1, 0));
  scrollTo(model_->index(row, 0));
}

void RowTable::orderColumns() {
  std::vector<int> order(model_->columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [this](int column) { return model_->columns[column].isMargin; });
  QHeaderView& header = *horizontalHeader();
  for (int place = 0; place < std::ssize(order); ++place) header.moveSection(header.visualIndex(order[place]), place);
}

int RowTable::widestCellOf(int column) const {
  // Measuring thousands of texts would hold up the window, and the widest is among those with the most letters.
  constexpr std::size_t mostMeasured = 40;
  const auto rows = model_->rows | std::views::transform([](const TableRow& row) { return &row; });
  std::vector<const TableRow*> longest(std::min(mostMeasured, rows.size()));
  const auto lengthOf = [column](const TableRow* row) { return row->cells[column].text.size() + (row->id ? 0 : 1); };
  std::ranges::partial_sort_copy(rows, longest, std::greater(), lengthOf, lengthOf);
  int width = 0;
  for (const TableRow* row : longest)
    width = std::max(width, QFontMetrics(fontOf(*row, row->cells[column])).horizontalAdvance(row->cells[column].text));
  return width;
}

void RowTable::fitColumns() {
  orderColumns();
  const std::vector<TableColumn>& columns = model_->columns;
  std::vector<int> widths;
  int spare = viewport()->width();
  for (int column = 0; column < std::ssize(columns); ++column) {
    const QString heading = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    const int width = std::max(cellWidths_[column], QFontMetrics(textFont(12)).horizontalAdvance(heading)) + 14;
    spare -= widths.emplace_back(columns[column].stretches ? std::min(width, roomyStretch) : width);
  }
  for (int column = 0; column < std::ssize(columns); ++column) {
    const bool hidden = spare < 0 && columns[column].isOptional;
    if (hidden) spare += widths[column];
    setColumnHidden(column, hidden);
  }
  for (int column = 0; column < std::ssize(columns); ++column) {
    setColumnWidth(column,
                   columns[column].stretches ? std::max(widths[column] + spare, narrowestStretch) : widths[column]);
  }
  horizontalHeader()->viewport()->update();
}

QSize RowTable::sizeHint() const {
  const int scrollBar = horizontalHeader()->length() > viewport()->width() ? 10 : 0;
  return {300, static_cast<int>(horizontalHeader()->sizeHint().height() + model_->rows.size() * rowHeightPixels +
                                scrollBar + 1)};
}

QSize RowTable::minimumSizeHint() const {
  const int least = horizontalHeader()->sizeHint().height() + fewestRows * rowHeightPixels + 1;
  return {200, std::min(sizeHint().height(), least)};
}

void RowTable::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
    QTableView::keyPressEvent(event);
    return;
  }
  const int step = event->key() == Qt::Key_Up ? -1 : 1;
  int row = model_->rowOf(model_->chosenId) + step;
  // A row that heads others only stands for one of them, so the keys pass over it.
  const auto isNested = [this](int at) {
    return at >= 0 && at < std::ssize(model_->rows) && model_->rows[at].isNested;
  };
  if (!isNested(row) && isNested(row + 1)) row += step;
  if (row >= 0 && row < std::ssize(model_->rows) && model_->rows[row].id) emit chosen(*model_->rows[row].id);
}

std::optional<QRect> RowTable::floatingTotals() const {
  if (model_->rows.empty() || model_->rows.back().id) return std::nullopt;
  const int top = viewport()->height() - rowHeightPixels;
  if (rowViewportPosition(std::ssize(model_->rows) - 1) <= top) return std::nullopt;
  return viewport()->rect().adjusted(0, top, 0, 0);
}

void RowTable::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  const std::optional<QRect> totals = floatingTotals();
  if (!totals) return;
  QPainter painter(viewport());
  painter.fillRect(*totals, palette().base());
  painter.fillRect(QRect(totals->topLeft(), QSize(totals->width(), 1)), palette().alternateBase());
  QStyleOptionViewItem option;
  initViewItemOption(&option);
  for (int column = 0; column < std::ssize(model_->columns); ++column) {
    if (isColumnHidden(column)) continue;
    option.rect = {columnViewportPosition(column), totals->top(), columnWidth(column), rowHeightPixels};
    itemDelegate()->paint(&painter, option, model_->index(std::ssize(model_->rows) - 1, column));
  }
}

void RowTable::scrollContentsBy(int dx, int dy) {
  QTableView::scrollContentsBy(dx, dy);
  viewport()->update();
}

void RowTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fitColumns();
  scrollToChosen();
}

}  // namespace bankscope
