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
  bool watchesIncludes() const { return !included_.isEmpty(); }

 signals:
  void changed();

 private:
  /// Returns the files to watch and their folders, leaving out those that do not exist.
  QStringList wanted() const;
  QStringList watched() const { return watcher_.files() + watcher_.directories(); }
  void renew();

  QString script_;
  QStringList included_;
  QFileSystemWatcher watcher_;
  /// Delays `changed` until the disk is quiet. An editor saves in several steps, and the file is complete only after
  /// the last.
  QTimer quiet_;
};

}  // namespace bankscope
