#include <algorithm>

#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/typos.h"
#include "script/syntax/words.h"
#include "script/types/builtin_types.h"

namespace bankscope::script {

// specifiers = (qualifier | attribute)* base-type (qualifier | attribute)*
Parser::Specifiers Parser::specifiers() {
  const auto level = deeper();
  const std::uint32_t begin = in_.at();
  Specifiers found;
  while (true) {
    if (qualifier(found) || unknownDecoration(found)) continue;
    if (found.type != nullptr) break;
    found.type = baseType();
  }
  if (found.isVolatile) found.type = node(ExprKind::Volatile, begin, found.type);
  found.type->constant = found.constant;
  return found;
}

bool Parser::qualifier(Specifiers& found) {
  if (attribute(found)) return true;
  std::string_view word = in_.peek().text;
  const auto meant = withEatenUnderscores(word);
  if (meant && isUndeclared(in_.peek()) && (startsType(in_.at() + 1) || withEatenUnderscores(in_.peek(1).text))) {
    program_.syntaxErrors.push_back({DiagnosticCode::Syntax,
                                     fmt::format("'{}' should be '{}'; forums often eat the underscores", word, *meant),
                                     source_.stream.rangeOf(in_.peek())});
    word = *meant;
  }
  if (!isSpecifier(word)) return false;
  if (word == "virtual") in_.refuse("a virtual function");
  in_.take();
  found.isFriend |= word == "friend";
  found.isConstexpr |= word == "constexpr";
  found.constant |= word == "const";
  found.isVolatile |= word == "volatile";
  found.isStatic |= word == "static";
  found.isTypedef |= word == "typedef";
  found.external |= word == "extern";
  found.shared |= word == "__shared__";
  found.kernel |= word == "__global__";
  found.deviceMemory |= word == "__device__" || word == "__constant__" || word == "__managed__";
  if (word == "extern" && in_.peek().kind == TokenKind::String) in_.take();
  return true;
}

// attribute = "[[" ... "]]" | ("alignas" | "__align__") "(" type-or-expression ")" | ATTRIBUTE "(" ... ")"
bool Parser::attribute(Specifiers& found) {
  const bool standard = in_.seesAttribute();
  if (!standard && !(isAttribute(in_.peek().text) && in_.sees("(", 1))) return false;
  const std::uint32_t end = in_.afterBrackets(in_.at() + (standard ? 0 : 1));
  while (in_.at() < end) {
    const Token& token = in_.take();
    if (token.text.find("vector_") != std::string_view::npos) in_.refuse("a compiler's own vector type");
    found.packed |= token.is("packed") || token.is("__packed__");
    if (token.text.find("align") == std::string_view::npos || !in_.sees("(") || token.is("alignof")) continue;
    in_.take();
    const Scoped outside(inAngles_, false);
    found.alignment = typeOrExpression();
    break;
  }
  in_.moveTo(end);
  return true;
}

/// Skips a macro from a missing header, as in `DEVICE_INLINE float f()` or `float* RESTRICT p`.
bool Parser::unknownDecoration(Specifiers& found) {
  if (!looksLikeMacro(in_.peek().text) || !isUndeclared(in_.peek())) return false;
  std::uint32_t after = in_.sees("(", 1) ? in_.afterBrackets(in_.at() + 1) : in_.at() + 1;
  const std::uint32_t end = after;
  if (found.type != nullptr && !isName(in_.token(after))) return false;
  if (found.type == nullptr) {
    while (isSpecifier(in_.token(after).text)) ++after;
    const bool typeFollows =
        startsType(after) ||
        (in_.token(after).isIdentifier() && (in_.token(after + 1).isIdentifier() || in_.token(after + 1).is("*")));
    if (!typeFollows) return false;
  }
  in_.moveTo(end);
  return true;
}

// base-type = TYPE-KEYWORD+ | "auto" | "decltype" "(" expression ")" | record-type | enum-type | name
Expr* Parser::baseType() {
  const std::uint32_t begin = in_.at();
  if (isTypeKeyword(in_.peek().text)) return keywordType();
  if (isTag(in_.peek().text)) return in_.sees("enum") ? enumType() : recordType();
  if (in_.accept("auto")) return node(ExprKind::Auto, begin);
  if (!in_.accept("decltype")) return name(NameContext::Type);
  if (in_.sees("auto", 1)) in_.refuse("decltype(auto)");
  if (!in_.sees("(")) in_.failExpecting("'('");
  const Expr* operand = bracketed();
  Expr* type = node(ExprKind::Decltype, begin, operand);
  while (in_.sees("::") && in_.peek(1).isIdentifier()) {
    in_.take();
    const std::string_view word = in_.take().text;
    type = node(ExprKind::Scoped, begin, type);
    type->text = word;
  }
  return type;
}

Expr* Parser::keywordType() {
  const std::uint32_t begin = in_.at();
  std::vector<std::string_view> words;
  while (isTypeKeyword(in_.peek().text) || (in_.sees("const") && isTypeKeyword(in_.peek(1).text)))
    words.push_back(in_.take().text);
  Expr* type = node(ExprKind::BuiltinType, begin);
  type->text = typeNamedBy(words);
  return type;
}

// type = specifiers declarator
const Expr* Parser::typeName() {
  Specifiers found = specifiers();
  const std::uint32_t begin = in_.at();
  const Declarator declared = declarator(found.type, found);
  if (!declared.name.empty()) {
    in_.moveTo(std::max(begin, declared.token));
    in_.failExpecting("the end of the type");
  }
  return declared.type;
}

// declarator = pointers ("(" declarator ")" | declared-name)? extents attribute*
Parser::Declarator Parser::declarator(const Expr* type, Specifiers& found) {
  const auto level = deeper();
  type = pointers(type, found);
  if (in_.sees("...")) in_.refuse("a parameter pack");
  Declarator result{.token = in_.at()};
  if (in_.sees("(") && (in_.sees("*", 1) || in_.sees("&", 1))) {
    // In `float (*rows)[32]`, the type that is pointed to is complete only after the brackets. So parse the inside with
    // a placeholder, and fill that in afterwards.
    in_.take();
    Expr* pointee = node(ExprKind::Opaque, type->span.begin);
    result = declarator(pointee, found);
    in_.expect(")");
    if (in_.sees("(")) {
      in_.skipBrackets();
    } else {
      const std::uint32_t id = pointee->id;
      *pointee = *extents(type);
      pointee->id = id;
    }
    return result;
  }
  if (isName(in_.peek())) declaredName(result);
  result.type = extents(type);
  while (attribute(found)) {
  }
  return result;
}

// pointers = (("*" | "&" | "&&") qualifier*)*
const Expr* Parser::pointers(const Expr* type, Specifiers& found) {
  while (in_.sees("*") || in_.sees("&") || in_.sees("&&")) {
    const ExprKind kind = in_.take().is("*") ? ExprKind::PointerTo : ExprKind::ReferenceTo;
    Expr* derived = node(kind, type->span.begin, type);
    Specifiers after{.type = derived};
    while (qualifier(after) || unknownDecoration(after)) {
    }
    derived->constant = after.constant;
    found.kernel |= after.kernel;
    found.shared |= after.shared;
    type = derived;
  }
  return type;
}

// declared-name = (name "::")? (NAME template-arguments? | operator-name)
void Parser::declaredName(Declarator& result) {
  const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
  if (ahead.parts.size() > 1) {
    const Symbol* owner = ahead.parts[ahead.parts.size() - 2].symbol;
    result.owner = owner != nullptr && owner->members != nullptr ? owner->members : newScope();
    in_.moveTo(ahead.parts.back().token);
  }
  result.token = in_.at();
  result.name = in_.sees("operator") ? operatorName() : in_.take().text;
  if (in_.sees("<") && template_ != nullptr) result.pattern = templateArguments();
}

/// Reads the name of an operator function. That is just the operator, such as "+" or "[]".
std::string_view Parser::operatorName() {
  in_.take();
  const Token& first = in_.take();
  if (first.is("(") && in_.accept(")")) return "()";
  if (first.is("[") && in_.accept("]")) return "[]";
  if (first.joinsNext && in_.accept(">")) return ">>";
  if (first.kind != TokenKind::Punctuator) in_.refuse("this operator");
  return first.text;
}

// extents = ("[" expression? "]")*
const Expr* Parser::extents(const Expr* type) {
  if (!in_.sees("[") || in_.sees("[", 1)) return type;
  const auto level = deeper();
  const Scoped outside(inAngles_, false);
  in_.take();
  const Expr* extent = in_.sees("]") ? nullptr : expression();
  in_.expect("]");
  const Expr* element = extents(type);
  Expr* array = node(ExprKind::ArrayOf, type->span.begin, element, extent);
  array->constant = element->constant;
  return array;
}

}  // namespace bankscope::script
