#include <cstdlib>
#include <string_view>

#include "sass/run.h"
#include "support/watchdog.h"

/// Any bytes give an error, or kernels whose traces keep the rules of trace/rules.h.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace bankscope;
  const auto listing = sass::parseListing({data, size});
  if (!listing) return 0;
  const test::Watchdog watchdog;
  const sass::Kernel& kernel = listing->kernels.front();
  const sass::KernelCall call{
      .block = kernel.requiredBlock.value_or(Dim3{.x = 40}),
      .arguments = {{}, {}, sass::Argument::of(3), sass::Argument::of(40), sass::Argument::of(96)}};
  for (const Diagnostic& diagnostic : sass::runKernel(*listing, kernel, call, watchdog.token()).trace.diagnostics) {
    if (diagnostic.code == DiagnosticCode::Internal) std::abort();
  }
  return 0;
}
