#pragma once

#include <QMessageBox>

namespace bankscope {

/// Waits for the answer. Neither text is taken for markup. Return gives `usual`.
QMessageBox::StandardButton ask(QWidget* parent, const QString& text, const QString& detail,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton);

/// Does not wait. The dialog deletes itself when it closes.
void openDialog(QDialog* dialog);

void showError(QWidget* parent, const QString& text, const QString& detail);

}  // namespace bankscope
