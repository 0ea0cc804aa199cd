#include "window/platform/files.h"

#include <QBuffer>
#include <QDir>
#include <QPointer>
#include <QRegularExpression>

#include <QtCore/private/qzipwriter_p.h>
#include <emscripten/bind.h>

#include "window/chrome/widgets.h"
#include "window/platform/web/page.h"

namespace bankscope::platform {
namespace {

/// What to do with the answer to the browser's own dialog, of which only one can be open.
PathChosen awaitedChoice;

void pick(QWidget* parent, bool isFolder, const FileQuestion& question, PathChosen chosen) {
  awaitedChoice = [parent = QPointer(parent), chosen = std::move(chosen)](const QString& path) {
    if (parent) chosen(path);
  };
  page().call<void>("pick", isFolder, question.isForData);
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

void chooseFileToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  pick(parent, false, question, std::move(chosen));
}

void chooseFolderToOpen(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  pick(parent, true, question, std::move(chosen));
}

void chooseFileToWrite(QWidget* parent, const FileQuestion& question, PathChosen chosen) {
  // A file that is saved under a new name stays beside its headers.
  const QFileInfo start(question.start);
  const QString folder = start.isFile() ? start.absolutePath() + '/' : userFolder;
  askForText(parent, question.title, "Your browser downloads the file under this name:", start.fileName(),
             [folder, suffix = question.suffix, chosen = std::move(chosen)](QString name) {
               name.replace('/', '_');
               chosen(folder + name + (name.contains('.') || suffix.isEmpty() ? "" : "." + suffix));
             });
}

void chooseFolderToWrite(QWidget* parent, const FileQuestion& /*question*/, PathChosen chosen) {
  QMetaObject::invokeMethod(
      parent, [chosen = std::move(chosen)] { chosen(userFolder + QString("bankscope-frames")); }, Qt::QueuedConnection);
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
  // web/page/files.js gives each opened project a numbered folder.
  static const QRegularExpression folder("^" + userFolder.chopped(1) + R"((/\d+)?(/|$))");
  const QString name = QString(path).remove(folder);
  return name.isEmpty() && !path.isEmpty() ? "." : name;
}

}  // namespace bankscope::platform
