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
  return !declarator;
}

}  // namespace

bool Parser::startsType(std::uint32_t at) const {
  const std::string_view word = in_.token(at).text;
  if (isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word) || word == "auto" ||
      word == "decltype")
    return true;
  return peekName(at, NameContext::Any).kind == NameLookahead::Kind::Type;
}

bool Parser::startsDeclaration() const {
  if (in_.seesAttribute()) return true;
  const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
  if (ahead.parts.empty())
    return startsType(in_.at()) && (!isTypeKeyword(in_.peek().text) || !constructsAt(in_, in_.at() + 1));
  const Token& next = in_.token(ahead.end);
  switch (ahead.kind) {
    case NameLookahead::Kind::Value:
      return false;
    case NameLookahead::Kind::Unknown:
      return declaresWithUnknownType(ahead.end);
    case NameLookahead::Kind::Type:
      break;
  }
  if (next.is("(")) return !constructsAt(in_, ahead.end);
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
  std::uint32_t at = ahead.parts.empty() ? first + 1 : ahead.end;
  if (ahead.parts.empty() || ahead.kind == NameLookahead::Kind::Type) {
    return !constructsAt(in_, at) || in_.token(first).is("decltype");
  }
  while (in_.token(at).is("*") || in_.token(at).is("&") || isSpecifier(in_.token(at).text)) ++at;
  if (!in_.token(at).is(")")) return false;
  const Token& next = in_.token(at + 1);
  return at > ahead.end || isName(next) || next.kind == TokenKind::Number;
}

/// Whether the `(` after a declared name starts parameters, as in `int f(int x)`, and not an initializer, as in `dim3
/// block(16, 16)`.
bool Parser::startsParameters() const {
  if (record_ != nullptr) return true;
  if (insideFunction()) return in_.sees(")", 1);
  const Token& after = in_.token(in_.afterBrackets(in_.at()));
  if (!after.is(";") && !after.is(",") && after.kind != TokenKind::End) return true;
  const std::uint32_t first = in_.at() + 1;
  const NameLookahead ahead = peekName(first, NameContext::Type);
  if (ahead.kind == NameLookahead::Kind::Unknown && !ahead.parts.empty()) return in_.token(ahead.end).isIdentifier();
  return in_.sees(")", 1) || (startsType(first) && !constructsAt(in_, first + 1));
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

/// Whether a type starts here, at a place where an expression could also stand.
bool Parser::startsTypeArgument() const {
  const NameLookahead ahead = peekName(in_.at(), NameContext::Any);
  const std::uint32_t after = ahead.parts.empty() ? in_.at() + 1 : ahead.end;
  const bool pointsToUnknown =
      in_.token(after).is("*") && (in_.token(after + 1).is(">") || in_.token(after + 1).is(","));
  return (startsType(in_.at()) && (!constructsAt(in_, after) || in_.sees("decltype"))) || pointsToUnknown;
}

/// Whether a structured binding follows the `auto` that was just read.
bool Parser::startsBindings() const { return in_.sees("[") || ((in_.sees("&") || in_.sees("&&")) && in_.sees("[", 1)); }

}  // namespace bankscope::script
