#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "edit/tokens.h"

// What tokens alone tell of names. It may err on unusual code, so a rewrite that rests on it is always run and proved.

namespace bankscope::fixing {

bool isAnyOf(const script::Token& token, std::initializer_list<std::string_view> spellings);

/// An identifier, and no keyword that an expression can follow.
bool isName(const script::Token& token);

/// Whether the name is being declared there, as in `int n`, `float* p` or `float (*p)[8]`.
bool declaresName(const Tokens& tokens, int name);

/// The braces around a declaration, or for a parameter its function's; at file scope, the file.
Span scopeAround(const Tokens& tokens, int name);

/// The declaration, or the macro's name in its definition, that a name refers to.
std::optional<int> declarationOf(const Tokens& tokens, int name);

/// What a declared name is given with `=`, or the body of a macro.
std::optional<Span> valueOf(const Tokens& tokens, int declaration);

/// The tokens of these expressions, and of the values and loop heads of the names in them, and so on.
std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions);

/// Whether an argument, a template's parameter or the block's place may bear on an expression.
bool dependsOnLaunch(const Tokens& tokens, Span expression);

/// Where a macro is used outside directives, itself or through other macros.
std::vector<int> expansionsOf(const Tokens& tokens, const MacroDefinition& macro);

/// The longest run from here that holds no operator looser than `+` and `-`.
Span sumFrom(const Tokens& tokens, int begin);

/// The `f` of `f(` or `f<...>(`.
int nameBeforeArguments(const Tokens& tokens, int bracket);

struct Parameter {
  /// The names of the function, lambda or macro and of the parameter, in the definition.
  int callee = 0;
  int name = 0;
  Span body;
};

/// The parameter at this place in each definition of that name.
std::vector<Parameter> parametersOf(const Tokens& tokens, std::string_view callee, std::size_t place);

}  // namespace bankscope::fixing
