#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {

// primary = literal | word-primary | bracketed | table | initializer-list | lambda
const Expr* Parser::primary() {
  const TokenKind kind = in_.peek().kind;
  if (kind == TokenKind::Number || kind == TokenKind::Character || kind == TokenKind::String) return literal();
  if (kind == TokenKind::Identifier || in_.sees("::")) return wordPrimary();
  if (in_.sees("(")) return bracketed();
  if (in_.sees("{")) return startsTable() ? table() : initializerList();
  if (in_.sees("[")) return lambda();
  if (in_.peek().isEllipsis()) in_.refuse("code that is left out");
  in_.failExpecting("an expression");
}

// word-primary = "true" | "false" | "nullptr" | "this" | named-cast | (type | name) initializer-list?
const Expr* Parser::wordPrimary() {
  const std::uint32_t begin = in_.at();
  const std::string_view word = in_.peek().text;
  if (word == "true" || word == "false" || word == "nullptr") {
    in_.take();
    return integerLiteral(word == "true" ? 1 : 0, word == "nullptr" ? "nullptr_t" : "bool", begin);
  }
  if (in_.accept("this")) return node(ExprKind::This, begin);
  if (word == "static_cast" || word == "reinterpret_cast" || word == "const_cast") return namedCast();
  const bool undeclared = scope_->lookUp(word) == nullptr;
  if (in_.peek(1).kind == TokenKind::Character && !in_.peek(1).spaceBefore) in_.refuse("a wide character");
  if (undeclared && isUnmodelledOperator(word)) in_.refuse(fmt::format("'{}'", word));
  if (const Expr* value = undeclared ? definitionOf(word) : nullptr) {
    in_.take();
    return node(ExprKind::Promote, begin, value);
  }

  const NameLookahead ahead = peekName(begin, NameContext::Any);
  const bool isType = ahead.parts.empty() ? startsType(begin) : ahead.kind == NameLookahead::Kind::Type;
  in_.accept("typename");
  const Expr* result = isType ? baseType() : name(NameContext::Any);
  if (result->text == "operator" && result->symbol == nullptr) in_.refuse("an operator that is called by its name");
  const bool mayBeType = isType || (ahead.kind == NameLookahead::Kind::Unknown && !in_.peek().spaceBefore);
  if (!in_.sees("{") || !mayBeType) return result;
  const Expr* values = initializerList();
  Expr* construction = node(ExprKind::Call, begin, result);
  construction->items = values->items;
  return construction;
}

Expr* Parser::integerLiteral(std::uint64_t value, std::string_view type, std::uint32_t begin) {
  Expr* result = node(ExprKind::Literal, begin);
  result->number.integer = value;
  result->text = type;
  return result;
}

// literal = NUMBER | CHARACTER | STRING+
Expr* Parser::literal() {
  const std::uint32_t begin = in_.at();
  const Token& token = in_.peek();
  if (token.kind == TokenKind::String) {
    // Macros such as PRIu64 stand between the pieces of a format.
    while (in_.peek().kind == TokenKind::String || (in_.peek().isIdentifier() && in_.peek(1).kind == TokenKind::String))
      in_.take();
    Expr* result = node(ExprKind::Opaque, begin);
    result->text = token.text;
    return result;
  }
  if (token.kind == TokenKind::Character) {
    const std::string bytes = unquoted(token.text);
    if (bytes.size() != 1 || !token.text.starts_with('\'')) in_.refuse("a wide character, or several in one");
    in_.take();
    return integerLiteral(static_cast<unsigned char>(bytes.front()), "char", begin);
  }
  const std::optional<NumberLiteral> number = numberSpelled(token.text);
  if (!number) {
    if (token.text.find('_') != std::string_view::npos && hasKernel_) in_.refuse("a literal with a suffix of its own");
    const bool allDigits = token.text.find_first_not_of("0123456789") == std::string_view::npos && token.text[0] != '0';
    in_.fail(fmt::format("{} is {}", quoted(token), allDigits ? "too large for any integer type" : "not a number"));
  }
  in_.take();
  Expr* result = node(ExprKind::Literal, begin);
  result->number = *number;
  return result;
}

// bracketed = "(" expression ")"
const Expr* Parser::bracketed() {
  const Scoped outside(inAngles_, false);
  in_.take();
  if (in_.sees("{") && !startsTable()) in_.refuse("a statement expression");
  const Expr* inner = expression();
  in_.expect(")");
  program_.exprs[inner->id].bracketed = true;
  return inner;
}

// named-cast = CAST "<" type ">" bracketed
const Expr* Parser::namedCast() {
  const std::uint32_t begin = in_.at();
  const std::string_view keyword = in_.take().text;
  if (in_.sees("(")) in_.fail("expected '<' and a type; a web page may have taken them for a tag");
  in_.expect("<");
  const Expr* type = typeName();
  in_.expect(">");
  if (!in_.sees("(")) in_.failExpecting("'('");
  const Expr* operand = bracketed();
  Expr* result = node(ExprKind::Cast, begin, operand, type);
  result->text = keyword;
  return result;
}

// initializer-list = "{" arguments ","? "}"
const Expr* Parser::initializerList() {
  Expr* result = node(ExprKind::List, in_.at());
  in_.expect("{");
  result->items = arguments("}");
  result->span.end = in_.at();
  return result;
}

// table = "{" (("_" | assignment) ","?)* "}" "[" expression "]"
const Expr* Parser::table() {
  Expr* result = node(ExprKind::Table, in_.at());
  in_.take();
  while (!in_.accept("}")) {
    result->items.push_back(in_.accept("_") ? nullptr : assignment());
    if (!in_.sees("}")) in_.expect(",");
  }
  in_.expect("[");
  result->right = expression();
  in_.expect("]");
  result->span.end = in_.at();
  return result;
}

}  // namespace bankscope::script
