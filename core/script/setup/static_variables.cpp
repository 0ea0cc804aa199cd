#include "script/setup/static_variables.h"

#include <algorithm>

namespace bankscope::script {
namespace {

/// A usual kernel takes far fewer steps, since no value then differs between threads and most loops run only once.
constexpr std::int64_t stepsOfTrial = 2'000'000;

/// Whether code that did not run may use more variables. One in a helper may exist in further instances.
bool mayUseMore(const Parsed& parsed, const Function& kernel, std::span<const StaticVariable> used) {
  std::vector<TokenSpan> otherKernels;
  for (const Function& function : parsed.program.functions) {
    if (function.isKernel && function.name != kernel.name) otherKernels.push_back(function.span);
  }
  return std::ranges::any_of(parsed.program.variables, [&](const Variable& variable) {
    const auto holdsIt = [&](TokenSpan span) { return span.holds(variable.nameToken); };
    if (!variable.shared || variable.external || std::ranges::any_of(otherKernels, holdsIt)) return false;
    return !holdsIt(kernel.span) || std::ranges::count(used, variable.nameToken, &StaticVariable::nameToken) == 0;
  });
}

}  // namespace

void settleStaticVariables(const Parsed& parsed, const Function& kernel) {
  SharedAllocator& allocator = parsed.machine.memory.allocator;
  std::vector<StaticVariable> used = allocator.usedVariables(parsed.machine.recorder);
  if (mayUseMore(parsed, kernel, used)) {
    std::vector<StaticVariable> all;
    runTrial(parsed, {.block = parsed.trace.launch.block, .steps = stepsOfTrial, .usedVariables = &all});
    // The trial runs a loop only once, so it may miss what the block has used. Two instances may be equal, and both
    // count.
    for (const StaticVariable& variable : all) {
      if (const auto found = std::ranges::find(used, variable); found != used.end()) used.erase(found);
    }
    used.insert(used.begin(), all.begin(), all.end());
  }
  allocator.setCompiledVariables(std::move(used));
}

}  // namespace bankscope::script
