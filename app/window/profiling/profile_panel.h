#pragma once

#include <QWidget>

#include "profile/comparison.h"
#include "window/worker.h"

class QComboBox;
class QLabel;

namespace bankscope {

class RowTable;
class Session;

/// A report of Nsight Compute beside the prediction for the session's kernel. It follows each edit, until another
/// document is loaded.
class ProfilePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ProfilePanel(Session& session);

  /// Asks for a report, and opens it.
  void choose(QWidget* parent);
  /// Reads it in the background, and writes its launch into the script as one undo step.
  void open(const QString& path, QWidget* parent);
  bool isReading() const { return worker_.isBusy(); }

 signals:
  void opened();
  void closed();

 private:
  void accept(Profile profile, std::size_t launch);
  void takeLaunch();
  void forget();
  void refresh();
  void compareWith(const ProfiledLaunch& launch);
  void showComparison(const ProfileComparison& comparison, const Analysis& analysis);
  void showRefusal(const QString& reason);

  Session& session_;
  Profile profile_;
  QComboBox* launches_;
  QLabel* headline_;
  QLabel* explanation_;
  RowTable* table_;
  Worker worker_;
};

}  // namespace bankscope
