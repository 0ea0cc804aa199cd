#pragma once

#include <QWidget>
#include <memory>
#include <span>
#include <vector>

#include "analysis/report.h"
#include "window/session.h"

namespace bankscope {

/// The requests of one access, warp by warp, and each warp's in order.
class SiteRequests {
 public:
  /// The sites are in rising order. Without any, the list is empty.
  SiteRequests(std::shared_ptr<const Reading> reading, std::vector<SiteId> sites);

  const Reading& reading() const { return *reading_; }
  const std::vector<SiteId>& sites() const { return sites_; }
  std::size_t size() const { return requests_.size(); }
  int warpOf(RequestId request) const { return reading_->trace.requests[request].warp; }
  std::span<const RequestId> ofWarp(int warp) const;
  /// Returns the request's position among those of its warp.
  int stepOf(RequestId request) const;
  /// Returns the request that many places later in the list, stopping at either end.
  RequestId beside(RequestId request, int steps) const;

 private:
  std::shared_ptr<const Reading> reading_;
  std::vector<SiteId> sites_;
  std::vector<RequestId> requests_;
};

/// Every request of the chosen site, by warp and step. Where they do not fit, an upper row has the warps and a lower
/// one the chosen warp's steps, and a cell that stands for several shows the costliest.
class RequestStrip : public QWidget {
 public:
  explicit RequestStrip(Session& session);

  /// Shows the requests of the session's site. Call it each time the session's choice changes.
  void present(std::shared_ptr<const SiteRequests> requests);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class CellFor : std::uint8_t { Warp, Step };

  struct Cell {
    QRectF rect;
    std::span<const RequestId> requests;
    RequestId costliest = 0;
  };

  void layOutCells();
  void addRow(std::span<const std::span<const RequestId>> warps, const QRectF& row, CellFor unit);
  const Cost& costOf(RequestId request) const { return requests_->reading().costOf(request); }
  bool holds(const Cell& cell, RequestId request) const;
  const Cell* cellAt(QPointF point) const;
  QString describe(const Cell& cell) const;

  Session& session_;
  std::shared_ptr<const SiteRequests> requests_;
  std::vector<Cell> cells_;
};

}  // namespace bankscope
