#include "analysis/analysis.h"

#include <utility>

namespace bankscope {

Analysis analyze(SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
  ScriptRun run = runScript(std::move(script), options, stop);
  Report report = reportOn(run.trace, stop);
  return {std::move(run.trace), std::move(run.outline), std::move(report)};
}

}  // namespace bankscope
