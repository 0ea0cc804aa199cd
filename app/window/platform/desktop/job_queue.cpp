#include "window/platform/job_queue.h"

#include <QGuiApplication>
#include <QSemaphore>
#include <QThreadPool>

#include "io/deep_stack.h"

namespace bankscope::platform {

struct JobQueue::State {
  QThreadPool pool;
};

JobQueue::JobQueue() : state_(std::make_shared<State>()) {
  state_->pool.setMaxThreadCount(1);
  state_->pool.setExpiryTimeout(-1);
  state_->pool.setStackSize(io::deepStackBytes);
}

JobQueue::~JobQueue() = default;

void JobQueue::post(std::function<void()> job) { state_->pool.start(std::move(job)); }

void JobQueue::clear() { state_->pool.clear(); }

void JobQueue::runAndWait(const std::function<void()>& job) {
  QSemaphore ended;
  post([&] {
    job();
    ended.release();
  });
  ended.acquire();
}

void paintFor(QWidget& /*dialog*/, const std::function<void()>& job, const std::function<void()>& done) {
  QGuiApplication::setOverrideCursor(Qt::WaitCursor);
  job();
  QGuiApplication::restoreOverrideCursor();
  done();
}

}  // namespace bankscope::platform
