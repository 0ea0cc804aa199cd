#pragma once

#include <QTimer>

#include "window/document/disk_watch.h"
#include "window/document/recovery.h"
#include "window/session.h"

namespace bankscope {

/// The session's text as a file: opening, saving, asking before text is lost, and following the disk. A file of
/// machine code is never written. Its text holds only settings, which are kept in the preferences.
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
  bool save();
  bool saveAs();
  /// Returns true if the text may be discarded, because it is saved or the user said so.
  bool confirmLeaving();

  /// From now on even an example counts as the user's work.
  void markEditedByUser();

  QString title() const { return title_; }
  bool isModified() const { return !isExample_ && !session_.isMachineCodeFile() && session_.text() != savedText_; }

 signals:
  /// Emitted when the title or `isModified()` may have changed.
  void stateChanged();

 private:
  void start(SourceFile script, const ScriptOptions& options, RequestChoice choice = {},
             Origin origin = Origin::Script);
  void openMachineCode(const QString& path, const ScriptOptions& options);
  /// Says so, and returns true, if the document is a file of machine code.
  bool refusesToSave();
  void setPath(const QString& path);
  /// Whether the file now holds something that the user has neither seen nor been asked about.
  bool wouldLoseAnotherVersion() const;
  bool saveTo(const QString& path);
  std::string bytes() const;
  /// Records these bytes as what is on disk, and notes whether they start with a byte-order mark.
  void setSaved(std::string_view bytes);
  void changed();
  void watchFiles();
  void followDisk(bool includesChanged);

  Session& session_;
  QWidget& window_;
  /// This is empty until the document has a file of its own.
  QString path_;
  QString title_;
  /// This is not set if the file has gone, in which case the window has the only copy.
  std::optional<std::string> savedText_ = "";
  /// The digest of the file's last version that the user has seen, and of one that they chose not to load.
  QByteArray knownVersion_;
  QByteArray declinedVersion_;
  /// The byte-order mark is kept out of the editor, where it would be an invisible character.
  bool hasByteOrderMark_ = false;
  bool isExample_ = false;
  /// A question about the file is open. A change meanwhile is left for the next save to find.
  bool isAsking_ = false;

  DiskWatch disk_;
  RecoveryFile recovery_;
  QTimer recoveryTimer_;
};

}  // namespace bankscope
