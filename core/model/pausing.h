#pragma once

#include <stop_token>

// A browser gives the window and its background work one thread, so there the work must pause every few milliseconds.
// Any loop whose length the input decides calls one of these functions. The initializer of a static variable must not,
// since other work might then begin it a second time.

namespace bankscope {

/// It is null where background work has threads of its own.
inline void (*pauseIfDue)() = nullptr;

inline void mayPause() {
  if (pauseIfDue != nullptr) pauseIfDue();
}

/// For a loop whose rounds may take less time than reading a clock.
inline void mayPauseInTightLoop() {
  static unsigned rounds = 0;
  if (pauseIfDue != nullptr && ++rounds % 32 == 0) pauseIfDue();
}

inline bool shouldStop(const std::stop_token& stop) {
  mayPause();
  return stop.stop_requested();
}

inline bool shouldStopInTightLoop(const std::stop_token& stop) {
  mayPauseInTightLoop();
  return stop.stop_requested();
}

}  // namespace bankscope
