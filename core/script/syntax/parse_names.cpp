#include <algorithm>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"
#include "script/types/builtin_types.h"

namespace bankscope::script {
namespace {

bool isName(const Token& token) { return token.isIdentifier() && !isKeyword(token.text); }

/// After a type: `float(x)` and `T{x}` make a value, and `float (*p)[4]` does not.
bool constructsAt(const Cursor& in, std::uint32_t at) {
  if (!in.token(at).is("(")) return in.token(at).is("{");
  const bool declarator = (in.token(at + 1).is("*") || in.token(at + 1).is("&")) &&
                          (in.token(in.afterBrackets(at)).is("[") || in.token(in.afterBrackets(at)).is("("));
  return !declarator;
}

bool isTemplate(const Symbol& symbol) {
  if (symbol.record != nullptr) return !symbol.record->scope->layout->parameters.empty();
  return symbol.templateLayout != nullptr || symbol.kind == Symbol::Kind::Function;
}

}  // namespace

bool Parser::isUndeclared(const Token& token) const {
  return isName(token) && scope_->lookUp(token.text) == nullptr && !isBuiltinVariable(token.text) &&
         !isBuiltinType(token.text) && !source_.definitions.contains(token.text);
}

std::optional<std::uint32_t> Parser::afterTemplateArguments(std::uint32_t open, const Symbol* symbol,
                                                            bool typeExpected) const {
  if (!in_.token(open).is("<") || (symbol != nullptr && !isTemplate(*symbol))) return std::nullopt;
  const bool certain = symbol != nullptr || typeExpected;
  if (!certain && isBuiltinVariable(in_.token(open - 1).text)) return std::nullopt;
  const std::optional<std::uint32_t> end = in_.afterAngles(open, certain);
  if (!end || certain) return end;
  const Token& next = in_.token(*end);
  if (next.is("(") || next.is("::") || next.is("{") || next.is("<<") || next.is(")") || next.is(";") || next.is(","))
    return end;
  return next.is(">") && inAngles_ ? end : std::nullopt;
}

// name = "::"? (NAME template-arguments? "::" "template"?)* NAME template-arguments?
Parser::NameLook Parser::lookName(std::uint32_t at, bool typeExpected) const {
  NameLook look{.end = at};
  const bool fromTop = in_.token(at).is("::");
  if (fromTop) ++at;
  while (isName(in_.token(at))) {
    const std::string_view word = in_.token(at).text;
    NameLook::Part part{.token = at++};
    if (look.parts.empty()) {
      part.symbol = (fromTop ? program_.fileScope : scope_)->lookUp(word);
    } else if (const Symbol* outer = look.parts.back().symbol; outer != nullptr && outer->members != nullptr) {
      part.symbol = outer->members->member(word);
    }
    if (const auto end = afterTemplateArguments(at, part.symbol, typeExpected)) {
      part.hasArguments = true;
      at = *end;
    }
    look.parts.push_back(part);
    look.end = at;
    if (!in_.token(at).is("::")) break;
    at += in_.token(at + 1).is("template") ? 2 : 1;
  }
  if (look.parts.empty()) return look;
  const NameLook::Part& last = look.parts.back();
  const std::string_view word = in_.token(last.token).text;
  if (last.symbol != nullptr) {
    look.meaning = last.symbol->namesType() ? NameLook::Meaning::Type : NameLook::Meaning::Value;
  } else if (isBuiltinType(word)) {
    look.meaning = NameLook::Meaning::Type;
  } else if (isBuiltinVariable(word) && look.parts.size() == 1) {
    look.meaning = NameLook::Meaning::Value;
  }
  return look;
}

Expr* Parser::name(bool typeExpected) {
  const std::uint32_t begin = in_.at();
  const NameLook look = lookName(begin, typeExpected);
  if (look.parts.empty()) in_.failExpecting(typeExpected ? "a type" : "an expression");
  Expr* result = nullptr;
  for (const NameLook::Part& part : look.parts) {
    in_.moveTo(part.token + 1);
    // Namespaces and enums are done with, and an unknown qualifier says nothing. Only a type leads on.
    const Symbol* outer = result != nullptr ? result->symbol : nullptr;
    const bool inType = result != nullptr &&
                        (result->kind == ExprKind::Scoped || (outer != nullptr && outer->namesType() &&
                                                              (outer->record != nullptr || outer->members == nullptr)));
    if (inType) {
      result = node(ExprKind::Scoped, begin, result);
      result->text = in_.token(part.token).text;
    } else {
      result = firstNamePart(part, begin, result != nullptr);
    }
    if (part.hasArguments) result->items = templateArguments();
    result->span = in_.since(begin);
  }
  return result;
}

Expr* Parser::firstNamePart(const NameLook::Part& part, std::uint32_t begin, bool qualified) {
  Expr* result = node(ExprKind::Name, begin);
  result->text = in_.token(part.token).text;
  result->symbol = part.symbol;
  result->qualified = qualified;
  if (part.symbol != nullptr) {
    if (part.symbol->variable != nullptr) ++part.symbol->variable->uses;
  } else if (isBuiltinType(result->text)) {
    result->kind = ExprKind::BuiltinType;
  } else if (!qualified) {
    unboundNames_.push_back(result);
  }
  return result;
}

// template-arguments = "<" (type-or-expression ("," type-or-expression)*)? ">"
std::vector<const Expr*> Parser::templateArguments() {
  const auto level = deeper();
  const Scoped inside(inAngles_, true);
  std::vector<const Expr*> found;
  in_.expect("<");
  while (!in_.accept(">")) {
    if (!found.empty()) in_.expect(",");
    found.push_back(typeOrExpression());
    if (in_.sees("...")) in_.refuse("a parameter pack");
  }
  return found;
}

const Expr* Parser::typeOrExpression() {
  const NameLook look = lookName(in_.at(), false);
  const std::uint32_t after = look.parts.empty() ? in_.at() + 1 : look.end;
  const bool constructs = constructsAt(in_, after);
  const bool pointsToUnknown =
      in_.token(after).is("*") && (in_.token(after + 1).is(">") || in_.token(after + 1).is(","));
  const bool isType = (startsType(in_.at()) && (!constructs || in_.sees("decltype"))) || pointsToUnknown;
  return isType ? typeName() : assignment();
}

/// The value that -D gives a name, if it gives one.
const Expr* Parser::definitionOf(std::string_view word) {
  const auto found = source_.definitions.find(word);
  if (found == source_.definitions.end()) return nullptr;
  const Scoped elsewhere(in_, Cursor(source_.stream, found->second));
  const Scoped outside(inAngles_, false);
  try {
    const Expr* value = assignment();
    if (!in_.atEnd()) in_.failExpecting("one value");
    return value;
  } catch (const Unreadable& failure) {
    throw Fatal(DiagnosticCode::Setting, "-D " + std::string(word) + ": " + failure.what(), failure.range);
  }
}

bool Parser::startsType(std::uint32_t at) const {
  const std::string_view word = in_.token(at).text;
  if (isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word) || word == "auto" ||
      word == "decltype")
    return true;
  return lookName(at, false).meaning == NameLook::Meaning::Type;
}

bool Parser::startsDeclaration() const {
  if (in_.sees("[") && in_.sees("[", 1)) return true;
  const NameLook look = lookName(in_.at(), true);
  if (look.parts.empty())
    return startsType(in_.at()) && (!isTypeKeyword(in_.peek().text) || !constructsAt(in_, in_.at() + 1));
  const Token& next = in_.token(look.end);
  switch (look.meaning) {
    case NameLook::Meaning::Value:
      return false;
    case NameLook::Meaning::Unknown:
      return declaresWithUnknownType(look.end);
    case NameLook::Meaning::Type:
      break;
  }
  if (next.is("(")) return !constructsAt(in_, look.end);
  return next.isIdentifier() || next.is("*") || next.is("&") || next.is("&&");
}

/// `Foo x` and `Foo* x = ...` declare; `N * lane` does not.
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

/// At a `(`.
bool Parser::startsCast() const {
  const std::uint32_t first = in_.at() + 1;
  const NameLook look = lookName(first, true);
  if (look.parts.empty() && !startsType(first)) return false;
  if (look.meaning == NameLook::Meaning::Value) return false;
  std::uint32_t at = look.parts.empty() ? first + 1 : look.end;
  if (look.parts.empty() || look.meaning == NameLook::Meaning::Type) {
    return !constructsAt(in_, at) || in_.token(first).is("decltype");
  }
  while (in_.token(at).is("*") || in_.token(at).is("&") || isSpecifier(in_.token(at).text)) ++at;
  if (!in_.token(at).is(")")) return false;
  const Token& next = in_.token(at + 1);
  return at > look.end || isName(next) || next.kind == TokenKind::Number;
}

}  // namespace bankscope::script
