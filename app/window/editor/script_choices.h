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
  void searchKernels();
  void chooseKernel(const std::string& kernel);
  const Analysis& steadyAnalysis() const;
  void refresh();

  Session& session_;
  Choice element_;
  Choice op_;
  Choice kernel_;
  /// Stands in for the menu of kernels where they are many, or have long names.
  Choice kernelSearch_;
  /// Set while a file of machine code is being opened, which may turn out to hold several kernels.
  bool asksForKernel_ = false;
};

}  // namespace bankscope
