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
  found.type->constant |= found.constant;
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
  if (word == "explicit" && in_.sees("(")) in_.refuse("'explicit' with a condition");
  found.isExplicit |= word == "explicit";
  found.isMutable |= word == "mutable";
  found.isFriend |= word == "friend";
  found.isConstexpr |= word == "constexpr";
  found.constant |= word == "const";
  found.isVolatile |= word == "volatile" || word == "__volatile__";
  found.isStatic |= word == "static";
  found.isTypedef |= word == "typedef";
  found.external |= word == "extern";
  found.shared |= word == "__shared__";
  found.kernel |= word == "__global__";
  found.inConstantMemory |= word == "__constant__";
  found.deviceMemory |= word == "__device__" || word == "__constant__" || word == "__managed__";
  if (word == "extern" && in_.peek().kind == TokenKind::String) in_.take();
  return true;
}

// attribute = ALIGNMENT alignment | ("[[" | "__attribute__" "((" | "__declspec" "(") attribute-item* ... | HINT "(" ...
// ")"
bool Parser::attribute(Specifiers& found) {
  const bool standard = in_.seesAttribute();
  const std::string_view word = in_.peek().text;
  if (!standard && !(isAttribute(word) && in_.sees("(", 1))) return false;
  const std::uint32_t end = in_.afterBrackets(in_.at() + (standard ? 0 : 1));
  in_.take();
  if (word.find("align") != std::string_view::npos) {
    alignmentArgument(found);
  } else if (standard || word == "__attribute__" || word == "__declspec") {
    while (in_.at() < end) attributeItem(found);
  }
  in_.moveTo(end);
  return true;
}

// attribute-item = (NAME "::")? NAME ("(" ... ")")? | PUNCTUATOR
void Parser::attributeItem(Specifiers& found) {
  const Token& token = in_.take();
  if (!token.isIdentifier() || in_.sees("::")) return;
  std::string_view word = token.text;
  if (word.size() > 4 && word.starts_with("__") && word.ends_with("__")) word = word.substr(2, word.size() - 4);
  const std::uint32_t end = in_.sees("(") ? in_.afterBrackets(in_.at()) : in_.at();
  if ((word == "aligned" || word == "align") && in_.sees("(")) {
    alignmentArgument(found);
  } else if (word == "packed") {
    found.packed = true;
  } else if (!isHarmlessAttribute(word)) {
    in_.refuse(fmt::format("the attribute {}", quoted(token)));
  }
  in_.moveTo(end);
}

// alignment = "(" type-or-expression ...
void Parser::alignmentArgument(Specifiers& found) {
  const std::uint32_t begin = in_.at();
  in_.take();
  const Scoped outside(inAngles_, false);
  const Expr* wanted = typeOrExpression();
  found.alignment = found.alignment != nullptr ? node(ExprKind::Comma, begin, found.alignment, wanted) : wanted;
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
  found.decorated = true;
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
  in_.take();
  const Scoped outside(inAngles_, false);
  const Expr* operand = expression();
  in_.expect(")");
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
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("long") && has("double")) in_.refuse("'long double'");
  Expr* type = node(ExprKind::BuiltinType, begin);
  if (has("unsigned") && in_.sees("__int128")) {
    type->text = in_.take().text;
    return type;
  }
  type->constant = has("const");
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

// declarator = pointers ("(" (NAME | declarator) ")" | declared-name)? extents attribute*
Parser::Declarator Parser::declarator(const Expr* type, Specifiers& found) {
  const auto level = deeper();
  type = pointers(type, found);
  if (in_.sees("...")) in_.refuse("a parameter pack");
  Declarator result{.token = in_.at()};
  if (in_.sees("(") && in_.peek(1).isIdentifier() && in_.sees(")", 2)) {
    if (startsType(in_.at() + 1)) in_.refuse("a function's type");
    result = {.name = in_.peek(1).text, .token = in_.at() + 1};
    in_.moveTo(in_.at() + 3);
    result.type = extents(type);
    return result;
  }
  if (in_.sees("(") && (in_.sees("*", 1) || in_.sees("&", 1) || in_.sees("&&", 1))) {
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
    const Token& mark = in_.take();
    Expr* derived = node(mark.is("*") ? ExprKind::PointerTo : ExprKind::ReferenceTo, type->span.begin, type);
    derived->rvalue = mark.is("&&");
    Specifiers after{.type = derived};
    while (qualifier(after) || unknownDecoration(after)) {
    }
    if (after.isVolatile) derived = node(ExprKind::Volatile, type->span.begin, derived);
    if (after.alignment != nullptr) found.alignment = after.alignment;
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
    refuseMemberOfSpecialization(ahead);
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
