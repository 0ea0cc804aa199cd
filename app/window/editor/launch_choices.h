#pragma once

#include <QWidget>

#include "window/session.h"

class QLineEdit;
class QMenu;
class QPushButton;

namespace bankscope {

/// The controls that choose the GPU and the block's shape.
class LaunchChoices : public QWidget {
 public:
  explicit LaunchChoices(Session& session);

 private:
  void fillGpus(QMenu& menu);
  void addGpu(QMenu& menu, const Arch& arch, const QString& text);
  void applyBlock();
  void refresh();

  Session& session_;
  QPushButton* gpu_;
  QLineEdit* block_;
};

}  // namespace bankscope
