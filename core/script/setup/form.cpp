#include "script/setup/form.h"

#include <algorithm>

#include "script/setup/kernel_names.h"
#include "script/setup/kernels.h"

namespace bankscope::script {

ScriptForm findForm(const Parsed& parsed) {
  constexpr std::size_t mostKernelsListed = 1000;
  Outline& outline = parsed.outline;
  ScriptForm form{.kernels = findKernels(parsed)};
  for (const Function* kernel : form.kernels | std::views::take(mostKernelsListed)) {
    std::string name = distinctNameOf(parsed, form.kernels, *kernel).setting();
    if (std::ranges::find(outline.kernels, name) == outline.kernels.end()) outline.kernels.push_back(std::move(name));
  }
  form.hasLostKernel = std::ranges::any_of(parsed.program.skipped, [&](const Stmt* stmt) {
    return contains(parsed.source.stream.in(stmt->span), "__global__");
  });
  outline.form = form.kernels.empty() && !form.hasLostKernel ? Form::Fragment : Form::SourceFile;
  if (outline.form == Form::Fragment) form.expression = findIndexExpression(parsed);
  if (form.expression) outline.form = Form::Expression;
  return form;
}

}  // namespace bankscope::script
