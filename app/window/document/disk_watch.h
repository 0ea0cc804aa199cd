#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace bankscope {

/// Tells when another program has changed a script or a file that it includes.
class DiskWatch : public QObject {
  Q_OBJECT

 public:
  DiskWatch();

  /// In place of those watched so far. `script` is empty if it has no file.
  void watch(const QString& script, const QStringList& included);

 signals:
  void changed();

 private:
  void renew();

  QString script_;
  QStringList included_;
  QFileSystemWatcher watcher_;
  /// An editor saves in several steps, and the file is whole only after the last.
  QTimer quiet_;
};

}  // namespace bankscope
