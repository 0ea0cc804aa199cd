#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "edit/tokens.h"

// Name lookup from tokens alone. It may err on unusual code, so a rewrite that rests on it is always run and proved.

namespace bankscope::fixing {

/// Whether the token is an identifier, other than a keyword such as `return` that an expression can follow.
bool isName(const script::Token& token);

/// Whether the name is being declared there, as in `int n`, `float* p` or `float (*p)[8]`.
bool declaresName(const Tokens& tokens, int name);

/// Returns the scope of a declaration: the braces around it, its function if it is a parameter, or else the whole file.
Span scopeAround(const Tokens& tokens, int name);

/// Finds the declaration that a name would refer to at that token. For a macro, it is the name in its `#define`.
std::optional<int> declarationAt(const Tokens& tokens, std::string_view name, int place);
std::optional<int> declarationOf(const Tokens& tokens, int name);

/// Returns the initializer after a declared name's `=`, or the body of a macro.
std::optional<Span> valueOf(const Tokens& tokens, int declaration);

/// Whether the name at this token is given different values, as in the two arms of an `#if`.
bool hasSeveralDefinitions(const Tokens& tokens, int name);

/// The macro whose body holds a token, or null.
const MacroDefinition* macroAround(const Tokens& tokens, int token);

/// The variable or macro whose value a token is part of.
std::optional<int> definitionAround(const Tokens& tokens, int token);

bool isTemplateParameter(const Tokens& tokens, int declaration);

/// Whether a name is declared with the type of a `typedef` or a `using`.
bool hasAliasedType(const Tokens& tokens, int declaration);

/// Finds where a macro is expanded outside directives, directly or through other macros.
std::vector<int> expansionsOf(const Tokens& tokens, const MacroDefinition& macro);

struct Parameter {
  /// The name of the function, lambda or macro, where that is declared.
  int callee = 0;
  /// The whole parameter, including its type.
  Span whole;
  int name = 0;
  /// The function's body. It is empty for a prototype.
  Span body;
};

/// Finds the parameter at this position in each definition and prototype of `callee`.
std::vector<Parameter> parametersOf(const Tokens& tokens, std::string_view callee, std::size_t place);

}  // namespace bankscope::fixing
