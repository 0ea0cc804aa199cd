#pragma once

#include <QWidget>
#include <functional>

#include "window/session.h"

class QLabel;

namespace bankscope {

class RowTable;

/// Every site's cost and the block's, with what the optimiser does to the chosen one and how many blocks fit.
class SiteTable : public QWidget {
 public:
  explicit SiteTable(Session& session);

  void refresh();

 private:
  void followChoice();

  Session& session_;
  RowTable* table_;
  QLabel* compiledNote_;
  QLabel* occupancy_;
};

}  // namespace bankscope
