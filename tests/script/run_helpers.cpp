#include "script/run_helpers.h"

#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace bankscope::test {

ScriptRun run(const std::string& text, const ScriptOptions& options) { return runScript({"test.cu", text}, options); }

std::vector<std::string> problemsOf(const Trace& trace) {
  std::vector<std::string> problems;
  for (const Diagnostic& each : trace.diagnostics) {
    if (!each.message.starts_with("the block's shape"))
      problems.push_back(fmt::format("{} {}", nameOf(each.severity), nameOf(each.code)));
  }
  return problems;
}

std::vector<std::string> problemsOf(const std::string& text) { return problemsOf(run(text).trace); }

std::string messagesOf(const Trace& trace) {
  std::string messages;
  for (const Diagnostic& each : trace.diagnostics) messages += each.message + "\n";
  return messages;
}

std::string messagesOf(const std::string& text) { return messagesOf(run(text).trace); }

std::vector<int> indicesOf(const Trace& trace, RequestId request) {
  const Request& pattern = trace.patternOf(request);
  const SharedArray& array = trace.arrays.at(trace.siteOf(request).array.value());
  std::vector<int> indices(warpLanes, -1);
  for (const int lane : LanesOf(pattern.active))
    indices[lane] = static_cast<int>((pattern.address[lane] - array.base) / array.elementBytes);
  return indices;
}

std::vector<int> byLane(int (*formula)(int)) {
  std::vector<int> values(warpLanes);
  for (int lane = 0; lane < warpLanes; ++lane) values[lane] = formula(lane);
  return values;
}

std::vector<int> lastIndices(const std::string& fragment) {
  const Trace trace = run("#pragma bankscope block(32)\n__shared__ int s[4096];\n" + fragment).trace;
  EXPECT_EQ(messagesOf(trace), "") << fragment;
  EXPECT_TRUE(trace.complete) << fragment;
  return trace.requests.empty() ? std::vector<int>()
                                : indicesOf(trace, static_cast<RequestId>(trace.requests.size() - 1));
}

std::vector<std::string> sitesOf(const Trace& trace) {
  std::vector<std::string> sites;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    sites.push_back(fmt::format("{} {} {} x{}{}{}", nameOf(site.op), site.bytes, site.text,
                                std::ranges::count(trace.requests, id, &TracedRequest::site),
                                site.assumed ? " assumed" : "", site.unknownRequests > 0 ? " unknown" : ""));
  }
  return sites;
}

}  // namespace bankscope::test
