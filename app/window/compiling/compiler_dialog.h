#pragma once

#include <QDialog>

#include "window/session.h"

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace bankscope {

/// The preferences for compiling, with which tools they find. OK applies them to every window, and keeps them.
class CompilerDialog : public QDialog {
 public:
  CompilerDialog(const Session& session, QWidget* parent);

 private:
  /// Adds a field. If it is for a path, a button beside it opens a file dialog with this filter.
  QLineEdit* addField(const QString& name, const QString& text, const QString& hint, const QString& fileFilter = {});
  CompilerSettings entered() const;
  void showTools();

  QFormLayout* form_;
  QCheckBox* enabled_;
  QLineEdit* nvcc_;
  QLineEdit* options_;
  QLineEdit* compileCommands_;
  QLabel* tools_;
};

}  // namespace bankscope
