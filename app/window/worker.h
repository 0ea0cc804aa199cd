#pragma once

#include <QObject>
#include <QTimer>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

#include "window/platform/job_queue.h"

namespace bankscope {

/// Runs one job at a time off the window's thread. A new job stops the last, whose result is then dropped. A
/// job that has been stopped must no longer touch the worker's owner.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// `job(stop)` runs in the background, and `done(result)` afterwards on the thread that owns the worker.
  template <typename Job, typename Done>
  void run(Job job, Done done) {
    start([job = std::move(job), done = std::move(done)](const std::stop_token& stop) -> Completion {
      return [done, result = std::make_shared<decltype(job(stop))>(job(stop))] { done(std::move(*result)); };
    });
  }

  void cancel();
  /// Stops the present job, runs a short last one on the same thread, and waits for that.
  void finishWith(const std::function<void()>& job);
  bool isBusy() const { return busy_; }

 private:
  using Completion = std::function<void()>;

  void start(std::function<Completion(const std::stop_token&)> job);

  QObject receiver_;
  platform::JobQueue queue_;
  std::stop_source stop_;
  bool busy_ = false;
};

/// Delays a sign of being busy. The timer is active from the start of some work until that has taken long enough to be
/// worth showing.
class BusyDelayTimer : public QTimer {
 public:
  explicit BusyDelayTimer(std::chrono::milliseconds delay) {
    setSingleShot(true);
    setInterval(delay);
  }

  void setWorking(bool working) {
    if (std::exchange(working_, working) != working) working ? start() : stop();
  }

 private:
  bool working_ = false;
};

/// Returns a progress callback for a background job. It makes `owner` emit `progressed(percent)` on the GUI thread,
/// until the job is stopped or done.
template <typename Owner>
auto progressInPercent(Owner& owner, const std::stop_token& stop) {
  return [&owner, stop](std::int64_t done, std::int64_t total) {
    if (stop.stop_requested()) return;
    QMetaObject::invokeMethod(&owner, [&owner, stop, done, total] {
      if (!stop.stop_requested() && done < total) emit owner.progressed(static_cast<int>(100 * done / total));
    });
  };
}

}  // namespace bankscope
