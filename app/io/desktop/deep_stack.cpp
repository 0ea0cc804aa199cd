#include "io/deep_stack.h"

#include <vector>

#include <pthread.h>

namespace bankscope::io {

// A QThread would make Qt take the caller's thread for the main one, and std::thread cannot set a stack's size.
void runOnDeepStacks(unsigned threads, const std::function<void()>& job) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, deepStackBytes);
  std::function<void()> shared = job;
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  std::vector<pthread_t> started;
  for (pthread_t thread{}; started.size() < threads && pthread_create(&thread, &attributes, run, &shared) == 0;)
    started.push_back(thread);
  pthread_attr_destroy(&attributes);
  if (started.empty()) job();
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
}

}  // namespace bankscope::io
