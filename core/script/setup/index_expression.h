#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// The last line of a script that is an index expression. Its full form is `if (condition) a[index] = value`, and all
/// but the index may be left out.
struct IndexExpression {
  /// Null if the script has only settings and constants.
  const Stmt* line = nullptr;
  const Expr* condition = nullptr;
  /// Null if the line has a syntax error.
  const Expr* index = nullptr;
  /// The expression `a[index]`, or the index alone if no array is named.
  const Expr* access = nullptr;
  const Expr* assignment = nullptr;
};

/// Returns none if the script is a fragment or a source file.
std::optional<IndexExpression> findIndexExpression(const Parsed& parsed);

/// Describes the expression for the outline. Reports an error if the operation does not exist for that element or GPU.
ExpressionOutline outlineOf(const Parsed& parsed, const IndexExpression& expression, const Settings& settings);

/// The bytes that each lane moves in one request. That is the whole element, unless no instruction is that wide.
int widthOf(const ExpressionOutline& outline);
/// `a[i] += x` is a load and a store.
std::vector<Op> opsOf(const IndexExpression& expression, const ExpressionOutline& outline);

void runIndexExpression(const Parsed& parsed, const IndexExpression& expression, const ExpressionOutline& outline);

}  // namespace bankscope::script
