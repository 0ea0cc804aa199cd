#pragma once

#include <QWidget>
#include <vector>

#include "window/session.h"
#include "window/site_verdict.h"
#include "window/worker.h"

class QLabel;

namespace bankscope {

class RowTable;

/// The present script's cost on every generation, each with its evidence. Choosing a row chooses that GPU.
class GenerationTable : public QWidget {
 public:
  explicit GenerationTable(Session& session);

  struct Result {
    Counts counts;
    Evidence evidence = Evidence::Assumed;
    Certainty certainty = Certainty::Exact;
    /// Why the script does not run there; empty if it does.
    std::string obstacle;
  };

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void analyseAll();
  void showResults(std::vector<Result> results);
  void fillTable();

  Session& session_;
  RowTable* table_;
  QLabel* note_;
  std::vector<Result> results_;
  /// When this runs out, the previous script's numbers are cleared, since they have been beside the new script for too
  /// long.
  BusyDelayTimer busyDelay_{std::chrono::milliseconds(300)};
  Worker worker_;
};

}  // namespace bankscope
