#pragma once

#include <QWidget>
#include <vector>

#include "window/session.h"

class QGridLayout;

namespace bankscope {

/// Asks for what the script needs and does not say, and writes each answer into the text.
class MissingPrompts : public QWidget {
  Q_OBJECT

 public:
  explicit MissingPrompts(Session& session);

 signals:
  /// Emitted just before the field that has the keyboard focus is removed.
  void answered();

 private:
  void refresh();
  void addPrompt(int row, const MissingOutline& missing);

  Session& session_;
  QGridLayout* grid_;
  std::vector<MissingOutline> asked_;
};

}  // namespace bankscope
