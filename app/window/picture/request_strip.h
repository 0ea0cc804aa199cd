#pragma once

#include <QWidget>
#include <span>
#include <vector>

#include "window/session.h"

namespace bankscope {

/// Every request of the chosen site, by warp and step. Where they do not fit, an upper row has the warps and a lower
/// one the chosen warp's steps, and a cell that stands for several shows the costliest.
class RequestStrip : public QWidget {
 public:
  explicit RequestStrip(Session& session);

  /// The site's requests, warp by warp, each warp's in order.
  const std::vector<RequestId>& requests() const { return requests_; }
  /// Chooses the request so many later in that order.
  void chooseBeside(int steps);
  /// Keeps the step, as far as that warp gets.
  void chooseWarp(int warp);
  std::span<const RequestId> requestsOfWarp(int warp) const;
  /// The chosen request's step in its warp.
  int chosenStep() const;
  /// The middle of the cell that holds the request, in the lowest row that has one.
  std::optional<QPoint> pointOf(RequestId request) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

 private:
  struct Cell {
    QRectF rect;
    std::span<const RequestId> requests;
    RequestId costliest = 0;
  };

  void refresh();
  void layOutCells();
  void addRow(std::span<const std::span<const RequestId>> groups, const QRectF& row, bool oneCellEach);
  const Cost& costOf(RequestId request) const;
  bool holds(const Cell& cell, RequestId request) const;
  const Cell* cellAt(QPointF point) const;
  QString describe(const Cell& cell) const;

  Session& session_;
  std::shared_ptr<const Analysis> analysis_;
  std::optional<SiteId> site_;
  std::vector<RequestId> requests_;
  std::vector<Cell> cells_;
};

}  // namespace bankscope
