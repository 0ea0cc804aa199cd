#pragma once

#include <QWidget>

#include "window/session.h"

class QLabel;
class QMenu;
class QPushButton;

namespace bankscope {

class RequestStrip;
class SiteRequests;

/// Which of the site's requests is on show: its warp, its loops' values, and the strip of them all.
class RequestChooser : public QWidget {
 public:
  explicit RequestChooser(Session& session);

  /// Previous, next and costliest, for a menu.
  const QList<QAction*>& requestActions() const { return actions_; }

 private:
  void fillWarps(QMenu& menu);
  void chooseBeside(int steps);
  /// Keeps the step, as far as that warp gets.
  void chooseWarp(int warp);
  void chooseCostliest();
  void refresh();

  Session& session_;
  std::shared_ptr<const SiteRequests> requests_;
  RequestStrip* strip_;
  QPushButton* warp_;
  QLabel* step_;
  QList<QAction*> actions_;
};

}  // namespace bankscope
