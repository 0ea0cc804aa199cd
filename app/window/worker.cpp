#include "window/worker.h"

#include "io/deep_stack.h"

namespace bankscope {

Worker::Worker() {
  pool_.setMaxThreadCount(1);
  pool_.setExpiryTimeout(-1);
  pool_.setStackSize(io::deepStackBytes);
}

Worker::~Worker() {
  cancel();
  pool_.waitForDone();
}

void Worker::cancel() {
  stop_.request_stop();
  pool_.clear();
  busy_ = false;
}

void Worker::start(std::function<Completion(const std::stop_token&)> job) {
  cancel();
  stop_ = std::stop_source();
  busy_ = true;
  pool_.start([this, job = std::move(job), stop = stop_.get_token()] {
    QMetaObject::invokeMethod(&receiver_, [this, stop, completion = job(stop)] {
      if (stop.stop_requested()) return;
      busy_ = false;
      completion();
    });
  });
}

}  // namespace bankscope
