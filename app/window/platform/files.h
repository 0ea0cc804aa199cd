#pragma once

#include <QString>
#include <functional>

class QWidget;

// Files as the user chooses and gets them. A browser copies what is opened into a folder in its memory, and downloads
// what is written there. So all other code works with paths, on both platforms.

namespace bankscope::platform {

struct FileQuestion {
  QString title;
  /// The folder to start in, or the path to suggest.
  QString start;
  /// "CUDA source (*.cu *.cuh);;All files (*)"
  QString filter;
  /// This is added to a new file's name if that has no extension.
  QString suffix;
  /// The file is to hold data for the open script, and so must be in its folder.
  bool isForData = false;
};

/// The functions below return at once. This is called later, unless the user cancels or `parent` has gone.
using PathChosen = std::function<void(const QString& path)>;

void chooseFileToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen);
void chooseFolderToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen);
void chooseFileToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen);
void chooseFolderToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen);

/// One of these must follow each write for the user. A document can still be read afterwards, and an export, which may
/// be a folder, cannot.
void handOverDocument(const QString& path);
void handOverExport(const QString& path);

/// The path under which the user will find the file.
QString pathForUser(const QString& path);

}  // namespace bankscope::platform
