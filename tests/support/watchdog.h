#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

namespace bankscope::test {

/// Asks for a stop after a tenth of a second. Endless loops would otherwise take most of a fuzzer's time.
class Watchdog {
 public:
  std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread thread_{[this](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(100), [] { return false; });
    stop_.request_stop();
  }};
};

}  // namespace bankscope::test
