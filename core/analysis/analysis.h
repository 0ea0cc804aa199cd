#pragma once

#include <stop_token>

#include "analysis/report.h"
#include "script/script.h"

namespace bankscope {

/// All that is known of one text.
struct Analysis {
  Trace trace;
  Outline outline;
  Report report;

  Outcome outcome() const { return outcomeOf(report.diagnostics); }
  const Cost& costOf(RequestId request) const { return report.costs[trace.requests[request].pattern]; }
};

Analysis analyze(SourceFile script, const ScriptOptions& options = {}, const std::stop_token& stop = {});

}  // namespace bankscope
