#include "window/picture/request_strip.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/explain/explain.h"
#include "figure/canvas.h"
#include "figure/scene.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/style.h"

namespace bankscope {
namespace {

constexpr double narrowestCell = 7;
constexpr double widestCell = 22;
constexpr double warpGap = 5;
constexpr double cellRadius = 2.5;

}  // namespace

SiteRequests::SiteRequests(std::shared_ptr<const Reading> reading, std::vector<SiteId> sites)
    : reading_(std::move(reading)), sites_(std::move(sites)) {
  const std::vector<TracedRequest>& all = reading_->trace.requests;
  std::vector<char> isChosen(reading_->trace.sites.size());
  for (const SiteId site : sites_) isChosen[site] = 1;
  // There may be millions, so they are sorted by counting.
  std::vector<std::size_t> next(reading_->trace.warpBarriers.size() + 1);
  for (const TracedRequest& request : all) next[request.warp + 1] += isChosen[request.site];
  std::partial_sum(next.begin(), next.end(), next.begin());
  requests_.resize(next.back());
  for (RequestId id = 0; id < all.size(); ++id) {
    if (isChosen[all[id].site] != 0) requests_[next[all[id].warp]++] = id;
  }
}

std::span<const RequestId> SiteRequests::ofWarp(int warp) const {
  const auto found = std::ranges::equal_range(requests_, warp, {}, [this](RequestId id) { return warpOf(id); });
  return {found.begin(), found.end()};
}

int SiteRequests::stepOf(RequestId request) const {
  const std::span<const RequestId> steps = ofWarp(warpOf(request));
  return static_cast<int>(std::ranges::lower_bound(steps, request) - steps.begin());
}

RequestId SiteRequests::beside(RequestId request, int steps) const {
  const auto present = std::ranges::find(requests_, request) - requests_.begin();
  return requests_[std::clamp<std::ptrdiff_t>(present + steps, 0, std::ssize(requests_) - 1)];
}

RequestStrip::RequestStrip(Session& session) : session_(session) {
  setAccessibleName("Requests");
  setFocusPolicy(Qt::TabFocus);
  setFixedHeight(30);
  setMinimumWidth(60);
  setTooltipSource(*this, [this](QPoint point) {
    const Cell* cell = cellAt(point);
    return cell ? describe(*cell) : QString();
  });
  connect(&session, &Session::themeChanged, this, [this] { update(); });
}

void RequestStrip::present(std::shared_ptr<const SiteRequests> requests) {
  requests_ = std::move(requests);
  layOutCells();
}

void RequestStrip::layOutCells() {
  cells_.clear();
  update();
  if (!requests_ || requests_->size() < 2 || !session_.request()) return;

  std::vector<std::span<const RequestId>> warps;
  for (int warp = 0; warp < requests_->reading().trace.launch.warps(); ++warp) {
    if (const auto steps = requests_->ofWarp(warp); !steps.empty()) warps.push_back(steps);
  }
  const QRectF area = QRectF(rect()).adjusted(2, 2, -2, -2);
  const bool oneStep = warps.size() == requests_->size();
  const bool fits = requests_->size() * narrowestCell + warps.size() * warpGap <= area.width();
  if (oneStep || fits || warps.size() == 1) {
    addRow(warps, area.adjusted(0, 2, 0, -2), oneStep ? CellFor::Warp : CellFor::Step);
    return;
  }
  const std::array chosenWarp{requests_->ofWarp(requests_->warpOf(*session_.request()))};
  addRow(warps, QRectF(area.topLeft(), QSizeF(area.width(), 10)), CellFor::Warp);
  addRow(chosenWarp, area.adjusted(0, 14, 0, 0), CellFor::Step);
}

void RequestStrip::addRow(std::span<const std::span<const RequestId>> warps, const QRectF& row, CellFor unit) {
  const double gap = unit == CellFor::Warp ? 0 : warpGap;
  const double room = row.width() - gap * (warps.size() - 1);
  const std::size_t mostCells = unit == CellFor::Warp ? 1 : static_cast<std::size_t>(room / narrowestCell);
  std::size_t cells = 0;
  for (const auto steps : warps) cells += std::min(steps.size(), mostCells);
  const double pitch = std::min(widestCell, room / cells);

  double x = row.left();
  for (const auto steps : warps) {
    const std::size_t count = std::min(steps.size(), mostCells);
    for (std::size_t i = 0; i < count; ++i, x += pitch) {
      const std::size_t first = steps.size() * i / count;
      const auto part = steps.subspan(first, steps.size() * (i + 1) / count - first);
      const RequestId costliest = *std::ranges::max_element(
          part, [&](RequestId one, RequestId other) { return costOf(other).isWorseThan(costOf(one)); });
      cells_.push_back({QRectF(x, row.top(), pitch - (pitch > 10 ? 2.5 : 1.5), row.height()), part, costliest});
    }
    x += gap;
  }
}

bool RequestStrip::holds(const Cell& cell, RequestId request) const {
  return requests_->warpOf(request) == requests_->warpOf(cell.costliest) && request >= cell.requests.front() &&
         request <= cell.requests.back();
}

void RequestStrip::paintEvent(QPaintEvent* /*event*/) {
  if (cells_.empty()) return;
  const Theme& theme = session_.theme();
  int mostWays = 2;
  for (const SiteId site : requests_->sites())
    mostWays = std::max(mostWays, requests_->reading().report.sites[site].ways);
  QPainter painter(this);
  if (session_.isExactStale()) painter.setOpacity(dimmedOpacity);
  Canvas canvas(painter, theme);
  for (const Cell& cell : cells_) {
    const int ways = costOf(cell.costliest).ways;
    const bool chosen = holds(cell, *session_.request());
    const double strength = chosen ? 1 : 0.3 + 0.3 * ways / mostWays;
    canvas.box(cell.rect, blend(theme.card, ways > 1 ? theme.conflict : theme.needed, strength), cellRadius);
    if (ways > 1) canvas.corner(cell.rect, blend(theme.card, theme.conflictMark, strength), cellRadius);
    if (chosen) canvas.frame(cell.rect.adjusted(-1, -1, 1, 1), hasFocus() ? theme.accent : theme.text, cellRadius, 2);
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
  if (session_.request() && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
    session_.chooseRequest(requests_->beside(*session_.request(), event->key() == Qt::Key_Left ? -1 : 1));
  } else {
    QWidget::keyPressEvent(event);
  }
}

QString RequestStrip::describe(const Cell& cell) const {
  QString text = qtText(requestPlaceOf(requests_->reading().trace, cell.costliest)) + ": " +
                 qtText(badgeFor(costOf(cell.costliest).ways));
  if (cell.requests.size() > 1) text += "\nThe costliest of " + groupedNumber(std::ssize(cell.requests)) + " requests";
  return text;
}

}  // namespace bankscope
