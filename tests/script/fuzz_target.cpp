#include <condition_variable>
#include <cstdlib>
#include <string>
#include <thread>

#include "script/script.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

/// Endless loops would take most of the fuzzer's time.
bankscope::ScriptRun runBriefly(const std::string& text) {
  std::stop_source stop;
  const std::jthread watchdog([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(100), [] { return false; });
    stop.request_stop();
  });
  return bankscope::runScript({"fuzz.cu", text}, {}, stop.get_token());
}

}  // namespace

/// Any bytes give a trace that keeps the rules of trace/rules.h.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace bankscope;
  std::string text(data, size);
  // The fuzzer is to read no files.
  for (std::size_t at = text.find("include"); at != std::string::npos; at = text.find("include", at)) text[at] = 'I';
  const auto [trace, outline, facts] = runBriefly(text);
  // The builder has held the trace to its rules.
  for (const Diagnostic& diagnostic : trace.diagnostics) require(diagnostic.code != DiagnosticCode::Internal);
  const auto inText = [&](SourceRange range) {
    return isInScript(range) && range.begin <= range.end && range.end <= size;
  };
  for (const ConstantOutline& constant : outline.constants) require(inText(constant.initializer));
  if (outline.expression) require(inText(outline.expression->whole) && inText(outline.expression->index));
  for (const RequestFacts& request : facts.requests) require(request.region < facts.regions.size());
  return 0;
}
