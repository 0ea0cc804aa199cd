#pragma once

#include <QWidget>

#include "window/session.h"

class QLabel;
class QMenu;
class QPushButton;

namespace bankscope {

class RequestStrip;
class SiteRequests;

/// The controls that choose which of the site's requests is shown: a menu of warps, the loop variables' values, and a
/// strip of all the requests.
class RequestChooser : public QWidget {
 public:
  explicit RequestChooser(Session& session);

  /// The actions that choose the previous, next and costliest request, for a menu.
  const QList<QAction*>& requestActions() const { return actions_; }

  /// Leaves out the loop variables' values, for a narrow panel.
  void setNarrow(bool narrow);

 private:
  void fillWarps(QMenu& menu);
  void chooseBeside(int steps);
  /// Chooses the same step in another warp, or that warp's last step if it has fewer.
  void chooseWarp(int warp);
  void chooseCostliest();
  void refresh();

  Session& session_;
  std::shared_ptr<const SiteRequests> requests_;
  RequestStrip* strip_;
  QPushButton* warp_;
  QLabel* step_;
  QList<QAction*> actions_;
  bool narrow_ = false;
};

}  // namespace bankscope
