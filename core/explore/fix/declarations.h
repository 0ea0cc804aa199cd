#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "edit/tokens.h"

// Where names are declared, from tokens alone. It may err on unusual code, so a rewrite that rests on it is always run
// and proved.

namespace bankscope::fixing {

/// An identifier, and no keyword that an expression can follow.
bool isName(const script::Token& token);

/// Whether the name is being declared there, as in `int n`, `float* p` or `float (*p)[8]`.
bool declaresName(const Tokens& tokens, int name);

/// The braces around a declaration, or for a parameter its function's; at file scope, the file.
Span scopeAround(const Tokens& tokens, int name);

/// The declaration, or the macro's name in its definition, that a name would refer to at that token.
std::optional<int> declarationAt(const Tokens& tokens, std::string_view name, int place);
std::optional<int> declarationOf(const Tokens& tokens, int name);

/// What a declared name is given with `=`, or the body of a macro.
std::optional<Span> valueOf(const Tokens& tokens, int declaration);

/// Whether a name is declared with the type of a `typedef` or a `using`.
bool hasAliasedType(const Tokens& tokens, int declaration);

/// Where a macro is used outside directives, itself or through other macros.
std::vector<int> expansionsOf(const Tokens& tokens, const MacroDefinition& macro);

struct Parameter {
  /// The name of the function, lambda or macro, where that is declared.
  int callee = 0;
  /// With its type.
  Span whole;
  int name = 0;
  /// Empty in a prototype.
  Span body;
};

/// The parameter at this place in each definition and prototype of that name.
std::vector<Parameter> parametersOf(const Tokens& tokens, std::string_view callee, std::size_t place);

}  // namespace bankscope::fixing
