#include "window/worker.h"

namespace bankscope {

Worker::~Worker() { cancel(); }

void Worker::cancel() {
  stop_.request_stop();
  queue_.clear();
  busy_ = false;
}

void Worker::finishWith(const std::function<void()>& job) {
  cancel();
  queue_.runAndWait(job);
}

void Worker::start(std::function<Completion(const std::stop_token&)> job) {
  cancel();
  stop_ = std::stop_source();
  busy_ = true;
  queue_.post([this, job = std::move(job), stop = stop_.get_token()] {
    Completion completion = job(stop);
    if (stop.stop_requested()) return;
    QMetaObject::invokeMethod(&receiver_, [this, stop, completion = std::move(completion)] {
      if (stop.stop_requested()) return;
      busy_ = false;
      completion();
    });
  });
}

}  // namespace bankscope
