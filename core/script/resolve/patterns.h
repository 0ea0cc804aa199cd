#pragma once

#include <span>

#include "script/resolve/verdict.h"
#include "script/syntax/ast.h"

// A pattern is a type or a value as a template writes it, such as `const T*` or `Tile<T, N>`.

namespace bankscope::script {

/// The place among the template's parameters of the one that `pattern` names, or none if it names no such parameter.
std::optional<std::size_t> parameterNamedBy(const Expr& pattern, const FrameDescriptor& generic);

/// The patterns of one template: a specialization's arguments, or the types of a function's parameters.
struct Patterns {
  const FrameDescriptor* generic = nullptr;
  std::vector<const Expr*> items;
};

/// C++'s partial ordering: whether `a` is more specialized than `b`, so that `b` fits whatever `a` fits and not the
/// other way round. `T*` is more specialized than `T`, and `<T, T>` than `<T, U>`.
///
/// Both must be known to fit the same arguments. That is why the text is enough: two parts without a template parameter
/// in them stand for the same type, however they are spelled.
Verdict isMoreSpecialized(const Patterns& a, const Patterns& b);
/// The same for the parameters of two functions, where references and outer qualifiers only break a tie.
Verdict hasMoreSpecializedParameters(const Patterns& a, const Patterns& b);

}  // namespace bankscope::script
