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
  const auto [trace, outline, facts, lastBlock] = runScript({"fuzz.cu", text}, {}, test::Watchdog().token());
  // The builder has held the trace to its rules.
  for (const Diagnostic& diagnostic : trace.diagnostics) require(diagnostic.code != DiagnosticCode::Internal);
  const auto inText = [&](SourceRange range) {
    return isInScript(range) && range.begin <= range.end && range.end <= size;
  };
  for (const ConstantOutline& constant : outline.constants) require(inText(constant.initializer));
  if (outline.expression) require(inText(outline.expression->whole) && inText(outline.expression->index));
  for (const RequestFacts& request : facts.requests) require(request.region < facts.regions.size());
  const Handover handover = readHandover({"fuzz.cu", text}, {.definitions = {{"N", "8"}}}, test::Watchdog().token());
  require(!handover.sources.files.empty());
  return 0;
}
