#pragma once

#include <QDialog>
#include <QStringList>
#include <functional>
#include <string>
#include <vector>

class QLabel;
class QLineEdit;
class QListView;
class QPushButton;
class QStringListModel;

namespace bankscope {

/// A list of kernels that shrinks as words are typed into the field above it. A library may have thousands.
class KernelChooser : public QDialog {
 public:
  KernelChooser(const std::vector<std::string>& kernels, const std::string& present, QWidget* parent,
                std::function<void(const std::string&)> choose);

 protected:
  /// The arrow keys move through the list while the keyboard stays in the field.
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void filter();
  void showChosenName();

  QStringList all_;
  QLineEdit* search_;
  QStringListModel* matches_;
  QListView* list_;
  QLabel* name_;
  QLabel* count_;
  QPushButton* open_;
};

}  // namespace bankscope
