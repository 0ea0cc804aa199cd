#include "window/document/disk_watch.h"

#include <QFileInfo>

namespace bankscope {

DiskWatch::DiskWatch() {
  quiet_.setSingleShot(true);
  quiet_.setInterval(100);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
  // A file that goes is no longer watched, so only its folder tells that it is back.
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!watcher_.files().contains(script_) && QFile::exists(script_)) quiet_.start();
  });
  connect(&quiet_, &QTimer::timeout, this, [this] {
    renew();
    emit changed();
  });
}

void DiskWatch::watch(const QString& script, const QStringList& included) {
  script_ = script;
  included_ = included;
  renew();
}

void DiskWatch::renew() {
  QStringList wanted = included_;
  if (!script_.isEmpty()) wanted << script_ << QFileInfo(script_).path();
  for (const QString& watched : watcher_.files() + watcher_.directories()) {
    if (wanted.removeAll(watched) == 0) watcher_.removePath(watched);
  }
  if (!wanted.isEmpty()) watcher_.addPaths(wanted);
}

}  // namespace bankscope
