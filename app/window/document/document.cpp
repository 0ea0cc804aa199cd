#include "window/document/document.h"

#include <QCryptographicHash>
#include <QFileDialog>
#include <QScopedValueRollback>

#include <fmt/format.h>

#include "edit/settings.h"
#include "figure/export/output_file.h"
#include "io/files.h"
#include "script/run_limits.h"
#include "toolchain/code_file.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/preferences.h"

namespace bankscope {
namespace {

/// The name of a script that has no file.
constexpr auto untitledName = "untitled.cu";

constexpr auto firstSettings = "// Settings such as block(128) or arg(3, 128).\n";

/// Reads a script, but refuses one that is too large to be analysed, since the editor would take minutes to lay it out.
tl::expected<io::ScriptFile, std::string> scriptAt(const QString& path) {
  // A pipe would hold the window until something writes to it.
  if (isStream(nativePath(path))) return tl::make_unexpected("this is not a regular file");
  auto file = io::readScript(nativePath(path));
  if (!file) return tl::make_unexpected(file.error().message);
  if (constexpr std::size_t limit = script::limits::fileBytes; file->script.text.size() > limit) {
    return tl::make_unexpected(fmt::format("the file is larger than the limit of {} MiB", limit >> 20));
  }
  return std::move(*file);
}

QByteArray digestOf(std::string_view bytes) {
  return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex();
}

bool isMachineCode(const QString& path) { return toolchain::codeKindOf(nativePath(path)).has_value(); }

QDir lastFolder() { return QFileInfo(preferences::recentFiles().value(0)).dir(); }

}  // namespace

Document::Document(Session& session, QWidget& window) : session_(session), window_(window) {
  recoveryTimer_.setSingleShot(true);
  recoveryTimer_.setInterval(250);
  connect(&disk_, &DiskWatch::changed, this, &Document::followDisk);
  connect(&recoveryTimer_, &QTimer::timeout, this, [this] {
    recovery_.keep(isModified() ? std::optional(UnsavedText{path_, bytes(), knownVersion_}) : std::nullopt);
  });
  connect(&session, &Session::textChanged, this, &Document::changed);
  connect(&session, &Session::analysed, this, &Document::watchFiles);
}

void Document::changed() {
  if (!recoveryTimer_.isActive()) recoveryTimer_.start();
  if (session_.isMachineCodeFile()) preferences::setSettingsFor(path_, session_.text());
  emit stateChanged();
}

void Document::markEditedByUser() {
  if (std::exchange(isExample_, false)) changed();
}

std::string Document::bytes() const { return std::string(hasByteOrderMark_ ? byteOrderMark : "") + session_.text(); }

void Document::setSaved(std::string_view bytes) {
  hasByteOrderMark_ = bytes.starts_with(byteOrderMark);
  savedText_ = withoutByteOrderMark(bytes);
  knownVersion_ = digestOf(bytes);
}

void Document::setPath(const QString& path) {
  path_ = path;
  disk_.watchScript(nativePath(path));
  if (!path.isEmpty()) title_ = QFileInfo(path).fileName();
}

void Document::start(SourceFile script, const ScriptOptions& options, RequestChoice choice, Origin origin) {
  setSaved(script.text);
  script.text = *savedText_;
  isExample_ = false;
  session_.load(std::move(script), {.includeFolders = options.includeFolders}, choice, origin);
  if (options.settings.empty() && options.definitions.empty()) return;
  session_.edit(
      [options](std::string_view text, const Analysis& now) { return adoptOptions(text, now.outline, options); });
}

bool Document::open(const QString& path, const ScriptOptions& options) {
  if (!confirmLeaving()) return false;
  std::error_code ignored;
  const QString absolute = QDir::cleanPath(qtPath(std::filesystem::absolute(nativePath(path), ignored).string()));
  if (isMachineCode(absolute)) {
    openMachineCode(absolute, options);
    return true;
  }
  auto file = scriptAt(absolute);
  if (!file) {
    showError(&window_, "Cannot open " + QDir::toNativeSeparators(absolute) + ':', qtText(file.error()));
    return false;
  }
  preferences::addRecentFile(absolute);
  // A script that came out of a picture must not be saved over it.
  title_ = QFileInfo(path).completeBaseName();
  setPath(file->embedded ? "" : absolute);
  start(std::move(file->script), options, file->embedded ? file->embedded->subject.request : RequestChoice{});
  if (file->embedded) session_.setView(file->embedded->view());
  return true;
}

void Document::openMachineCode(const QString& path, const ScriptOptions& options) {
  preferences::addRecentFile(path);
  setPath(path);
  start({nativePath(path), preferences::settingsFor(path).value_or(firstSettings)}, options, {}, Origin::MachineCode);
}

bool Document::openText(const QString& title, std::string text, const ScriptOptions& options, Origin origin) {
  if (!confirmLeaving()) return false;
  title_ = title;
  setPath({});
  start({untitledName, std::move(text)}, options, {}, origin);
  return true;
}

bool Document::openExample(const QString& title, std::string text, const ScriptOptions& options, Origin origin) {
  if (!openText(title, std::move(text), options, origin)) return false;
  isExample_ = true;
  return true;
}

bool Document::recover() {
  std::optional<UnsavedText> text = recovery_.adoptOrphan();
  if (!text) return false;
  title_ = "Recovered";
  setPath(text->path);
  start({path_.isEmpty() ? untitledName : nativePath(path_), std::move(text->bytes)}, {});
  savedText_.reset();
  if (const auto file = scriptAt(path_)) savedText_ = withoutByteOrderMark(file->script.text);
  knownVersion_ = text->version;
  changed();
  const bool isBehind = !knownVersion_.isEmpty() && wouldLoseAnotherVersion();
  emit session_.notice("This text was not saved when Bankscope last stopped." +
                       (isBehind ? " Another program has changed " + title_ + " since." : ""));
  return true;
}

void Document::chooseAndOpen() {
  const QString path = QFileDialog::getOpenFileName(
      &window_, "Open", lastFolder().path(),
      "Scripts, figures and machine code (*.cu *.cuh *.cpp *.cc *.h *.hpp *.txt *.png *.svg *.cubin *.fatbin *.ptx "
      "*.sass *.o *.a *.so *.so.*);;Programs and all other files (*)");
  if (!path.isEmpty()) open(path);
}

bool Document::refusesToSave() {
  if (session_.isMachineCodeFile())
    emit session_.notice(title_ + " is never changed. Its settings are remembered for the next time that you open it.");
  return session_.isMachineCodeFile();
}

bool Document::wouldLoseAnotherVersion() const {
  if (std::error_code error; !std::filesystem::is_regular_file(nativePath(path_), error)) return false;
  const auto file = io::readText(nativePath(path_));
  return !file || (file->text != bytes() && digestOf(file->text) != knownVersion_);
}

bool Document::save() {
  if (refusesToSave()) return false;
  if (path_.isEmpty()) return saveAs();
  if (!isMachineCode(path_) && wouldLoseAnotherVersion()) {
    const QScopedValueRollback asking(isAsking_, true);
    // Release 1.0 did not record which version its unsaved text came from.
    const QString verb = knownVersion_.isEmpty() ? " may have been" : " was";
    const auto answer =
        ask(&window_, title_ + verb + " changed by another program. Overwrite it?",
            "That program's changes would be lost. Save As keeps both versions.",
            QMessageBox::Yes | QMessageBox::Apply | QMessageBox::No, QMessageBox::No,
            {{QMessageBox::Yes, "Overwrite"}, {QMessageBox::Apply, "Save As…"}, {QMessageBox::No, "Cancel"}});
    if (answer != QMessageBox::Yes) return answer == QMessageBox::Apply && saveAs();
  }
  return saveTo(path_);
}

bool Document::saveAs() {
  if (refusesToSave()) return false;
  QFileDialog dialog(&window_, "Save", path_.isEmpty() ? lastFolder().filePath("pattern.cu") : path_,
                     "CUDA source (*.cu *.cuh);;All files (*)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("cu");
  return dialog.exec() == QDialog::Accepted && saveTo(dialog.selectedFiles().front());
}

bool Document::saveTo(const QString& path) {
  if (isMachineCode(path)) {
    showError(&window_, "The script was not saved:",
              QDir::toNativeSeparators(path) + " holds machine code, which would be lost.");
    return false;
  }
  if (const auto written = writeOutput(nativePath(path), bytes()); !written) {
    showError(&window_, "The script was not saved:", qtText(written.error()));
    return false;
  }
  // What went into a pipe is not kept anywhere, so the text stays as unsaved as it was.
  if (isStream(nativePath(path))) return true;
  setSaved(bytes());
  if (path != path_) {
    setPath(path);
    session_.rename(nativePath(path));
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
  std::vector<std::string> read;
  // The compiler may reach headers that the source reader does not.
  for (const Analysis* analysis : {session_.latest().get(), session_.failure()}) {
    if (analysis == nullptr || session_.isMachineCodeFile()) continue;
    for (const SourceFile* file : analysis->leading().trace.sources.includes()) read.push_back(file->name);
  }
  const Outline& outline = session_.latest()->outline;
  std::vector<std::string> absent = outline.absentHeaders;
  for (const std::string& file : outline.dataFiles) (QFileInfo::exists(qtText(file)) ? read : absent).push_back(file);
  disk_.watchHeaders(read, absent);
}

void Document::followDisk(bool includesChanged) {
  if (includesChanged || session_.isMachineCodeFile()) session_.reanalyse();
  if (path_.isEmpty() || session_.isMachineCodeFile() || isAsking_) return;
  const auto file = scriptAt(path_);
  if (!file) {
    if (std::exchange(savedText_, std::nullopt)) emit session_.notice(title_ + ": " + qtText(file.error()));
    changed();
    return;
  }
  const bool hadChanges = isModified();
  const QByteArray before = knownVersion_;
  setSaved(file->script.text);
  const auto userAgrees = [&] {
    const QScopedValueRollback asking(isAsking_, true);
    return ask(&window_, title_ + " was changed by another program. Reload it?",
               "You have unsaved changes here. After reloading, Undo brings them back.",
               QMessageBox::Yes | QMessageBox::No, QMessageBox::No,
               {{QMessageBox::Yes, "Reload"}, {QMessageBox::No, "Keep Mine"}}) == QMessageBox::Yes;
  };
  if (knownVersion_ != before && isModified()) {
    if (!hadChanges || (knownVersion_ != declinedVersion_ && userAgrees())) {
      session_.setText(*savedText_);
    } else {
      // A key that was meant for the editor may have answered, so saving asks again.
      declinedVersion_ = std::exchange(knownVersion_, before);
    }
  }
  changed();
}

}  // namespace bankscope
