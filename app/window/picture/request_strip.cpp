#include "window/picture/request_strip.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <ranges>

#include "window/chrome/widgets.h"

namespace bankscope {
namespace {

constexpr double narrowestCell = 7;
constexpr double widestCell = 22;
constexpr double groupGap = 5;

}  // namespace

RequestStrip::RequestStrip(Session& session) : session_(session) {
  setAccessibleName("Requests");
  setFocusPolicy(Qt::TabFocus);
  setFixedHeight(30);
  setMinimumWidth(120);
  connect(&session, &Session::choiceChanged, this, &RequestStrip::refresh);
  connect(&session, &Session::themeChanged, this, [this] { update(); });
}

void RequestStrip::refresh() {
  if (analysis_ != session_.analysis() || site_ != session_.site()) {
    analysis_ = session_.analysis();
    site_ = session_.site();
    const std::vector<TracedRequest>& all = analysis_->trace.requests;
    std::map<int, std::vector<RequestId>> byWarp;
    for (RequestId id = 0; id < all.size(); ++id) {
      if (all[id].site == site_) byWarp[all[id].warp].push_back(id);
    }
    requests_.clear();
    for (const auto& [warp, ids] : byWarp) requests_.insert(requests_.end(), ids.begin(), ids.end());
  }
  layOutCells();
}

std::span<const RequestId> RequestStrip::requestsOfWarp(int warp) const {
  const auto found = std::ranges::equal_range(requests_, warp, {},
                                              [&](RequestId id) -> int { return analysis_->trace.requests[id].warp; });
  return {found.begin(), found.end()};
}

int RequestStrip::chosenStep() const {
  const RequestId chosen = *session_.request();
  const std::span<const RequestId> steps = requestsOfWarp(analysis_->trace.requests[chosen].warp);
  return static_cast<int>(std::ranges::lower_bound(steps, chosen) - steps.begin());
}

void RequestStrip::chooseBeside(int steps) {
  if (!session_.request()) return;
  const auto present = std::ranges::find(requests_, *session_.request()) - requests_.begin();
  session_.chooseRequest(requests_[std::clamp<std::ptrdiff_t>(present + steps, 0, std::ssize(requests_) - 1)]);
}

void RequestStrip::chooseWarp(int warp) {
  const std::span<const RequestId> steps = requestsOfWarp(warp);
  if (!steps.empty()) session_.chooseRequest(steps[std::min<std::size_t>(chosenStep(), steps.size() - 1)]);
}

const Cost& RequestStrip::costOf(RequestId request) const {
  return analysis_->report.costs[analysis_->trace.requests[request].pattern];
}

void RequestStrip::layOutCells() {
  cells_.clear();
  update();
  if (requests_.size() < 2 || !session_.request()) return;

  std::vector<std::span<const RequestId>> warps;
  for (int warp = 0; warp < analysis_->trace.launch.warps(); ++warp) {
    if (const auto steps = requestsOfWarp(warp); !steps.empty()) warps.push_back(steps);
  }
  const QRectF area = QRectF(rect()).adjusted(2, 2, -2, -2);
  const bool oneStep = warps.size() == requests_.size();
  const bool fits = requests_.size() * narrowestCell + warps.size() * groupGap <= area.width();
  if (oneStep || fits || warps.size() == 1) {
    addRow(warps, area.adjusted(0, 2, 0, -2), oneStep);
    return;
  }
  const std::array steps{requestsOfWarp(analysis_->trace.requests[*session_.request()].warp)};
  addRow(warps, QRectF(area.topLeft(), QSizeF(area.width(), 10)), true);
  addRow(steps, area.adjusted(0, 14, 0, 0), false);
}

void RequestStrip::addRow(std::span<const std::span<const RequestId>> groups, const QRectF& row, bool oneCellEach) {
  const double gap = oneCellEach ? 0 : groupGap;
  const double room = row.width() - gap * (groups.size() - 1);
  const std::size_t mostCells = oneCellEach ? 1 : static_cast<std::size_t>(room / narrowestCell);
  std::size_t cells = 0;
  for (const auto group : groups) cells += std::min(group.size(), mostCells);
  const double pitch = std::min(widestCell, room / cells);

  double x = row.left();
  for (const auto group : groups) {
    const std::size_t count = std::min(group.size(), mostCells);
    for (std::size_t i = 0; i < count; ++i, x += pitch) {
      const std::size_t first = group.size() * i / count;
      const auto part = group.subspan(first, group.size() * (i + 1) / count - first);
      const RequestId costliest =
          *std::ranges::max_element(part, {}, [&](RequestId id) { return costOf(id).conflicts; });
      cells_.push_back({QRectF(x, row.top(), pitch - (pitch > 10 ? 2.5 : 1.5), row.height()), part, costliest});
    }
    x += gap;
  }
}

bool RequestStrip::holds(const Cell& cell, RequestId request) const {
  const std::vector<TracedRequest>& all = analysis_->trace.requests;
  return all[request].warp == all[cell.costliest].warp && request >= cell.requests.front() &&
         request <= cell.requests.back();
}

std::optional<QPoint> RequestStrip::pointOf(RequestId request) const {
  for (const Cell& cell : cells_ | std::views::reverse) {
    if (holds(cell, request)) return cell.rect.center().toPoint();
  }
  return std::nullopt;
}

void RequestStrip::paintEvent(QPaintEvent* /*event*/) {
  if (cells_.empty()) return;
  const Theme& theme = session_.theme();
  const int mostWays = std::max(analysis_->report.sites[*site_].written.ways, 2);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Cell& cell : cells_) {
    const int ways = costOf(cell.costliest).ways;
    const bool chosen = holds(cell, *session_.request());
    const double strength = chosen ? 1 : 0.3 + 0.3 * ways / mostWays;
    painter.setPen(chosen ? QPen(hasFocus() ? theme.accent : theme.text, 2) : QPen(Qt::NoPen));
    painter.setBrush(blend(theme.card, ways > 1 ? theme.conflict : theme.needed, strength));
    painter.drawRoundedRect(cell.rect, 2.5, 2.5);
    if (ways > 1) {
      const double side = std::min(cell.rect.width(), cell.rect.height()) * 0.45;
      const QPointF corner = cell.rect.topRight();
      painter.setPen(Qt::NoPen);
      painter.setBrush(blend(theme.card, theme.conflictMark, strength));
      painter.drawPolygon(QPolygonF({corner, corner - QPointF(side, 0), corner + QPointF(0, side)}));
    }
  }
}

void RequestStrip::resizeEvent(QResizeEvent* /*event*/) { layOutCells(); }

const RequestStrip::Cell* RequestStrip::cellAt(QPointF point) const {
  const auto cell =
      std::ranges::find_if(cells_, [&](const Cell& each) { return each.rect.adjusted(-1, -2, 2, 2).contains(point); });
  return cell == cells_.end() ? nullptr : &*cell;
}

void RequestStrip::mousePressEvent(QMouseEvent* event) {
  if (const Cell* cell = cellAt(event->position()); cell && cell->costliest != session_.request()) {
    session_.chooseRequest(cell->costliest);
  }
}

void RequestStrip::mouseMoveEvent(QMouseEvent* event) { mousePressEvent(event); }

void RequestStrip::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    chooseBeside(event->key() == Qt::Key_Left ? -1 : 1);
  } else {
    QWidget::keyPressEvent(event);
  }
}

QString RequestStrip::describe(const Cell& cell) const {
  const Trace& trace = analysis_->trace;
  const std::string loops = loopValuesOf(trace, cell.costliest);
  QString text = QString("warp %1").arg(trace.requests[cell.costliest].warp) +
                 (loops.empty() ? "" : ", " + qtText(loops)) + ": " + qtText(badgeFor(costOf(cell.costliest).ways));
  if (cell.requests.size() > 1) text += "\nThe costliest of " + groupedNumber(std::ssize(cell.requests)) + " requests";
  return text;
}

bool RequestStrip::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const Cell* cell = cellAt(help->pos());
  QToolTip::showText(help->globalPos(), cell ? plainTooltip(describe(*cell)) : "", this);
  return true;
}

}  // namespace bankscope
