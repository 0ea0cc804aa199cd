#include <cstdlib>
#include <string>

#include "script/script.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

/// Any bytes give a trace that keeps the promises of trace.h.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace bankscope;
  const std::string text(data, size);
  // The fuzzer is to read no files.
  if (text.find("include") != std::string::npos) return 0;
  const auto [trace, outline] = runScript({"fuzz.cu", text});
  const auto inText = [&](SourceRange range) {
    return range.file == 0 && range.begin <= range.end && range.end <= size;
  };
  for (const Diagnostic& diagnostic : trace.diagnostics) require(inText(diagnostic.range));
  for (const ConstantOutline& constant : outline.constants) require(inText(constant.initializer));
  if (outline.expression) require(inText(outline.expression->whole) && inText(outline.expression->index));
  for (const Site& site : trace.sites)
    require(inText(site.range) && (!site.array || *site.array < trace.arrays.size()));
  for (const SharedArray& array : trace.arrays) require(inText(array.declaration) && array.elementBytes > 0);
  for (const Request& pattern : trace.patterns) require(pattern.active != 0 && !whyInvalid(pattern, trace.launch.arch));
  for (const TracedRequest& request : trace.requests) {
    require(request.site < trace.sites.size() && request.pattern < trace.patterns.size());
    require(request.warp < trace.launch.warps() && request.facts.stretch < trace.stretches.size());
  }
  return 0;
}
