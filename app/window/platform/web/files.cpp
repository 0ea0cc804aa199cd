#include "window/platform/files.h"

#include <QBuffer>
#include <QDir>
#include <QPointer>

#include <QtCore/private/qzipwriter_p.h>
#include <emscripten/bind.h>

#include "window/chrome/widgets.h"
#include "window/platform/web/page.h"

namespace bankscope::platform {
namespace {

/// What to do with the answer to the browser's own dialog, of which only one can be open.
PathChosen awaitedChoice;

void pick(QWidget* parent, bool isFolder, PathChosen chosen) {
  awaitedChoice = [parent = QPointer(parent), chosen = std::move(chosen)](const QString& path) {
    if (parent) chosen(path);
  };
  page().call<void>("pick", isFolder);
}

void takePicked(const std::string& path) {
  if (awaitedChoice) std::exchange(awaitedChoice, {})(QString::fromStdString(path));
}

EMSCRIPTEN_BINDINGS(files) { emscripten::function("takePicked", takePicked); }

QByteArray bytesAt(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray zipOf(const QDir& folder) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  QZipWriter zip(&bytes);
  zip.setCompressionPolicy(QZipWriter::NeverCompress);
  for (const QFileInfo& file : folder.entryInfoList(QDir::Files))
    zip.addFile(file.fileName(), bytesAt(file.filePath()));
  zip.close();
  return bytes.data();
}

void download(const QString& name, const QByteArray& bytes) {
  const emscripten::val text = name.toEcmaString();
  page().call<void>("download", text, viewOf(bytes));
}

}  // namespace

void chooseFileToOpen(QWidget* parent, const FileQuestion& /*question*/, PathChosen chosen) {
  pick(parent, false, std::move(chosen));
}

void chooseFolderToOpen(QWidget* parent, const FileQuestion& /*question*/, PathChosen chosen) {
  pick(parent, true, std::move(chosen));
}

void chooseFileToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  askForText(parent, question.title,
             "Your browser downloads the file under this name:", QFileInfo(question.start).fileName(),
             [suffix = question.suffix, chosen = std::move(chosen)](QString name) {
               name.replace('/', '_');
               chosen(userFolder + name + (name.contains('.') || suffix.isEmpty() ? "" : "." + suffix));
             });
}

void chooseFolderToWrite(QWidget* /*parent*/, const FileQuestion& /*question*/, PathChosen chosen) {
  chosen(userFolder + QString("bankscope-frames"));
}

void handOverDocument(const QString& path) {
  download(QFileInfo(path).fileName(), bytesAt(path));
  page().call<void>("keepFiles");
}

void handOverExport(const QString& path) {
  const QFileInfo file(path);
  if (file.isDir()) {
    download(file.fileName() + ".zip", zipOf(path));
    QDir(path).removeRecursively();
  } else {
    download(file.fileName(), bytesAt(path));
    QFile::remove(path);
  }
}

QString pathForUser(const QString& path) {
  if (path + '/' == userFolder) return ".";
  return path.startsWith(userFolder) ? path.mid(userFolder.size()) : path;
}

}  // namespace bankscope::platform
