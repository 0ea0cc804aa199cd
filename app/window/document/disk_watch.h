#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace bankscope {

/// Tells when another program has changed a script or a file that it includes.
class DiskWatch : public QObject {
  Q_OBJECT

 public:
  DiskWatch();

  /// `script` is empty if it has no file. Earlier includes of the same script stay watched, since one that has gone is
  /// no longer included, and may come back.
  void watch(const QString& script, const QStringList& included);
  bool watchesIncludes() const { return !included_.isEmpty(); }

 signals:
  void changed();

 private:
  /// The files and their folders, as far as they exist.
  QStringList wanted() const;
  QStringList watched() const { return watcher_.files() + watcher_.directories(); }
  void renew();

  QString script_;
  QStringList included_;
  QFileSystemWatcher watcher_;
  /// An editor saves in several steps, and the file is whole only after the last.
  QTimer quiet_;
};

}  // namespace bankscope
