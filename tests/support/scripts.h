#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/replay/plan.h"

namespace bankscope::test {

inline Analysis analysisOf(std::string text, std::vector<Setting> settings = {}) {
  return analyze({"test.cu", std::move(text)}, {.settings = std::move(settings)});
}

inline ReplayPlan planOf(std::string text) {
  const Analysis analysis = analysisOf(std::move(text));
  return planReplay(analysis.trace, analysis.report);
}

/// "race 7", for a diagnostic of that code on that line.
inline std::vector<std::string> findingsOf(const Analysis& analysis) {
  std::vector<std::string> findings;
  findings.reserve(analysis.report.diagnostics.size());
  for (const Diagnostic& each : analysis.report.diagnostics) {
    findings.push_back(std::string(nameOf(each.code)) + " " + std::to_string(analysis.trace.startOf(each.range).line));
  }
  return findings;
}

}  // namespace bankscope::test
