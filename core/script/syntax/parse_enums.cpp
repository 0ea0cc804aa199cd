#include "script/syntax/parser.h"

namespace bankscope::script {

// enum-type = "enum" ("class" | "struct")? NAME? (":" type)? ("{" enumerators "}")?
Expr* Parser::enumType() {
  const std::uint32_t begin = in_.at();
  in_.take();
  const bool scoped = in_.accept("class") || in_.accept("struct");
  const std::uint32_t token = in_.at();
  if (in_.peek().isIdentifier() && !in_.sees("{", 1) && !in_.sees(":", 1)) return name(NameContext::Type);
  const std::string_view word = in_.peek().isIdentifier() ? in_.take().text : "";
  const bool fixed = scoped || in_.sees(":");
  Expr* type = in_.accept(":") ? specifiers().type : node(ExprKind::BuiltinType, begin);
  if (type->text.empty() && type->kind == ExprKind::BuiltinType) type->text = "int";
  Symbol* alias = declare(*scope_, Symbol::Kind::Alias, word, token);
  alias->lazy = true;
  alias->definition = type;
  alias->members = newScope();
  if (in_.accept("{")) enumerators(*alias->members, type);
  for (const auto& named : alias->members->names) {
    if (Variable* enumerator = named.second->variable) enumerator->widens = !fixed;
  }
  if (!scoped) scope_->names.insert(alias->members->names.begin(), alias->members->names.end());
  return type;
}

// enumerators = (NAME ("=" assignment)? ","?)*
void Parser::enumerators(Scope& scope, const Expr* type) {
  const Scoped inside(scope_, &scope);
  const Expr* lastGiven = integerLiteral(0, "int", in_.at());
  for (std::uint64_t since = 0; !in_.accept("}"); ++since) {
    if (!in_.peek().isIdentifier()) in_.failExpecting("a name");
    const std::uint32_t token = in_.at();
    Variable& made = program_.variables.emplace_back(
        Variable{.name = in_.take().text, .nameToken = token, .type = type, .constant = true});
    if (in_.sees("=")) initializer(made);
    if (const Expr* value = definitionOf(made.name)) made.initializer = value;
    if (made.initializer != nullptr) {
      lastGiven = made.initializer;
      since = 0;
    } else {
      made.initializer = operation(Operator::Add, token, lastGiven, integerLiteral(since, "int", token));
    }
    Symbol* symbol = declare(scope, Symbol::Kind::Variable, made.name, token);
    symbol->lazy = true;
    symbol->standFor(made);
    if (!in_.sees("}")) in_.expect(",");
  }
}

}  // namespace bankscope::script
