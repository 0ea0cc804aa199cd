#pragma once

#include <QMessageBox>
#include <QTimer>

#include "window/document/disk_watch.h"
#include "window/document/recovery.h"
#include "window/session.h"

namespace bankscope {

struct Query;

/// The session's text and its open headers as files: opening, saving, asking before text is lost, and following the
/// disk. A file of machine code is never written. Its text holds only settings, which are kept in the preferences.
class Document : public QObject {
  Q_OBJECT

 public:
  /// Message boxes appear over `window`.
  Document(Session& session, QWidget& window);

  /// Called once a step has succeeded, which may be after a dialog. It is not called if the user cancels.
  using Then = std::function<void()>;

  /// Goes on if the text may be discarded, because it is saved or the user says so.
  void leave(const Then& then);
  /// Asks what to do with unsaved text first.
  void open(const QString& path);
  void chooseAndOpen();

  /// These three replace the text without asking. The first returns false if the file cannot be read.
  bool startFile(const QString& path, const ScriptOptions& options = {});
  void startText(const QString& title, std::string text, const ScriptOptions& options = {},
                 Origin origin = Origin::Script);
  /// An example does not count as modified when the user moves its sliders or follows its links, so they are not asked
  /// to save it.
  void startExample(const QString& title, std::string text, const ScriptOptions& options = {},
                    Origin origin = Origin::Script);
  /// Opens text that an earlier run left unsaved, if there is any.
  bool recover();
  /// Writes the copy for `recover` at once, and not after the usual pause.
  void keepUnsavedText() { recovery_.keepAtOnce(unsavedText()); }

  /// Opens the launch script of this file, and first writes one with the present settings if there is none.
  void openLaunchScript();
  /// Saves the script and every modified header.
  void save(const Then& then = [] {});
  /// This is for the script alone.
  void saveAs(const Then& then = [] {});

  /// From now on even an example counts as the user's work.
  void markEditedByUser();

  /// It is empty until the document has a file of its own.
  const QString& path() const { return path_; }
  QString title() const { return title_; }
  bool isModified() const { return isScriptModified() || session_.headers().areModified(); }
  bool isScriptModified() const { return !isExample_ && !isCodeItself() && session_.text() != saved_.text; }

 signals:
  /// Emitted when the title or `isModified()` may have changed.
  void stateChanged();
  /// Emitted in place of opening a report of Nsight Compute, which is shown beside a document.
  void profileWanted(const QString& path);

 private:
  void start(SourceFile script, const ScriptOptions& options, RequestChoice choice = {},
             Origin origin = Origin::Script);
  void openMachineCode(const QString& path, const ScriptOptions& options);
  /// Says so, and returns true, if the document is a file of machine code.
  bool refusesToSave();
  void setPath(const QString& path);
  bool isCodeItself() const { return session_.origin() == Origin::MachineCode; }
  /// Returns true if the file is a report of Nsight Compute, which it then has shown.
  bool showsAsProfile(const QString& path);
  bool readFile(const QString& path, const ScriptOptions& options);
  void startLaunchScript(const Analysis& analysis, bool exists);
  /// Asks a question about the files, during which their changes are not followed.
  void askAboutFiles(const Query& question, const std::function<void(QMessageBox::StandardButton)>& answered);
  /// Asks first if another program's version would be lost. With `elsewhere`, the user may choose another name.
  void overwrite(const QString& path, const SavedFile& saved, std::string_view text, const Then& write,
                 const Then& elsewhere = {});
  void saveHeaders(const Then& then);
  void saveScript(const Then& then);
  bool saveTo(const QString& path);
  void saveHeader(const OpenHeaders::Header& header, const Then& then);
  void closeHeader(const OpenHeaders::Header& header);
  std::optional<UnsavedText> unsavedText() const;
  void changed();
  void watchFiles();
  void followDisk(bool includesChanged);
  void followScript();
  void followHeader(const OpenHeaders::Header& header);
  /// Notes that the file now holds these bytes, and calls `reload` if they should replace `text`, for which it may ask.
  void followVersion(const QString& title, SavedFile& saved, std::string_view bytes, const std::string& text,
                     const Then& reload);

  Session& session_;
  QWidget& window_;
  QString path_;
  QString title_;
  SavedFile saved_;
  bool isExample_ = false;
  /// A question about the file is open. A change meanwhile is left for the next save to find.
  bool isAsking_ = false;

  DiskWatch disk_;
  RecoveryFile recovery_;
  QTimer recoveryTimer_;
};

}  // namespace bankscope
