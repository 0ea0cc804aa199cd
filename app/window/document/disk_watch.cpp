#include "window/document/disk_watch.h"

#include <QFileInfo>
#include <algorithm>
#include <utility>

namespace bankscope {

DiskWatch::DiskWatch() {
  quiet_.setSingleShot(true);
  quiet_.setInterval(100);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
  // Qt stops watching a file that is deleted, so only a change in its folder shows that it is back.
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (std::ranges::any_of(wanted(), [now = watched()](const QString& path) { return !now.contains(path); }))
      quiet_.start();
  });
  connect(&quiet_, &QTimer::timeout, this, [this] {
    renew();
    emit changed();
  });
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
