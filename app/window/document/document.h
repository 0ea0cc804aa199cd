#pragma once

#include <QTimer>

#include "window/document/disk_watch.h"
#include "window/document/recovery.h"
#include "window/session.h"

namespace bankscope {

/// The session's text as a file: opening, saving, asking before text is lost, and following the disk.
class Document : public QObject {
  Q_OBJECT

 public:
  /// Questions and complaints appear over `window`.
  Document(Session& session, QWidget& window);

  /// Each of these three asks about unsaved text first, and is false if nothing was opened.
  bool open(const QString& path, const ScriptOptions& options = {});
  bool openText(const QString& title, std::string text, const ScriptOptions& options = {});
  /// Moving its sliders and following its links is not work that anyone would be asked to save.
  bool openExample(const QString& title, std::string text, const ScriptOptions& options = {});
  /// Opens text that an earlier run left unsaved, if there is any.
  bool recover();

  void chooseAndOpen();
  bool save();
  bool saveAs();
  /// True if the text may go: it is saved, or the user said so.
  bool confirmLeaving();

  /// From now on even an example counts as the user's work.
  void markEditedByUser();

  QString title() const { return title_; }
  bool isModified() const { return !isExample_ && session_.text() != savedText_; }

 signals:
  /// The title, or whether it is modified.
  void stateChanged();

 private:
  void start(SourceFile script, const ScriptOptions& options, RequestChoice choice = {});
  void setPath(const QString& path);
  bool saveTo(const QString& path);
  std::string bytes() const;
  /// Takes the text for the saved one, and notes whether it had a byte-order mark.
  void setSaved(std::string_view bytes);
  void changed();
  void watchFiles();
  void followDisk();

  Session& session_;
  QWidget& window_;
  /// Empty until it has a file of its own.
  QString path_;
  QString title_;
  /// None if its file is gone, so that the window has the only copy.
  std::optional<std::string> savedText_ = "";
  /// Kept out of the editor, where it would be an invisible character.
  bool hasByteOrderMark_ = false;
  bool isExample_ = false;

  DiskWatch disk_;
  RecoveryFile recovery_;
  QTimer recoveryTimer_;
};

}  // namespace bankscope
