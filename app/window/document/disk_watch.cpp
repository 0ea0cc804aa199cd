#include "window/document/disk_watch.h"

#include <QFileInfo>
#include <utility>

namespace bankscope {

DiskWatch::DiskWatch() {
  quiet_.setSingleShot(true);
  quiet_.setInterval(100);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &DiskWatch::noteChange);
  // Qt stops watching a file that is deleted, so only a change in its folder shows that it is back.
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    const QStringList now = watched();
    for (const QString& path : wanted()) {
      if (!now.contains(path)) noteChange(path);
    }
  });
  connect(&quiet_, &QTimer::timeout, this, [this] {
    renew();
    emit changed(std::exchange(includesChanged_, false));
  });
}

void DiskWatch::noteChange(const QString& path) {
  includesChanged_ |= path != script_;
  quiet_.start();
}

void DiskWatch::watch(const QString& script, const QStringList& included) {
  if (std::exchange(script_, script) != script) included_.clear();
  included_ << included;
  included_.removeDuplicates();
  renew();
}

QStringList DiskWatch::wanted() const {
  QStringList paths;
  for (const QString& file : included_ + QStringList{script_}) {
    if (!file.isEmpty()) paths << file << QFileInfo(file).path();
  }
  paths.removeDuplicates();
  paths.removeIf([](const QString& path) { return !QFile::exists(path); });
  return paths;
}

void DiskWatch::renew() {
  QStringList lacking = wanted();
  for (const QString& path : watched()) {
    if (lacking.removeAll(path) == 0) watcher_.removePath(path);
  }
  if (!lacking.isEmpty()) watcher_.addPaths(lacking);
}

}  // namespace bankscope
