#include <cstdlib>
#include <string>

#include "script/handover.h"
#include "script/script.h"
#include "support/watchdog.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

/// Any bytes give a trace that keeps the rules of trace/rules.h, and can be prepared for a compiler.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace bankscope;
  std::string text(data, size);
  // The fuzzer is to read no files.
  for (std::size_t at = text.find("include"); at != std::string::npos; at = text.find("include", at)) text[at] = 'I';
  const ScriptRun run = runScript({"fuzz.cu", text}, {}, test::Watchdog().token());
  const Trace& trace = run.trace;
  // The builder has held the trace to its rules.
  for (const Diagnostic& diagnostic : trace.diagnostics) require(diagnostic.code != DiagnosticCode::Internal);
  const auto inText = [&](SourceRange range) {
    return isInScript(range) && range.begin <= range.end && range.end <= size;
  };
  for (const ConstantOutline& constant : run.outline.constants) require(inText(constant.initializer));
  if (run.outline.expression) require(inText(run.outline.expression->whole) && inText(run.outline.expression->index));
  for (const RequestFacts& request : run.facts.requests) require(request.region < run.facts.regions.size());
  const Handover handover = readHandover({"fuzz.cu", text}, {.definitions = {{"N", "8"}}}, test::Watchdog().token());
  require(!handover.sources.files.empty());
  return 0;
}
