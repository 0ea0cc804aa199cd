#pragma once

#include <QFrame>

#include "window/session.h"

class QAction;
class QPushButton;

namespace bankscope {

/// Two buttons in one frame, which choose whether the window shows the requests as written or as compiled. It is hidden
/// for an index expression, which has nothing to compile.
class ReadingSwitch : public QFrame {
 public:
  explicit ReadingSwitch(Session& session);

  /// The same choice, for a menu and a key.
  QAction& action() const { return *action_; }

 private:
  QPushButton* makeSegment(const QString& text, const QString& tooltip, ReadingKind kind);
  void refresh();

  Session& session_;
  QAction* action_;
  QPushButton* written_;
  QPushButton* compiled_;
};

}  // namespace bankscope
