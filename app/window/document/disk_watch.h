#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace bankscope {

/// Tells when another program has changed a script or a file that it includes.
class DiskWatch : public QObject {
  Q_OBJECT

 public:
  DiskWatch();

  /// `script` is empty if the script has no file. Files that the same script included earlier stay watched, because a
  /// deleted file is no longer included but may come back.
  void watch(const QString& script, const QStringList& included);

 signals:
  /// `includes` is false if only the script itself has changed.
  void changed(bool includes);

 private:
  /// Returns the files to watch and their folders, leaving out those that do not exist.
  QStringList wanted() const;
  QStringList watched() const { return watcher_.files() + watcher_.directories(); }
  void renew();
  void noteChange(const QString& path);

  QString script_;
  QStringList included_;
  bool includesChanged_ = false;
  QFileSystemWatcher watcher_;
  /// Delays `changed` until the disk is quiet. An editor saves in several steps, and the file is complete only after
  /// the last.
  QTimer quiet_;
};

}  // namespace bankscope
