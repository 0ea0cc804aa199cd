#pragma once

#include <functional>
#include <memory>

class QWidget;

namespace bankscope::platform {

/// Runs jobs one after another, with a deep stack, while the window goes on. The desktop gives it a thread. In a
/// browser the jobs take turns with the window: see model/pausing.h.
class JobQueue {
 public:
  JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  /// A browser cannot wait, so there a job that has begun may outlive its queue.
  ~JobQueue();

  void post(std::function<void()> job);
  /// Drops the jobs that have not begun.
  void clear();
  /// Runs a short job on the thread that the others had, and waits for it.
  void runAndWait(const std::function<void()>& job);

 private:
  struct State;

  std::shared_ptr<State> state_;
};

/// Runs a long job that paints, and so needs the window's thread, and then `done`. Until then the dialog can be neither
/// used nor closed. The desktop waits for the job, and a browser runs it in turns.
void paintFor(QWidget& dialog, const std::function<void()>& job, const std::function<void()>& done);

}  // namespace bankscope::platform
