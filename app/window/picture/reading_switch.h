#pragma once

#include <QFrame>

#include "window/session.h"

class QAction;
class QPushButton;

namespace bankscope {

/// Two buttons in one frame, which choose whether the window shows the requests as written or as compiled. It is hidden
/// for an index expression, which has nothing to compile. Where a compiler runs, the second button says whether it
/// stands for the estimate or for machine code.
class ReadingSwitch : public QFrame {
 public:
  explicit ReadingSwitch(Session& session);

  /// The same choice, for a menu and a key.
  QAction& action() const { return *action_; }

  bool eventFilter(QObject* watched, QEvent* event) override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QPushButton* makeSegment(const QString& text, ReadingKind kind);
  void refresh();
  void labelCompiled();

  Session& session_;
  QAction* action_;
  QPushButton* written_;
  QPushButton* compiled_;
};

}  // namespace bankscope
