#pragma once

#include <QWidget>

#include "window/session.h"

class QLineEdit;
class QMenu;
class QPushButton;

namespace bankscope {

/// Accepts "32 × 8", "32x8", "32, 8" or "32 8", with or without the "?" that marks a guess.
std::optional<Dim3> shapeFrom(const QString& text);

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
