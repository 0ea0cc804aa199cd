#pragma once

#include <stop_token>

#include "script/compiler_facts.h"
#include "script/options.h"
#include "script/outline.h"
#include "trace/trace.h"

namespace bankscope {

struct ScriptRun {
  Trace trace;
  Outline outline;
  CompilerFacts facts;
};

/// Runs one block of the script. Whatever goes wrong is a diagnostic in the trace; a stop is a `limit` error.
ScriptRun runScript(SourceFile script, const ScriptOptions& options = {}, const std::stop_token& stop = {});

}  // namespace bankscope
