#pragma once

#include <string>
#include <vector>

#include "pipeline/analyze.h"
#include "replay/plan.h"

namespace bankscope::test {

inline Analysis analysisOf(std::string text, std::vector<Setting> settings = {}) {
  return analyze({"test.cu", std::move(text)}, {.settings = std::move(settings)});
}

inline ReplayPlan planOf(std::string text) { return planReplay(analysisOf(std::move(text))); }

/// "race 7", for a diagnostic of that code on that line.
inline std::vector<std::string> findingsOf(const Analysis& analysis) {
  std::vector<std::string> findings;
  findings.reserve(analysis.written.report.diagnostics.size());
  for (const Diagnostic& each : analysis.written.report.diagnostics) {
    findings.push_back(std::string(nameOf(each.code)) + " " + std::to_string(each.location.line));
  }
  return findings;
}

}  // namespace bankscope::test
