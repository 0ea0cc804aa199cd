#pragma once

#include <QWidget>

#include "profile/comparison.h"
#include "window/worker.h"

class QLabel;
class QMenu;
class QPushButton;

namespace bankscope {

class RowTable;
class Session;

/// A report of Nsight Compute beside the prediction for the session's kernel. It follows each edit, until another
/// document is loaded. A report that is opened first waits for a document with its kernel.
class ProfilePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ProfilePanel(Session& session);

  /// Asks for a report, and opens it.
  void choose();
  /// Reads it in the background, and writes its launch into the script as one undo step.
  void open(const QString& path);
  bool isReading() const { return worker_.isBusy(); }

 signals:
  void opened();
  void closed();
  void kernelWanted();

 private:
  void findKernel();
  void listLaunches(QMenu& menu);
  void takeLaunch(std::size_t launch);
  void forget();
  void refresh();
  void compareWith(const ProfiledLaunch& launch);
  void showComparison(const ProfileComparison& comparison, const Analysis& analysis);
  void markChoice();
  void showRefusal(const QString& headline, const QString& reason);

  Session& session_;
  Profile profile_;
  bool lacksKernel_ = false;
  bool listsInstructions_ = false;
  std::size_t launch_ = 0;
  QPushButton* launches_;
  QPushButton* openKernel_;
  QLabel* headline_;
  QLabel* explanation_;
  RowTable* table_;
  Worker worker_;
};

}  // namespace bankscope
