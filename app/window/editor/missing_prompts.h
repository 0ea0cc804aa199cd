#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "window/session.h"

class QGridLayout;
class QLineEdit;
class QPushButton;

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
  void addChoices(int row, const MissingOutline& missing, QLineEdit& field, QPushButton& set);
  void chooseFile(QLineEdit& field, const std::function<void(const QString&)>& answer);

  Session& session_;
  QGridLayout* grid_;
  std::vector<MissingOutline> asked_;
};

}  // namespace bankscope
