#include "window/platform/files.h"

#include <QFileDialog>

#include "window/chrome/widgets.h"

namespace bankscope::platform {
namespace {

void choose(QWidget* parent, const FileQuestion& question, QFileDialog::FileMode mode, PathChosen chosen) {
  auto* dialog = new QFileDialog(parent, question.title, question.start, question.filter);
  dialog->setFileMode(mode);
  dialog->setOption(QFileDialog::ShowDirsOnly, mode == QFileDialog::Directory);
  if (mode == QFileDialog::AnyFile) dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(question.suffix);
  QObject::connect(dialog, &QDialog::accepted, parent,
                   [dialog, chosen = std::move(chosen)] { chosen(dialog->selectedFiles().value(0)); });
  openDialog(dialog);
}

}  // namespace

void chooseFileToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  choose(parent, question, QFileDialog::ExistingFile, std::move(chosen));
}

void chooseFolderToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  choose(parent, question, QFileDialog::Directory, std::move(chosen));
}

void chooseFileToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  choose(parent, question, QFileDialog::AnyFile, std::move(chosen));
}

void chooseFolderToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  choose(parent, question, QFileDialog::Directory, std::move(chosen));
}

void handOverDocument(const QString& /*path*/) {}

void handOverExport(const QString& /*path*/) {}

QString pathForUser(const QString& path) { return path; }

}  // namespace bankscope::platform
