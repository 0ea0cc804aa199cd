#include "window/document/document.h"

#include <QDir>

#include "edit/launch_script.h"
#include "edit/settings.h"
#include "figure/export/output_file.h"
#include "io/files.h"
#include "toolchain/code_file.h"
#include "toolchain/launch_script.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/platform/files.h"
#include "window/preferences.h"

namespace bankscope {
namespace {

/// The name of a script that has no file.
constexpr auto untitledName = "untitled.cu";

constexpr auto firstSettings = "// Settings such as block(128) or arg(3, 128).\n";

Origin originOf(const SourceFile& script) {
  return toolchain::launchedCodeOf(script) ? Origin::LaunchedCode : Origin::Script;
}

bool isMachineCode(const QString& path) { return toolchain::codeKindOf(nativePath(path)).has_value(); }

Query whetherToSave(const QString& names) {
  return {"Save the changes to " + names + "?", "They are lost otherwise.",
          QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save};
}

QString shownPath(const QString& path) { return QDir::toNativeSeparators(platform::pathForUser(path)); }

QDir lastFolder() { return QFileInfo(preferences::recentFiles().value(0)).dir(); }

}  // namespace

Document::Document(Session& session, QWidget& window) : session_(session), window_(window) {
  recoveryTimer_.setSingleShot(true);
  recoveryTimer_.setInterval(250);
  connect(&disk_, &DiskWatch::changed, this, &Document::followDisk);
  connect(&recoveryTimer_, &QTimer::timeout, this, [this] { recovery_.keep(unsavedText()); });
  connect(&session.headers(), &OpenHeaders::changed, this, &Document::changed);
  connect(&session.headers(), &OpenHeaders::closeWanted, this, &Document::closeHeader);
  connect(&session.headers(), &OpenHeaders::opened, this,
          [this](const OpenHeaders::Header& header) { disk_.watchHeader(header->path); });
  connect(&session, &Session::textChanged, this, &Document::changed);
  connect(&session, &Session::analysed, this, &Document::watchFiles);
}

void Document::changed() {
  if (!recoveryTimer_.isActive()) recoveryTimer_.start();
  if (isCodeItself()) preferences::setSettingsFor(path_, session_.text());
  emit stateChanged();
}

void Document::markEditedByUser() {
  if (std::exchange(isExample_, false)) changed();
}

std::optional<UnsavedText> Document::unsavedText() const {
  if (!isModified()) return std::nullopt;
  UnsavedText text{path_, saved_.bytesOf(session_.text()), saved_.knownVersion};
  for (const OpenHeaders::Header& header : session_.headers().all()) {
    if (header->isModified())
      text.headers.push_back({qtPath(header->path), header->saved.bytesOf(header->text), header->saved.knownVersion});
  }
  return text;
}

void Document::setPath(const QString& path) {
  path_ = path;
  disk_.watchScript(nativePath(path));
  if (!path.isEmpty()) title_ = QFileInfo(path).fileName();
}

void Document::start(SourceFile script, const ScriptOptions& options, RequestChoice choice, Origin origin) {
  saved_.set(script.text);
  script.text = *saved_.text;
  if (origin == Origin::Script && !path_.isEmpty()) origin = originOf(script);
  isExample_ = false;
  session_.load(std::move(script), {.includeFolders = options.includeFolders}, choice, origin);
  if (options.settings.empty() && options.definitions.empty()) return;
  session_.edit(
      [options](std::string_view text, const Analysis& now) { return adoptOptions(text, now.outline, options); });
}

bool Document::showsAsProfile(const QString& path) {
  const bool isProfile = QStringList{"ncu-rep", "csv"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
  if (isProfile) emit profileWanted(path);
  return isProfile;
}

void Document::open(const QString& path) {
  if (!showsAsProfile(path)) leave([this, path] { startFile(path); });
}

bool Document::startFile(const QString& path, const ScriptOptions& options) {
  if (showsAsProfile(path) || !readFile(path, options)) return false;
  const std::filesystem::path launch = toolchain::launchScriptFor(nativePath(path_));
  if (std::error_code absent; !path_.isEmpty() && std::filesystem::is_regular_file(launch, absent)) {
    emit session_.notice(qtPath(launch.filename().string()) +
                         " holds a launch for this file. File ▸ Launch Script opens it.");
  }
  return true;
}

void Document::openLaunchScript() {
  if (path_.isEmpty()) {
    emit session_.notice("Save the script first. Its launch script goes into the same folder.");
    return;
  }
  if (session_.origin() == Origin::LaunchedCode || toolchain::launchedSourceOf(session_.script())) {
    emit session_.placeWanted(0);
    emit session_.notice(title_ + " is the launch script.");
    return;
  }
  const std::shared_ptr<const Analysis> analysis = session_.latest();
  if (!analysis || analysis->script.text != session_.text() || analysis->outline.form != Form::SourceFile) {
    emit session_.notice("A launch script is for a file with a kernel.");
    return;
  }
  const std::filesystem::path path = toolchain::launchScriptFor(nativePath(path_));
  std::error_code absent;
  const bool exists = std::filesystem::exists(std::filesystem::symlink_status(path, absent));
  // Settings that were only tried out move to the new script, so that the source need never be saved.
  const bool losesNothing = !exists && saved_.text && !session_.headers().areModified() &&
                            withoutSettings(*saved_.text) == withoutSettings(session_.text());
  const auto start = [this, analysis, exists] { startLaunchScript(*analysis, exists); };
  losesNothing ? start() : leave(start);
}

void Document::startLaunchScript(const Analysis& analysis, bool exists) {
  const std::filesystem::path path = toolchain::launchScriptFor(nativePath(path_));
  if (!exists) {
    const std::string name = nativePath(title_);
    const std::string text =
        isCodeItself() ? launchScriptText(name, analysis.script.text)
                       : launchScriptText(name, analysis.script.text, analysis.outline, analysis.launch().arch);
    if (const auto written = writeOutput(path.string(), text); !written) {
      showError(&window_, "The launch script was not made:", qtText(written.error()));
      return;
    }
    platform::handOverDocument(qtPath(path.string()));
  }
  const QString source = title_;
  if (readFile(qtPath(path.string()), {.includeFolders = session_.analyzer().options.includeFolders}))
    emit session_.notice("Settings now go into " + title_ + ", and leave " + source + " as it is.");
}

bool Document::readFile(const QString& path, const ScriptOptions& options) {
  std::error_code ignored;
  const QString absolute = QDir::cleanPath(qtPath(std::filesystem::absolute(nativePath(path), ignored).string()));
  if (isMachineCode(absolute)) {
    openMachineCode(absolute, options);
    return true;
  }
  auto file = scriptAt(absolute);
  if (!file) {
    showError(&window_, "Cannot open " + shownPath(absolute) + ':', qtText(file.error()));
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

void Document::startText(const QString& title, std::string text, const ScriptOptions& options, Origin origin) {
  title_ = title;
  setPath({});
  start({untitledName, std::move(text)}, options, {}, origin);
}

void Document::startExample(const QString& title, std::string text, const ScriptOptions& options, Origin origin) {
  startText(title, std::move(text), options, origin);
  isExample_ = true;
}

bool Document::recover() {
  std::optional<UnsavedText> text = recovery_.adoptOrphan();
  if (!text) return false;
  title_ = "Recovered";
  setPath(text->path);
  const auto file = scriptAt(path_);
  // If only headers were edited, the script's file is as good as its copy, and may be newer.
  const bool usesFile = file && !text->headers.empty() && digestOf(text->bytes) == text->version;
  start({path_.isEmpty() ? untitledName : nativePath(path_), usesFile ? file->script.text : text->bytes}, {});
  if (!usesFile) {
    saved_.text.reset();
    if (file) saved_.text = withoutByteOrderMark(file->script.text);
    saved_.knownVersion = text->version;
  }
  for (const UnsavedText& header : text->headers)
    session_.headers().recover(nativePath(header.path), header.bytes, header.version);
  if (usesFile) emit session_.headerWanted(nativePath(text->headers.front().path), 0, 0);
  changed();
  const bool isBehind = !saved_.knownVersion.isEmpty() && saved_.wouldLoseAnotherVersion(path_, session_.text());
  emit session_.notice("This text was not saved when Bankscope last stopped." +
                       (isBehind ? " Another program has changed " + title_ + " since." : ""));
  return true;
}

void Document::chooseAndOpen() {
  const QString filter =
      "Scripts, figures, machine code and profiles (*.cu *.cuh *.cpp *.cc *.h *.hpp *.txt *.png *.svg *.gif *.cubin "
      "*.fatbin *.ptx *.sass *.o *.a *.so *.so.* *.ncu-rep *.csv);;Programs and all other files (*)";
  platform::chooseFileToOpen(&window_, {"Open", lastFolder().path(), filter},
                             [this](const QString& path) { open(path); });
}

bool Document::refusesToSave() {
  if (isCodeItself())
    emit session_.notice(
        title_ + " is never changed. Its settings are remembered, and File ▸ Launch Script saves them beside it.");
  return isCodeItself();
}

void Document::askAboutFiles(const Query& question, const std::function<void(QMessageBox::StandardButton)>& answered) {
  isAsking_ = true;
  ask(&window_, question, [this, answered](QMessageBox::StandardButton answer) {
    isAsking_ = false;
    answered(answer);
  });
}

void Document::overwrite(const QString& path, const SavedFile& saved, std::string_view text, const Then& write,
                         const Then& elsewhere) {
  if (!saved.wouldLoseAnotherVersion(path, text)) {
    write();
    return;
  }
  // Release 1.0 did not record which version its unsaved text came from.
  const QString verb = saved.knownVersion.isEmpty() ? " may have been" : " was";
  Query question{.text = QFileInfo(path).fileName() + verb + " changed by another program. Overwrite it?",
                 .detail = "That program's changes would be lost.",
                 .labels = {{QMessageBox::Yes, "Overwrite"}, {QMessageBox::No, "Cancel"}}};
  if (elsewhere) {
    question.detail += " Save As keeps both versions.";
    question.buttons |= QMessageBox::Apply;
    question.labels[QMessageBox::Apply] = "Save As…";
  }
  askAboutFiles(question, [write, elsewhere](QMessageBox::StandardButton answer) {
    if (answer == QMessageBox::Yes) write();
    if (answer == QMessageBox::Apply) elsewhere();
  });
}

void Document::save(const Then& then) {
  // A script without changes is left alone, since writing it would make its project build again.
  const bool skipsScript = session_.headers().areModified() && !isScriptModified();
  saveHeaders([this, skipsScript, then] { skipsScript ? then() : saveScript(then); });
}

void Document::saveHeaders(const Then& then) {
  const auto& headers = session_.headers().all();
  const auto next = std::ranges::find_if(headers, [](const OpenHeaders::Header& each) { return each->isModified(); });
  next == headers.end() ? then() : saveHeader(*next, [this, then] { saveHeaders(then); });
}

void Document::saveScript(const Then& then) {
  if (refusesToSave()) return;
  const Then write = [this, then] {
    if (saveTo(path_)) then();
  };
  if (path_.isEmpty()) {
    saveAs(then);
  } else if (isMachineCode(path_)) {
    write();
  } else {
    overwrite(path_, saved_, session_.text(), write, [this, then] { saveAs(then); });
  }
}

void Document::saveHeader(const OpenHeaders::Header& header, const Then& then) {
  overwrite(qtPath(header->path), header->saved, header->text, [this, header, then] {
    const std::string bytes = header->saved.bytesOf(header->text);
    if (const auto written = writeOutput(header->path, bytes); !written) {
      showError(&window_, header->title() + " was not saved:", qtText(written.error()));
      return;
    }
    platform::handOverDocument(qtPath(header->path));
    if (!isStream(header->path)) header->saved.set(bytes);
    emit session_.headers().changed();
    if (!header->isModified()) then();
  });
}

void Document::closeHeader(const OpenHeaders::Header& header) {
  const Then close = [this, header] { session_.headers().close(header); };
  if (!header->isModified()) {
    close();
    return;
  }
  askAboutFiles(whetherToSave(header->title()), [this, header, close](QMessageBox::StandardButton answer) {
    if (answer == QMessageBox::Discard) close();
    if (answer == QMessageBox::Save) saveHeader(header, close);
  });
}

void Document::saveAs(const Then& then) {
  if (refusesToSave()) return;
  const platform::FileQuestion question{path_.isEmpty() ? "Save" : "Save " + title_ + " As",
                                        path_.isEmpty() ? lastFolder().filePath("pattern.cu") : path_,
                                        "CUDA source (*.cu *.cuh);;All files (*)", "cu"};
  platform::chooseFileToWrite(&window_, question, [this, then](const QString& path) {
    if (saveTo(path)) then();
  });
}

bool Document::saveTo(const QString& path) {
  if (isMachineCode(path)) {
    showError(&window_, "The script was not saved:", shownPath(path) + " holds machine code, which would be lost.");
    return false;
  }
  if (path != path_ && session_.headers().find(nativePath(path))) {
    showError(&window_, "The script was not saved:", shownPath(path) + " is open in another tab.");
    return false;
  }
  const std::string bytes = saved_.bytesOf(session_.text());
  if (const auto written = writeOutput(nativePath(path), bytes); !written) {
    showError(&window_, "The script was not saved:", qtText(written.error()));
    return false;
  }
  platform::handOverDocument(path);
  // What went into a pipe is not kept anywhere, so the text stays as unsaved as it was.
  if (isStream(nativePath(path))) return true;
  saved_.set(bytes);
  if (path != path_) {
    setPath(path);
    session_.rename(nativePath(path));
  }
  // An `#include` of machine code that was typed or removed makes this another kind of document.
  const bool isOtherKind = (originOf(session_.script()) == Origin::LaunchedCode) != session_.isMachineCodeFile();
  if (isOtherKind && !session_.headers().areModified())
    start({nativePath(path), bytes}, {.includeFolders = session_.analyzer().options.includeFolders});
  isExample_ = false;
  preferences::addRecentFile(path);
  changed();
  return true;
}

void Document::leave(const Then& then) {
  if (!isModified()) {
    then();
    return;
  }
  QStringList names;
  if (isScriptModified()) names << title_;
  for (const OpenHeaders::Header& header : session_.headers().all()) {
    if (header->isModified()) names << header->title();
  }
  const QString last = names.takeLast();
  askAboutFiles(whetherToSave(names.isEmpty() ? last : names.join(", ") + " and " + last),
                [this, then](QMessageBox::StandardButton answer) {
                  if (answer == QMessageBox::Discard) then();
                  if (answer == QMessageBox::Save) save(then);
                });
}

void Document::watchFiles() {
  std::vector<std::string> read;
  // The compiler may reach headers that the source reader does not.
  for (const Analysis* analysis : {session_.latest().get(), session_.failure()}) {
    if (analysis == nullptr || session_.isMachineCodeFile()) continue;
    for (const SourceFile* file : analysis->leading().trace.sources.includes()) read.push_back(file->name);
  }
  for (const OpenHeaders::Header& header : session_.headers().all()) read.push_back(header->path);
  if (session_.origin() == Origin::LaunchedCode) {
    if (const auto code = toolchain::launchedCodeOf(session_.script())) read.push_back(code->path.string());
  }
  const Outline& outline = session_.latest()->outline;
  std::vector<std::string> absent = outline.absentHeaders;
  for (const std::string& file : outline.dataFiles) (QFileInfo::exists(qtText(file)) ? read : absent).push_back(file);
  disk_.watchHeaders(read, absent);
}

void Document::followDisk(bool includesChanged) {
  if (includesChanged || isCodeItself()) session_.reanalyse();
  if (isCodeItself() || isAsking_) return;
  if (!path_.isEmpty()) followScript();
  if (!includesChanged) return;
  for (const OpenHeaders::Header& header : std::vector(session_.headers().all())) followHeader(header);
  emit session_.headers().changed();
}

void Document::followScript() {
  const auto file = scriptAt(path_);
  if (!file) {
    if (std::exchange(saved_.text, std::nullopt)) emit session_.notice(title_ + ": " + qtText(file.error()));
  } else {
    followVersion(title_, saved_, file->script.text, session_.text(), [this] { session_.setText(*saved_.text); });
  }
  changed();
}

void Document::followHeader(const OpenHeaders::Header& header) {
  const auto file = scriptAt(qtPath(header->path));
  if (file) {
    followVersion(header->title(), header->saved, file->script.text, header->text,
                  [this, header] { session_.headers().setText(*header, *header->saved.text); });
  } else if (!header->wasEdited) {
    // It was only looked at, so it goes with its file, as when a branch is switched.
    session_.headers().close(header);
  } else if (std::exchange(header->saved.text, std::nullopt)) {
    emit session_.notice(header->title() + ": " + qtText(file.error()));
  }
}

void Document::followVersion(const QString& title, SavedFile& saved, std::string_view bytes, const std::string& text,
                             const Then& reload) {
  const bool hadChanges = text != saved.text;
  const QByteArray before = saved.knownVersion;
  saved.set(bytes);
  if (saved.knownVersion == before || text == saved.text) return;
  if (!hadChanges) {
    reload();
    return;
  }
  // Until the user agrees, saving asks again: a key that was meant for the editor may answer this question.
  const QByteArray offered = std::exchange(saved.knownVersion, before);
  if (std::exchange(saved.declinedVersion, offered) == offered) return;
  const Query question{.text = title + " was changed by another program. Reload it?",
                       .detail = "You have unsaved changes here. After reloading, Undo brings them back.",
                       .labels = {{QMessageBox::Yes, "Reload"}, {QMessageBox::No, "Keep Mine"}}};
  askAboutFiles(question, [this, &saved, offered, reload](QMessageBox::StandardButton answer) {
    if (answer != QMessageBox::Yes || saved.declinedVersion != offered) return;
    saved.knownVersion = std::exchange(saved.declinedVersion, {});
    reload();
    changed();
  });
}

}  // namespace bankscope
