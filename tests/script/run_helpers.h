#pragma once

#include <string>
#include <vector>

#include "script/script.h"

namespace bankscope::test {

ScriptRun run(const std::string& text, const ScriptOptions& options = {});

/// "error out-of-bounds", for each diagnostic in order. The note on a guessed block is left out.
std::vector<std::string> problemsOf(const Trace& trace);
std::vector<std::string> problemsOf(const std::string& text);
/// All messages, a line each.
std::string messagesOf(const Trace& trace);
std::string messagesOf(const std::string& text);

/// The elements that a request's lanes reach, counted from its array's start; -1 for an inactive lane.
std::vector<int> indicesOf(const Trace& trace, RequestId request);
/// `formula(lane)` for each lane.
std::vector<int> byLane(int (*formula)(int));
/// Of the last request of a fragment that has `__shared__ int s[4096]` above it and one warp. It must run cleanly.
std::vector<int> lastIndices(const std::string& fragment);

/// "load 4 tile[i] x8": each site's operation, width, text and number of requests.
std::vector<std::string> sitesOf(const Trace& trace);

inline LineColumn startOf(const Location& location) { return {location.line, location.column}; }

}  // namespace bankscope::test
