#include "window/document/document.h"

#include <QFileDialog>

#include "cli/reading.h"
#include "edit/settings.h"
#include "figure/export/atomic_file.h"
#include "window/chrome/questions.h"
#include "window/chrome/widgets.h"
#include "window/preferences.h"

namespace bankscope {
namespace {

std::string nativeName(const QString& path) { return QFile::encodeName(path).toStdString(); }

bool takeByteOrderMark(std::string& text) {
  if (!text.starts_with(byteOrderMark)) return false;
  text.erase(0, byteOrderMark.size());
  return true;
}

std::optional<std::string> textOnDisk(const QString& path) {
  auto file = cli::readText(nativeName(path));
  if (!file) return std::nullopt;
  takeByteOrderMark(file->text);
  return file->text;
}

QDir lastFolder() { return QFileInfo(preferences::recentFiles().value(0)).dir(); }

}  // namespace

Document::Document(Session& session, QWidget& window) : session_(session), window_(window) {
  // An editor saves in several steps, and the file is whole only after the last.
  diskTimer_.setSingleShot(true);
  diskTimer_.setInterval(100);
  recoveryTimer_.setSingleShot(true);
  recoveryTimer_.setInterval(250);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &diskTimer_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!watcher_.files().contains(path_) && QFile::exists(path_)) diskTimer_.start();
  });
  connect(&diskTimer_, &QTimer::timeout, this, &Document::followDisk);
  connect(&recoveryTimer_, &QTimer::timeout, this,
          [this] { recovery_.keep(isModified() ? std::optional(UnsavedText{path_, bytes()}) : std::nullopt); });
  connect(&session, &Session::textChanged, this, &Document::changed);
  connect(&session, &Session::analysed, this, &Document::watchFiles);
}

void Document::changed() {
  if (!recoveryTimer_.isActive()) recoveryTimer_.start();
  emit stateChanged();
}

void Document::noteHandiwork() {
  if (std::exchange(isExample_, false)) changed();
}

std::string Document::bytes() const { return std::string(hasByteOrderMark_ ? byteOrderMark : "") + session_.text(); }

void Document::setPath(const QString& path) {
  path_ = path;
  if (!path.isEmpty()) title_ = QFileInfo(path).fileName();
}

void Document::start(SourceFile script, const ScriptOptions& options, RequestChoice choice) {
  hasByteOrderMark_ = takeByteOrderMark(script.text);
  savedText_ = script.text;
  isExample_ = false;
  session_.load(std::move(script), {.includeFolders = options.includeFolders}, choice);
  if (options.settings.empty() && options.definitions.empty()) return;
  session_.edit(
      [options](std::string_view text, const Analysis& now) { return adoptOptions(text, now.outline, options); });
}

bool Document::open(const QString& path, const ScriptOptions& options) {
  if (!confirmLeaving()) return false;
  const QString absolute = QFileInfo(path).absoluteFilePath();
  auto file = cli::readScript(nativeName(absolute));
  if (!file) {
    complain(&window_, "Cannot open " + QDir::toNativeSeparators(absolute), qtText(file.error().message));
    return false;
  }
  preferences::addRecentFile(absolute);
  // A script that came out of a picture must not be saved over it.
  title_ = QFileInfo(path).completeBaseName();
  setPath(file->carried ? "" : absolute);
  start(std::move(file->script), options, file->carried ? file->carried->subject.request : RequestChoice{});
  if (file->carried) session_.setView(file->carried->view());
  return true;
}

bool Document::openText(const QString& title, std::string text, const ScriptOptions& options) {
  if (!confirmLeaving()) return false;
  title_ = title;
  setPath({});
  start({"untitled.cu", std::move(text)}, options);
  return true;
}

bool Document::openExample(const QString& title, std::string text, const ScriptOptions& options) {
  if (!openText(title, std::move(text), options)) return false;
  isExample_ = true;
  return true;
}

bool Document::recover() {
  std::optional<UnsavedText> text = recovery_.adoptOrphan();
  if (!text) return false;
  title_ = "Recovered";
  setPath(text->path);
  start({path_.isEmpty() ? "untitled.cu" : nativeName(path_), std::move(text->bytes)}, {});
  savedText_ = textOnDisk(path_).value_or("");
  changed();
  emit session_.notice("This text was not saved when Bankscope last stopped.");
  return true;
}

void Document::chooseAndOpen() {
  const QString path = QFileDialog::getOpenFileName(
      &window_, "Open", lastFolder().path(),
      "Scripts and figures (*.cu *.cuh *.cpp *.cc *.h *.hpp *.txt *.png *.svg);;All files (*)");
  if (!path.isEmpty()) open(path);
}

bool Document::save() { return path_.isEmpty() ? saveAs() : saveTo(path_); }

bool Document::saveAs() {
  QFileDialog dialog(&window_, "Save", path_.isEmpty() ? lastFolder().filePath("pattern.cu") : path_,
                     "CUDA source (*.cu *.cuh);;All files (*)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("cu");
  return dialog.exec() == QDialog::Accepted && saveTo(dialog.selectedFiles().front());
}

bool Document::saveTo(const QString& path) {
  if (const auto written = writeAtomically(path, bytes()); !written) {
    complain(&window_, "The script was not saved.", qtText(written.error()));
    return false;
  }
  savedText_ = session_.text();
  if (path != path_) {
    setPath(path);
    session_.rename(nativeName(path));
  }
  isExample_ = false;
  preferences::addRecentFile(path);
  changed();
  return true;
}

bool Document::confirmLeaving() {
  if (!isModified()) return true;
  const auto answer = ask(&window_, "Save the changes to " + title_ + "?", "They are lost otherwise.",
                          QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void Document::watchFiles() {
  QStringList wanted;
  if (!path_.isEmpty()) wanted << path_ << QFileInfo(path_).path();
  const std::vector<SourceFile>& files = session_.latest()->trace.files;
  for (std::size_t i = 1; i < files.size(); ++i) wanted << QFile::decodeName(files[i].name.c_str());
  for (const QString& watched : watcher_.files() + watcher_.directories()) {
    if (wanted.removeAll(watched) == 0) watcher_.removePath(watched);
  }
  if (!wanted.isEmpty()) watcher_.addPaths(wanted);
}

void Document::followDisk() {
  const std::optional<std::string> text = path_.isEmpty() ? std::nullopt : textOnDisk(path_);
  if (text && *text != savedText_) {
    const bool hadChanges = isModified() && *text != session_.text();
    savedText_ = *text;
    if (!hadChanges || ask(&window_, title_ + " was changed by another program. Reload it?",
                           "You have unsaved changes here. After reloading, Undo brings them back.",
                           QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes) {
      session_.setText(savedText_);
    }
    changed();
  } else if (session_.latest() && session_.latest()->trace.files.size() > 1) {
    // The change was to a file that it includes.
    session_.rename(session_.script().name);
  }
  if (session_.latest()) watchFiles();
}

}  // namespace bankscope
