#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

namespace bankscope {

/// Runs one job at a time off the window's thread. A new job stops the last, whose result is then dropped.
class Worker {
 public:
  Worker();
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
  bool isBusy() const { return busy_; }

 private:
  using Completion = std::function<void()>;

  void start(std::function<Completion(const std::stop_token&)> job);

  QObject receiver_;
  QThreadPool pool_;
  std::stop_source stop_;
  bool busy_ = false;
};

}  // namespace bankscope
