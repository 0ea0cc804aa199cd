#pragma once

#include "script/setup/index_expression.h"

namespace bankscope::script {

/// What a script offers to run.
struct ScriptForm {
  std::vector<const Function*> kernels;
  /// Some kernel was skipped, because it could not be parsed.
  bool hasLostKernel = false;
  std::optional<IndexExpression> expression;
};

/// Also gives the outline its `form` and its `kernels`.
ScriptForm findForm(const Parsed& parsed);

}  // namespace bankscope::script
