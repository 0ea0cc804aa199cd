#pragma once

#include <QMessageBox>

namespace bankscope {

/// Waits for the answer. Neither text is taken for markup. Return gives `usual`.
QMessageBox::StandardButton ask(QWidget* parent, const QString& text, const QString& detail,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton usual);

/// Does not wait. The dialog deletes itself when it closes.
void openOnce(QDialog* dialog);

void complain(QWidget* parent, const QString& text, const QString& detail);

}  // namespace bankscope
