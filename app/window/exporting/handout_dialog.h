#pragma once

#include <QDialog>

#include "figure/export/content.h"
#include "figure/handout/sheets.h"
#include "window/worker.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace bankscope {

class FigurePreview;

/// Makes a class's worksheets and their keys, with a preview and the `handout` command that makes the same files.
class HandoutDialog : public QDialog {
  Q_OBJECT

 public:
  /// `source` is the script that can be asked about in place of the standard questions. It must be read as written.
  HandoutDialog(FigureSource source, QWidget* parent);

 private:
  QFormLayout* makeForm();
  HandoutOptions options() const;
  bool asksAboutScript() const;
  QString keyPath() const;
  std::vector<std::string> arguments() const;

  void refresh();
  void showPage();
  void choosePath();
  void save();
  void report(const tl::expected<void, std::string>& saved);

  FigureSource source_;
  QString path_;
  tl::expected<std::vector<Sheet>, std::string> sheets_;

  QComboBox* subject_ = nullptr;
  QSpinBox* line_ = nullptr;
  QSpinBox* questions_ = nullptr;
  QSpinBox* students_ = nullptr;
  QSpinBox* seed_ = nullptr;
  QLineEdit* title_ = nullptr;
  QComboBox* paper_ = nullptr;
  QSpinBox* rows_ = nullptr;
  QCheckBox* blankWords_ = nullptr;
  QCheckBox* listing_ = nullptr;
  QComboBox* shown_ = nullptr;
  QSpinBox* page_ = nullptr;
  FigurePreview* preview_;
  QPlainTextEdit* command_;
  QLabel* status_;
  QPushButton* save_;
  Worker worker_;
};

}  // namespace bankscope
