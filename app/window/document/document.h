#pragma once

#include <QMessageBox>
#include <QTimer>

#include "window/document/disk_watch.h"
#include "window/document/recovery.h"
#include "window/session.h"

namespace bankscope {

/// The session's text and its open headers as files: opening, saving, asking before text is lost, and following the
/// disk. A file of machine code is never written. Its text holds only settings, which are kept in the preferences.
class Document : public QObject {
  Q_OBJECT

 public:
  /// Message boxes appear over `window`.
  Document(Session& session, QWidget& window);

  /// Each of these three first asks what to do with unsaved text, and returns false if nothing was opened.
  bool open(const QString& path, const ScriptOptions& options = {});
  bool openText(const QString& title, std::string text, const ScriptOptions& options = {},
                Origin origin = Origin::Script);
  /// An example does not count as modified when the user moves its sliders or follows its links, so they are not asked
  /// to save it.
  bool openExample(const QString& title, std::string text, const ScriptOptions& options = {},
                   Origin origin = Origin::Script);
  /// Opens text that an earlier run left unsaved, if there is any.
  bool recover();

  void chooseAndOpen();
  /// Opens the launch script of this file, and first writes one with the present settings if there is none.
  void openLaunchScript();
  /// Saves the script and every modified header.
  bool save();
  /// This is for the script alone.
  bool saveAs();
  /// Returns true if the text may be discarded, because it is saved or the user said so.
  bool confirmLeaving();

  /// From now on even an example counts as the user's work.
  void markEditedByUser();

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
  /// Asks nothing about unsaved text.
  bool openFile(const QString& path, const ScriptOptions& options);
  /// Returns Yes if saving may go ahead, and Apply if the user would rather save under another name.
  QMessageBox::StandardButton askToOverwrite(const QString& path, const SavedFile& saved, std::string_view text,
                                             bool offersSaveAs);
  bool saveScript();
  bool saveTo(const QString& path);
  bool saveHeader(OpenHeader& header);
  void closeHeader(const OpenHeaders::Header& header);
  std::optional<UnsavedText> unsavedText() const;
  void changed();
  void watchFiles();
  void followDisk(bool includesChanged);
  void followScript();
  void followHeader(const OpenHeaders::Header& header);
  /// Notes that the file now holds these bytes. Returns whether they should replace `text`, for which it may ask.
  bool takesNewVersion(const QString& title, SavedFile& saved, std::string_view bytes, const std::string& text);

  Session& session_;
  QWidget& window_;
  /// This is empty until the document has a file of its own.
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
