#include "script/setup/form.h"

#include <algorithm>
#include <unordered_map>

#include "script/setup/kernel_names.h"
#include "script/setup/kernels.h"

namespace bankscope::script {

ScriptForm findForm(const Parsed& parsed) {
  Outline& outline = parsed.outline;
  ScriptForm form{.kernels = findKernels(parsed)};
  std::unordered_map<std::string_view, std::vector<const Function*>> namesakes;
  for (const Function* kernel : form.kernels) namesakes[kernel->name].push_back(kernel);
  for (const Function* kernel : form.kernels | std::views::take(mostKernelsNamed)) {
    std::string name = distinctNameOf(parsed, namesakes[kernel->name], *kernel).setting();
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
