#pragma once

#include <QWidget>

#include "window/session.h"

class QLabel;
class QMenu;
class QPushButton;

namespace bankscope {

/// The controls that choose an index expression's element and operation, or the kernel of a file that has several.
class ScriptChoices : public QWidget {
 public:
  explicit ScriptChoices(Session& session);

  /// Whether the script has anything to choose.
  bool offersAny() const;

 private:
  struct Choice {
    QLabel* label = nullptr;
    QPushButton* button = nullptr;

    /// Shows the value, or hides the control if there is none.
    void show(std::optional<std::string_view> value) const;
  };

  Choice addChoice(const QString& name, void (ScriptChoices::*fill)(QMenu&));
  void fillElements(QMenu& menu);
  void fillOps(QMenu& menu);
  void fillKernels(QMenu& menu);
  void refresh();

  Session& session_;
  Choice element_;
  Choice op_;
  Choice kernel_;
};

}  // namespace bankscope
