#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// The last line of a script of the first form: `if (condition) a[index] = value`, of which any part may be missing.
struct IndexExpression {
  /// Null if there are only settings and constants.
  const Stmt* line = nullptr;
  const Expr* condition = nullptr;
  /// Null if it could not be read.
  const Expr* index = nullptr;
  /// `a[index]`, or else the index.
  const Expr* access = nullptr;
  const Expr* assignment = nullptr;
};

/// None if the script is of another form.
std::optional<IndexExpression> findIndexExpression(const Parsed& parsed);

/// Reports an operation that does not exist for the element or the GPU.
ExpressionOutline outlineOf(const Parsed& parsed, const IndexExpression& expression, const Settings& settings);

void runIndexExpression(const Parsed& parsed, const IndexExpression& expression, const ExpressionOutline& outline);

}  // namespace bankscope::script
