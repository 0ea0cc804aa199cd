#include "window/compiling/machine_code_list.h"

#include <QAbstractListModel>
#include <QApplication>
#include <QClipboard>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <algorithm>

#include <fmt/format.h>

#include "analysis/summary.h"
#include "trace/numbers.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"
#include "window/problems.h"
#include "window/site_verdict.h"

namespace bankscope {
namespace {

constexpr int codeRowHeight = 21;
/// A call into CuTe is inlined through dozens of functions.
constexpr int mostCallsListed = 8;

std::vector<CodeRow> codeRowsOf(const Analysis& analysis) {
  const Reading& reading = analysis.compiled;
  const std::vector<sass::ListedInstruction>& code = analysis.listing->kernels.front().code;
  std::vector<CodeRow> rows;
  rows.reserve(code.size());
  for (const sass::ListedInstruction& each : code)
    rows.push_back({&each, reading.trace.sources.inOwnCode(each.location)});
  const auto rowAt = [&](std::uint32_t pc) {
    const auto found = std::ranges::lower_bound(code, pc, {}, &sass::ListedInstruction::pc);
    return found != code.end() && found->pc == pc ? &rows[found - code.begin()] : nullptr;
  };
  for (SiteId id = 0; id < reading.trace.sites.size(); ++id) {
    const std::optional<std::uint32_t> pc = reading.trace.sites[id].pc;
    CodeRow* row = pc ? rowAt(*pc) : nullptr;
    if (row != nullptr &&
        (!row->site || marginVerdictOf(reading, id).isWorseThan(marginVerdictOf(reading, *row->site))))
      row->site = id;
  }
  for (const UncostedInstruction& each : reading.trace.uncosted) {
    if (CodeRow* row = rowAt(each.pc)) row->uncosted = true;
  }
  return rows;
}

QString offsetText(const CodeRow& row) { return QString("%1").arg(row.instruction->pc, 4, 16, QChar('0')); }

}  // namespace

class MachineCodeList::Model : public QAbstractListModel {
 public:
  Model(const Session& owner, QObject* parent) : QAbstractListModel(parent), session(owner) {}

  const Session& session;
  std::shared_ptr<const Analysis> analysis;
  std::vector<CodeRow> rows;
  /// How many characters the widest line number and offset have.
  int lineDigits = 0;
  int offsetDigits = 0;

  void setCode(std::shared_ptr<const Analysis> code, bool onlyShared) {
    beginResetModel();
    analysis = std::move(code);
    rows = analysis ? codeRowsOf(*analysis) : std::vector<CodeRow>{};
    int lastLine = 0;
    for (const CodeRow& row : rows) lastLine = std::max(lastLine, row.place.line);
    lineDigits = lastLine == 0 ? 0 : std::max<int>(QString::number(lastLine).size(), 2);
    offsetDigits = rows.empty() ? 0 : offsetText(rows.back()).size();
    if (onlyShared) std::erase_if(rows, [](const CodeRow& row) { return !row.isShared(); });
    endResetModel();
  }

  /// The list has no rows for labels, so a jump to "`(.L_x_3)" is shown as one to that label's offset.
  QString textOf(const CodeRow& row) const {
    std::string text = row.instruction->text;
    const std::size_t open = text.find("`(.L");
    const std::size_t close = text.find(')', open);
    if (close == std::string::npos) return qtText(text);
    const sass::Kernel& kernel = analysis->listing->kernels.front();
    const auto label = kernel.labels.find(std::string_view(text).substr(open + 2, close - open - 2));
    if (label != kernel.labels.end() && label->second < kernel.code.size())
      text.replace(open, close + 1 - open, fmt::format("0x{:04x}", kernel.code[label->second].pc));
    return qtText(text);
  }

  /// The code of an older text stays in sight while the new one is compiled, but without its verdicts.
  bool isStale() const { return analysis != session.exact() || session.isExactStale(); }

  std::optional<SiteVerdict> verdictOf(const CodeRow& row) const {
    if (!row.isShared() || isStale() || session.isConcealed()) return std::nullopt;
    return row.site ? marginVerdictOf(analysis->compiled, *row.site) : uncostedVerdict();
  }

  /// Whether the instruction is part of the access that the table and the editor mark.
  bool isOfChosenAccess(const CodeRow& row) const {
    if (!row.site || !session.site() || isStale() || session.analysis() != analysis) return false;
    if (session.readingKind() == ReadingKind::Written) {
      return std::ranges::count(analysis->siteMap.originsOf(*row.site), *session.site()) > 0;
    }
    return session.accesses().indexOf(*row.site) == session.accesses().indexOf(*session.site());
  }

  int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(rows); }

  QVariant data(const QModelIndex& index, int role) const override {
    const CodeRow& row = rows[index.row()];
    if (role == Qt::DisplayRole) return offsetText(row) + "  " + textOf(row);
    if (role == Qt::AccessibleDescriptionRole) return verdictOf(row).value_or(SiteVerdict{}).badge;
    if (role == Qt::ToolTipRole) return plainTooltip(describe(row));
    return {};
  }

 private:
  QString describe(const CodeRow& row) const {
    const auto& [trace, report] = analysis->compiled;
    QStringList lines{textOf(row)};
    if (verdictOf(row) && row.site) {
      const SiteReport& cost = report.sites[*row.site];
      lines << qtText(siteVerdictOf(trace.sites[*row.site], cost) + ": " + counted(cost.counts.requests, "request") +
                      ", " + counted(cost.counts.wavefronts, "wavefront"));
    } else if (verdictOf(row)) {
      lines << "It reaches shared memory by a way for which no rule is known, and is in no count.";
    }
    QStringList places;
    for (Location at = row.instruction->location; at.file; at = trace.sources.calls[*at.caller]) {
      places << (places.isEmpty() ? "At " : "called from ") + placeName(trace, at);
      if (!at.caller) break;
    }
    if (places.size() > mostCallsListed) {
      places.remove(mostCallsListed / 2, places.size() - mostCallsListed);
      places.insert(mostCallsListed / 2, "…");
    }
    return (lines + places).join('\n');
  }
};

class MachineCodeList::Painter : public QStyledItemDelegate {
 public:
  Painter(const Model& model, QListView& list) : QStyledItemDelegate(&list), model_(model), list_(list) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {100, codeRowHeight};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& theme = model_.session.theme();
    const CodeRow& row = model_.rows[index.row()];
    const std::optional<SiteVerdict> verdict = model_.verdictOf(row);
    const QRectF area = option.rect;
    painter->save();
    if (verdict && model_.isOfChosenAccess(row)) {
      painter->fillRect(area, verdict->wash(theme));
    } else if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(area, theme.idle);
    }
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(QRectF(area.topLeft(), QSizeF(3, area.height())),
                        list_.hasFocus() ? theme.accent : theme.muted);
    }
    if (model_.isStale()) painter->setOpacity(dimmedOpacity);

    const int pixels = area.width() < 460 ? 12 : 13;
    double left = 8;
    const auto write = [&](const QString& text, double width, const QColor& color, Qt::Alignment alignment) {
      painter->setPen(color);
      painter->drawText(QRectF(left, area.top(), width, area.height()), text,
                        QTextOption(alignment | Qt::AlignVCenter));
      left += width;
    };
    painter->setFont(codeFont(pixels - 1));
    const double digit = QFontMetricsF(painter->font()).horizontalAdvance('0');
    if (model_.lineDigits > 0) {
      // A number is faint unless the line changes there, so that the runs of instructions from one line stand out.
      const CodeRow* above = index.row() > 0 ? &model_.rows[index.row() - 1] : nullptr;
      const bool repeats = !row.isShared() && above != nullptr && above->place.line == row.place.line;
      write(row.place.line == 0 ? "" : QString::number(row.place.line), model_.lineDigits * digit + 2,
            repeats ? blend(theme.card, theme.faint, 0.5) : theme.muted, Qt::AlignRight);
      left += 10;
    }
    write(offsetText(row), model_.offsetDigits * digit + 10, theme.faint, Qt::AlignLeft);

    const QString text = model_.textOf(row);
    painter->setFont(codeFont(pixels, row.isShared() ? QFont::Bold : QFont::Normal));
    const double room = area.width() - left - (verdict ? 84 : 6);
    write(QFontMetricsF(painter->font()).elidedText(text, Qt::ElideRight, room - 2), room,
          row.isShared() ? theme.text : theme.muted, Qt::AlignLeft);
    if (verdict) verdict->paint(*painter, area, theme);
    painter->restore();
  }

 private:
  const Model& model_;
  const QListView& list_;
};

MachineCodeList::MachineCodeList(const Session& session) : model_(new Model(session, this)) {
  setAccessibleName("Machine code");
  setModel(model_);
  setItemDelegate(new Painter(*model_, *this));
  setFrameShape(QFrame::NoFrame);
  setUniformItemSizes(true);
  setSelectionMode(ContiguousSelection);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(2 * codeRowHeight);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
}

void MachineCodeList::setCode(std::shared_ptr<const Analysis> analysis, bool onlyShared) {
  const int top = verticalScrollBar()->value();
  model_->setCode(std::move(analysis), onlyShared);
  executeDelayedItemsLayout();
  verticalScrollBar()->setValue(top);
}

const std::shared_ptr<const Analysis>& MachineCodeList::analysis() const { return model_->analysis; }

const std::vector<CodeRow>& MachineCodeList::rows() const { return model_->rows; }

const CodeRow* MachineCodeList::currentRow() const {
  return currentIndex().isValid() ? &model_->rows[currentIndex().row()] : nullptr;
}

void MachineCodeList::goToRow(int row) {
  const QModelIndex index = model_->index(row);
  if (!viewport()->rect().contains(visualRect(index).center())) scrollTo(index, PositionAtCenter);
  selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
}

void MachineCodeList::copy() const {
  QModelIndexList selected = selectedIndexes();
  std::ranges::sort(selected, {}, &QModelIndex::row);
  QStringList lines;
  for (const QModelIndex& index : selected) lines << index.data().toString();
  QApplication::clipboard()->setText(lines.join('\n'));
}

}  // namespace bankscope
