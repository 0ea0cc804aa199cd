#include "window/document/disk_watch.h"

#include <utility>

#include <sys/stat.h>

namespace bankscope {
namespace {

using namespace std::chrono_literals;

constexpr auto usualPause = 250ms;
constexpr auto quietTime = 100ms;

}  // namespace

DiskWatch::DiskWatch() {
  connect(&timer_, &QTimer::timeout, this, &DiskWatch::look);
  timer_.start(usualPause);
}

DiskWatch::Stamp DiskWatch::stampOf(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  return {{static_cast<std::int64_t>(file.st_ino), file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec}};
}

void DiskWatch::watchScript(const std::string& path) {
  script_ = path;
  scriptStamp_ = stampOf(path);
  headers_.clear();
  scriptChanged_ = headersChanged_ = false;
}

void DiskWatch::watchHeader(const std::string& path) {
  if (!headers_.contains(path)) headers_[path] = stampOf(path);
}

void DiskWatch::watchHeaders(std::span<const std::string> read, std::span<const std::string> absent) {
  for (const std::string& path : read) watchHeader(path);
  // Each name that is typed leaves its first letters here, so those that are no longer asked for are dropped.
  std::erase_if(headers_, [&](const auto& each) { return !each.second && !std::ranges::count(read, each.first); });
  for (const std::string& path : absent) headers_.try_emplace(path);
}

void DiskWatch::look() {
  const auto renew = [](const std::string& path, Stamp& stamp) { return std::exchange(stamp, stampOf(path)) != stamp; };
  const bool scriptMoves = renew(script_, scriptStamp_);
  bool headersMove = false;
  for (auto& [path, stamp] : headers_) headersMove |= renew(path, stamp);
  scriptChanged_ |= scriptMoves;
  headersChanged_ |= headersMove;
  const bool isQuiet = !scriptMoves && !headersMove;
  timer_.start(isQuiet ? usualPause : quietTime);
  if (!isQuiet || !(scriptChanged_ || headersChanged_)) return;
  scriptChanged_ = false;
  emit changed(std::exchange(headersChanged_, false));
}

}  // namespace bankscope
