#pragma once

#include <QWidget>

#include "replay/replay.h"
#include "window/session.h"

class QLabel;

namespace bankscope {

class Measuring;
class RowTable;

/// Every site's cost and the block's, with what the optimiser does to the chosen one and how many blocks fit.
class SiteTable : public QWidget {
 public:
  explicit SiteTable(Measuring& measuring);

 private:
  void chooseRow(int id);
  void refresh();
  void followChoice();

  Measuring& measuring_;
  Session& session_;
  /// What the rows were built from.
  ReadingKind kind_ = ReadingKind::Written;
  std::optional<Replay> replay_;
  RowTable* table_;
  QLabel* compiledNote_;
  QLabel* occupancy_;
};

}  // namespace bankscope
