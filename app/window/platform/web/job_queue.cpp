#include "window/platform/job_queue.h"

#include <QEvent>
#include <QWidget>
#include <deque>
#include <exception>
#include <vector>

#include <emscripten.h>
#include <emscripten/stack.h>

#include "io/deep_stack.h"
#include "model/pausing.h"
#include "window/platform/web/page.h"

// Each job runs as a fiber: a call on a stack of its own, which web/page/fibers.js suspends and resumes.

/// Returns when the browser has had its turn. web/imports.js defines it.
extern "C" void suspendFiber();
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void _emscripten_stack_restore(std::uintptr_t pointer);

namespace bankscope::platform {
namespace {

constexpr double turnMilliseconds = 8;

/// When the running fiber must pause. It is empty while the window has its turn.
std::optional<double> turnEnd;

void beginTurn() { turnEnd = emscripten_get_now() + turnMilliseconds; }

void pauseFiberIfDue() {
  // All fibers share one record of the exceptions that are being handled.
  if (!turnEnd || emscripten_get_now() < *turnEnd || std::uncaught_exceptions() > 0 || std::current_exception()) return;
  const std::uintptr_t stack = emscripten_stack_get_current();
  turnEnd.reset();
  suspendFiber();
  _emscripten_stack_restore(stack);
  beginTurn();
}

struct Fiber {
  struct alignas(16) Stack {
    std::array<char, io::deepStackBytes> bytes;
  };

  std::function<void()> job;
  std::function<void()> ended;
  /// Its pages cost nothing until they are written.
  std::unique_ptr<Stack> stack{new Stack};
};

void runFiber(Fiber* fiber) {
  beginTurn();
  fiber->job();
  turnEnd.reset();
}

/// The page calls this from outside the fiber, also if that has overflowed the browser's stack or memory.
void endFiber(Fiber* fiber) {
  turnEnd.reset();
  std::unique_ptr<Fiber>(fiber)->ended();
}

void startFiber(std::function<void()> job, std::function<void()> ended) {
  pauseIfDue = pauseFiberIfDue;
  auto* fiber = new Fiber{std::move(job), std::move(ended)};
  const auto address = [](auto* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  page()["fibers"].call<void>("start", address(&runFiber), address(&endFiber), address(fiber),
                              address(fiber->stack.get() + 1));
}

class CloseBlocker final : public QObject {
 public:
  bool eventFilter(QObject* /*target*/, QEvent* event) override {
    if (event->type() == QEvent::Close) event->ignore();
    return event->type() == QEvent::Close;
  }
};

}  // namespace

struct JobQueue::State : std::enable_shared_from_this<State> {
  void proceed() {
    isRunning = !waiting.empty();
    if (!isRunning) return;
    const auto next = [self = shared_from_this()] {
      if (self->waiting.empty()) return;
      const std::function<void()> job = std::move(self->waiting.front());
      self->waiting.pop_front();
      job();
    };
    startFiber(next, [self = shared_from_this()] { self->proceed(); });
  }

  std::deque<std::function<void()>> waiting;
  bool isRunning = false;
};

JobQueue::JobQueue() : state_(std::make_shared<State>()) {}

JobQueue::~JobQueue() { clear(); }

void JobQueue::post(std::function<void()> job) {
  state_->waiting.push_back(std::move(job));
  if (!state_->isRunning) state_->proceed();
}

void JobQueue::clear() { state_->waiting.clear(); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the desktop's needs its thread.
void JobQueue::runAndWait(const std::function<void()>& job) { job(); }

void paintFor(QWidget& dialog, const std::function<void()>& job, const std::function<void()>& done) {
  const auto blocker = std::make_shared<CloseBlocker>();
  dialog.installEventFilter(blocker.get());
  dialog.setEnabled(false);
  startFiber(job, [&dialog, blocker, done] {
    dialog.setEnabled(true);
    done();
  });
}

}  // namespace bankscope::platform
