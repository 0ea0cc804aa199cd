#include "script/syntax/parser.h"

namespace bankscope::script {

// enum-type = "enum" ("class" | "struct")? NAME? (":" type)? ("{" enumerators "}")? attribute*
Expr* Parser::enumType() {
  const std::uint32_t begin = in_.at();
  in_.take();
  const bool scoped = in_.accept("class") || in_.accept("struct");
  Specifiers attributes;
  while (attribute(attributes)) {
  }
  const std::uint32_t token = in_.at();
  const bool declares = in_.sees("{", 1) || in_.sees(":", 1) || (scoped && in_.sees(";", 1));
  if (in_.peek().isIdentifier() && !declares) return name(NameContext::Type);
  const std::string_view word = in_.peek().isIdentifier() ? in_.take().text : "";
  const Expr* underlying = in_.accept(":") ? specifiers().type : nullptr;

  // An enum may be declared before it is defined, and is then one type.
  const auto known = scope_->names.find(word);
  Symbol* symbol = known != scope_->names.end() ? known->second : nullptr;
  Expr* type = node(ExprKind::EnumType, begin);
  if (symbol == nullptr || symbol->enumeration == nullptr || !symbol->enumeration->enumerators.empty()) {
    symbol = declare(*scope_, Symbol::Kind::Alias, word, token);
    symbol->lazy = true;
    symbol->members = newScope();
    symbol->enumeration = &program_.enumerations.emplace_back(
        Enumeration{.name = word, .underlying = underlying, .scoped = scoped, .scope = symbol->members});
    Expr* definition = node(ExprKind::EnumType, begin);
    definition->symbol = symbol;
    symbol->definition = definition;
  }
  type->symbol = symbol;
  if (in_.accept("{")) enumerators(*symbol);
  while (attribute(attributes)) {
  }
  if (attributes.packed || attributes.alignment != nullptr) in_.refuse("an enum that is packed or aligned");
  if (!scoped) scope_->names.insert(symbol->members->names.begin(), symbol->members->names.end());
  return type;
}

// enumerators = (NAME attribute* ("=" assignment)? ","?)*
void Parser::enumerators(Symbol& enumeration) {
  const Scoped inside(scope_, enumeration.members);
  const Scoped outside(inAngles_, false);
  while (!in_.accept("}")) {
    if (!in_.peek().isIdentifier()) in_.failExpecting("a name");
    const std::uint32_t token = in_.at();
    Variable& made = program_.variables.emplace_back(Variable{.name = in_.take().text,
                                                              .nameToken = token,
                                                              .type = enumeration.definition,
                                                              .enumeration = enumeration.enumeration,
                                                              .constant = true});
    for (Specifiers ignored; attribute(ignored);) {
    }
    if (in_.sees("=")) initializer(made);
    if (const Expr* value = definitionOf(made.name)) made.initializer = value;
    Symbol* symbol = declare(*scope_, Symbol::Kind::Variable, made.name, token);
    symbol->lazy = true;
    symbol->standFor(made);
    enumeration.enumeration->enumerators.push_back(&made);
    if (!in_.sees("}")) in_.expect(",");
  }
}

}  // namespace bankscope::script
