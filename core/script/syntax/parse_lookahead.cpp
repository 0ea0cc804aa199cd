#include "script/syntax/parser.h"
#include "script/syntax/words.h"

// These functions settle C++'s ambiguities by looking ahead, without consuming a token. Where a name is unknown because
// its header is missing, they guess from the tokens around it.

namespace bankscope::script {
namespace {

/// Whether the tokens after a type construct a value. They do in `float(x)` and `T{x}`, and not in `float (*p)[4]`.
bool constructsAt(const Cursor& in, std::uint32_t at) {
  if (!in.token(at).is("(")) return in.token(at).is("{");
  const bool declarator = (in.token(at + 1).is("*") || in.token(at + 1).is("&")) &&
                          (in.token(in.afterBrackets(at)).is("[") || in.token(in.afterBrackets(at)).is("("));
  // A function's name stands in brackets to keep a macro from replacing it, as in `int (max)(int a, int b) {`.
  const bool definesFunction = in.token(at + 1).isIdentifier() && in.token(at + 2).is(")") &&
                               in.token(at + 3).is("(") && in.token(in.afterBrackets(at + 3)).is("{");
  return !declarator && !definesFunction;
}

bool derivesType(const Token& token) { return token.is("*") || token.is("&") || token.is("&&"); }

/// Whether the unknown name before `at` is a parameter's type, as in `f(Foo x)` and `f(Foo*)`.
bool declaresWithUnknownParameter(const Cursor& in, std::uint32_t at) {
  const bool derives = in.token(at).is("*") || in.token(at).is("&");
  return in.token(at).isIdentifier() || (derives && (in.token(at + 1).is(")") || in.token(at + 1).is(",")));
}

/// Whether `decltype(x)::name` stands here. Without `typename` before it, that is most likely a value.
bool namesMemberOfDecltype(const Cursor& in, std::uint32_t at) {
  return in.token(at).is("decltype") && in.token(in.afterBrackets(at + 1)).is("::");
}

/// Whether the tokens after a type are those of `T(x);` or `T(x) = 1;`, which declare x.
bool bracketsDeclaredName(const Cursor& in, std::uint32_t at) {
  return in.token(at).is("(") && isName(in.token(at + 1)) && in.token(at + 2).is(")") &&
         (in.token(at + 3).is(";") || in.token(at + 3).is("="));
}

}  // namespace

bool Parser::startsType(std::uint32_t at) const {
  const std::string_view word = in_.token(at).text;
  if (isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word) || word == "auto" ||
      word == "decltype")
    return true;
  return peekName(at, NameContext::Any).kind == NameLookahead::Kind::Type;
}

/// The index after the type at `at`, if it is one that can construct a value: a keyword, a `decltype` or a name.
std::uint32_t Parser::afterSimpleType(std::uint32_t at) const {
  if (in_.token(at).is("typename")) return peekName(at + 1, NameContext::Type).end;
  if (in_.token(at).is("decltype")) return peekName(in_.afterBrackets(at + 1), NameContext::Type).end;
  return isTypeKeyword(in_.token(at).text) ? at + 1 : peekName(at, NameContext::Any).end;
}

/// Finds the name that the declaration at `at` declares, without parsing it. The result is empty if none is found.
Parser::NameLookahead Parser::peekDeclaredName(std::uint32_t at) const {
  constexpr int mostWords = 64;
  for (int words = 0; words < mostWords; ++words) {
    const Token& token = in_.token(at);
    const Token& next = in_.token(at + 1);
    if (token.is("template") && next.is("<")) {
      at = in_.afterAngles(at + 1, true).value_or(at + 2);
    } else if (token.is("[")) {
      at = in_.afterBrackets(at);
    } else if ((isKeyword(token.text) && next.is("(")) || token.is("requires")) {
      at = in_.afterBrackets(at + 1);
    } else if (isKeyword(token.text) || derivesType(token) || token.is("~")) {
      ++at;
    } else {
      NameLookahead ahead = peekName(at, NameContext::Type);
      if (ahead.parts.empty() || in_.token(ahead.parts.back().token).is("operator")) return ahead;
      const Token& after = in_.token(ahead.end);
      const bool isMacro = after.is("(") && in_.token(in_.afterBrackets(ahead.end)).isIdentifier() &&
                           looksLikeMacro(token.text) && ahead.parts.front().symbol == nullptr;
      const bool isLast = after.is("final") || (!after.isIdentifier() && !derivesType(after));
      if (!isMacro && isLast) return ahead;
      at = isMacro ? in_.afterBrackets(ahead.end) : ahead.end;
    }
  }
  return {};
}

bool Parser::startsDeclaration() const {
  if (in_.seesAttribute()) return true;
  const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
  if (ahead.parts.empty()) {
    const std::uint32_t after = afterSimpleType(in_.at());
    return startsType(in_.at()) && (!constructsAt(in_, after) || bracketsDeclaredName(in_, after));
  }
  const Token& next = in_.token(ahead.end);
  switch (ahead.kind) {
    case NameLookahead::Kind::Value:
      return false;
    case NameLookahead::Kind::Unknown:
      return declaresWithUnknownType(ahead.end);
    case NameLookahead::Kind::Type:
      break;
  }
  if (next.is("(")) return !constructsAt(in_, ahead.end) || bracketsDeclaredName(in_, ahead.end);
  return next.isIdentifier() || next.is("*") || next.is("&") || next.is("&&");
}

/// Whether an unknown name starts a declaration. It does in `Foo x` and `Foo* x = ...`, and not in `N * lane`.
bool Parser::declaresWithUnknownType(std::uint32_t afterName) const {
  std::uint32_t at = afterName;
  if (in_.token(at).isIdentifier()) return isName(in_.token(at)) || startsType(at);
  if (in_.token(at).is("(")) {
    const std::uint32_t after = in_.afterBrackets(at);
    if (in_.token(at + 1).is("*") && in_.token(after).is("[")) return after == at + 4;
    return !insideFunction() && looksLikeMacro(in_.peek().text) && isSpecifier(in_.token(after).text);
  }
  while (in_.token(at).is("*") || in_.token(at).is("&")) ++at;
  if (at == afterName) return false;
  if (isSpecifier(in_.token(at).text)) return true;
  const Token& next = in_.token(at + 1);
  if (!isName(in_.token(at))) return false;
  if (next.is("(")) return !insideFunction() && in_.token(in_.afterBrackets(at + 1)).is("{");
  return next.is("=") || (insideFunction() && (next.is(";") || next.is(",") || next.is("[")));
}

/// Whether the `(` at the cursor starts a cast.
bool Parser::startsCast() const {
  const std::uint32_t first = in_.at() + 1;
  const NameLookahead ahead = peekName(first, NameContext::Type);
  if (ahead.parts.empty() && !startsType(first)) return false;
  if (ahead.kind == NameLookahead::Kind::Value) return false;
  std::uint32_t at = ahead.parts.empty() ? afterSimpleType(first) : ahead.end;
  if (ahead.parts.empty() || ahead.kind == NameLookahead::Kind::Type)
    return !constructsAt(in_, at) && !namesMemberOfDecltype(in_, first);
  while (in_.token(at).is("*") || in_.token(at).is("&") || isSpecifier(in_.token(at).text)) ++at;
  if (!in_.token(at).is(")")) return false;
  const Token& next = in_.token(at + 1);
  return at > ahead.end || isName(next) || next.kind == TokenKind::Number;
}

/// Whether the `(` after a declared name starts parameters, as in `int f(int x)`, and not an initializer, as in `dim3
/// block(16, 16)`.
bool Parser::startsParameters() const {
  if (record_ != nullptr) return true;
  const std::uint32_t first = in_.at() + 1;
  if (insideFunction()) return in_.sees(")", 1) || (startsType(first) && startsTypeArgument(first));
  const Token& after = in_.token(in_.afterBrackets(in_.at()));
  if (!after.is(";") && !after.is(",") && after.kind != TokenKind::End) return true;
  const NameLookahead ahead = peekName(first, NameContext::Type);
  if (ahead.kind == NameLookahead::Kind::Unknown && !ahead.parts.empty())
    return declaresWithUnknownParameter(in_, ahead.end);
  return in_.sees(")", 1) || in_.sees("...", 1) || (startsType(first) && startsTypeArgument(first));
}

/// Whether the `{` at the cursor starts a table such as `{0, 4, 8}[lane]`. Tables stand only outside functions.
bool Parser::startsTable() const {
  for (std::uint32_t ahead = 1; !insideFunction(); ++ahead) {
    const Token& token = in_.peek(ahead);
    if (token.is("}")) return in_.sees("[", ahead + 1);
    if (token.is(";") || token.is("{") || token.kind == TokenKind::End) break;
  }
  return false;
}

/// Whether a type starts at `at`, a place where an expression could also stand.
bool Parser::startsTypeArgument(std::uint32_t at) const {
  const std::uint32_t after = afterSimpleType(at);
  const bool pointsToUnknown =
      after > at && in_.token(after).is("*") && (in_.token(after + 1).is(">") || in_.token(after + 1).is(","));
  return (startsType(at) && !constructsAt(in_, after) && !namesMemberOfDecltype(in_, at)) || pointsToUnknown;
}

/// Whether a structured binding follows the `auto` that was just read.
bool Parser::startsBindings() const { return in_.sees("[") || ((in_.sees("&") || in_.sees("&&")) && in_.sees("[", 1)); }

}  // namespace bankscope::script
