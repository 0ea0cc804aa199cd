#pragma once

#include <functional>

namespace bankscope::io {

/// Scripts are parsed and run by recursion, which needs this much stack to reach its own limits.
inline constexpr unsigned deepStackBytes = 16 << 20;

/// Runs the job on that many threads at once, each with a deep stack, and waits for them all. If none can be started,
/// the caller's own thread runs it.
void runOnDeepStacks(unsigned threads, const std::function<void()>& job);

}  // namespace bankscope::io
