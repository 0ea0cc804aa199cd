#include "window/chrome/questions.h"

namespace bankscope {

QMessageBox::StandardButton ask(QWidget* parent, const QString& text, const QString& detail,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton) {
  // Informative text is always guessed at for markup, so both go into the one label that can be told not to.
  QMessageBox box(QMessageBox::NoIcon, "Bankscope", text + "\n\n" + detail, buttons, parent);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(defaultButton);
  return static_cast<QMessageBox::StandardButton>(box.exec());
}

void openDialog(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void showError(QWidget* parent, const QString& text, const QString& detail) {
  ask(parent, text, detail, QMessageBox::Ok, QMessageBox::Ok);
}

}  // namespace bankscope
