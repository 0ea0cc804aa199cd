#pragma once

#include <QWidget>
#include <span>
#include <vector>

#include "window/picture/site_requests.h"
#include "window/session.h"

namespace bankscope {

/// Every request of the chosen site, by warp and step. Where they do not fit, an upper row has the warps and a lower
/// one the chosen warp's steps, and a cell that stands for several shows the costliest.
class RequestStrip : public QWidget {
 public:
  explicit RequestStrip(Session& session);

  /// Those of the session's site, each time its choice changes.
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
