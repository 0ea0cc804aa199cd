
#include <fmt/format.h>

#include "script/lex/word_list.h"
#include "script/syntax/parser.h"
#include "script/syntax/words.h"
#include "script/types/builtin_types.h"

namespace bankscope::script {
namespace {

bool isTemplate(const Symbol& symbol) {
  if (symbol.record != nullptr) return !symbol.record->scope->descriptor->parameters.empty();
  return symbol.templateDescriptor != nullptr || symbol.kind == Symbol::Kind::Function;
}

}  // namespace

bool Parser::isUndeclared(const Token& token) const {
  return isName(token) && scope_->lookUp(token.text) == nullptr && !isBuiltinVariable(token.text) &&
         !isBuiltinType(token.text) && !source_.definitions.contains(token.text);
}

std::optional<std::uint32_t> Parser::afterTemplateArguments(std::uint32_t open, const Symbol* symbol,
                                                            NameContext context) const {
  if (!in_.token(open).is("<") || (symbol != nullptr && !isTemplate(*symbol))) return std::nullopt;
  const bool certain = symbol != nullptr || context == NameContext::Type;
  if (!certain && isBuiltinVariable(in_.token(open - 1).text)) return std::nullopt;
  const std::optional<std::uint32_t> end = in_.afterAngles(open, certain);
  if (!end || certain) return end;
  const Token& next = in_.token(*end);
  if (next.is("(") || next.is("::") || next.is("{") || next.is("<<") || next.is(")") || next.is(";") || next.is(","))
    return end;
  // No operand starts with one of these, so the `>` before it is no comparison.
  if (WordList{"] } : ? / % == != && || | ^"}.has(next.text) || (next.is("*") && in_.token(open - 2).is("::")))
    return end;
  return next.is(">") && inAngles_ ? end : std::nullopt;
}

// name = "::"? (NAME template-arguments? "::" "template"?)* NAME template-arguments?
Parser::NameLookahead Parser::peekName(std::uint32_t at, NameContext context) const {
  NameLookahead ahead{.end = at};
  const bool fromTop = in_.token(at).is("::");
  if (fromTop) ++at;
  while (isName(in_.token(at))) {
    const std::string_view word = in_.token(at).text;
    NameLookahead::Part part{.token = at++};
    if (ahead.parts.empty()) {
      part.symbol = (fromTop ? program_.fileScope : scope_)->lookUp(word);
    } else if (const Symbol* outer = ahead.parts.back().symbol; outer != nullptr && outer->members != nullptr) {
      part.symbol = outer->members->member(word);
    }
    if (const auto end = afterTemplateArguments(at, part.symbol, context)) {
      part.hasArguments = true;
      at = *end;
    }
    ahead.parts.push_back(part);
    ahead.end = at;
    if (!in_.token(at).is("::")) break;
    at += in_.token(at + 1).is("template") ? 2 : 1;
  }
  if (ahead.parts.empty()) return ahead;
  const NameLookahead::Part& last = ahead.parts.back();
  const std::string_view word = in_.token(last.token).text;
  if (last.symbol != nullptr) {
    ahead.kind = last.symbol->namesType() ? NameLookahead::Kind::Type : NameLookahead::Kind::Value;
  } else if (isBuiltinType(word)) {
    ahead.kind = NameLookahead::Kind::Type;
  } else if (isBuiltinVariable(word) && ahead.parts.size() == 1) {
    ahead.kind = NameLookahead::Kind::Value;
  }
  return ahead;
}

Expr* Parser::name(NameContext context) {
  const std::uint32_t begin = in_.at();
  const NameLookahead ahead = peekName(begin, context);
  if (ahead.parts.empty()) in_.failExpecting(context == NameContext::Type ? "a type" : "an expression");
  Expr* result = nullptr;
  for (const NameLookahead::Part& part : ahead.parts) {
    in_.moveTo(part.token + 1);
    // `peekName` has resolved namespaces and enums already, and an unknown qualifier tells us nothing. Only a member of
    // a type needs a node, since the type may depend on template arguments.
    const Symbol* outer = result != nullptr ? result->symbol : nullptr;
    const bool inType = result != nullptr &&
                        (result->kind == ExprKind::Scoped || (outer != nullptr && outer->namesType() &&
                                                              (outer->record != nullptr || outer->members == nullptr)));
    if (inType) {
      result = node(ExprKind::Scoped, begin, result);
      result->text = in_.token(part.token).text;
    } else {
      result = firstNamePart(part, begin, part.token != begin);
    }
    if (part.hasArguments) result->items = templateArguments();
    result->hasAngles = part.hasArguments;
    result->span = in_.since(begin);
  }
  return result;
}

Expr* Parser::firstNamePart(const NameLookahead::Part& part, std::uint32_t begin, bool qualified) {
  Expr* result = node(ExprKind::Name, begin);
  result->text = in_.token(part.token).text;
  result->symbol = part.symbol;
  result->qualified = qualified;
  if (part.symbol != nullptr && part.symbol->kind == Symbol::Kind::Inherited) {
    result->kind = ExprKind::Scoped;
    result->left = part.symbol->definition->left;
    result->symbol = nullptr;
    if (result->left == nullptr) result->kind = ExprKind::Name;
    return result;
  }
  if (part.symbol != nullptr) {
    if (part.symbol->variable != nullptr) ++part.symbol->variable->uses;
    if (part.symbol->kind == Symbol::Kind::Function && !qualified)
      result->symbol = withOverloadsOfOtherNamespaces(*part.symbol);
  } else if (isBuiltinType(result->text)) {
    result->kind = ExprKind::BuiltinType;
    return result;
  } else if (!qualified && !program_.lostNames.contains(result->text)) {
    unboundNames_.push_back(result);
  }
  if (!qualified) noteOuterName(*result);
  return result;
}

/// Several namespaces may offer a function's name at once, through `using namespace`. This joins their overloads.
Symbol* Parser::withOverloadsOfOtherNamespaces(Symbol& found) {
  std::vector<Symbol*> others;
  scope_->lookUp(found.name, &others);
  if (others.empty()) return &found;
  Symbol& all = program_.symbols.emplace_back(
      Symbol{.kind = found.kind, .name = found.name, .token = found.token, .descriptor = found.descriptor});
  importOverloads(all, found);
  for (Symbol* other : others) importOverloads(all, *other);
  return &all;
}

/// Adds a name to the `outerNames` of each struct around it that does not declare it.
void Parser::noteOuterName(Expr& use) {
  for (Scope* scope = scope_; scope != nullptr && !scope->names.contains(use.text); scope = scope->outer) {
    if (scope->record != nullptr && scope->record->isDefined) scope->record->outerNames.push_back(&use);
  }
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

/// Parses the value that -D gives a name. Returns null if it gives none.
const Expr* Parser::definitionOf(std::string_view word) {
  const auto found = source_.definitions.find(word);
  if (found == source_.definitions.end()) return nullptr;
  const Scoped elsewhere(in_, Cursor(source_.stream, found->second));
  const Scoped outside(inAngles_, false);
  try {
    const Expr* value = assignment();
    if (!in_.atEnd()) in_.failExpecting("one value");
    return value;
  } catch (const ParseFailure& failure) {
    throw Fatal(DiagnosticCode::Setting, fmt::format("-D {}: {}", word, failure.what()), failure.range);
  }
}

const Expr* Parser::typeOrExpression() { return startsTypeArgument(in_.at()) ? typeName() : assignment(); }

}  // namespace bankscope::script
