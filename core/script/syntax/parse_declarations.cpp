#include <algorithm>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

Record* unnamedRecordOf(const Expr& type) {
  return type.symbol != nullptr && type.symbol->name.empty() ? type.symbol->record : nullptr;
}

}  // namespace

// declaration = template-header* (using | specifiers (function | bindings | declarator initializer? ("," ...)*)? ";")
Stmt* Parser::declaration() {
  const std::uint32_t begin = in_.at();
  Stmt* result = node(StmtKind::Declaration);
  const Scoped restoreScope(scope_, scope_);
  const Scoped<Scope*> restoreTemplate(template_, nullptr);
  while (in_.accept("template")) {
    if (!in_.sees("<")) in_.refuse("an explicit instantiation");
    if (template_ == nullptr) scope_ = template_ = newFrameScope();
    templateHeader();
  }
  if (in_.sees("using") || in_.sees("namespace")) {
    usingDeclaration();
    return result;
  }
  if (record_ != nullptr ? specialMember(*record_) : template_ != nullptr && constructorOutside()) return result;

  Specifiers found = specifiers();
  if (found.type->kind == ExprKind::Auto && startsBindings()) {
    result->variables = bindings(found);
    return result;
  }
  for (bool more = !in_.sees(";"); more; more = in_.accept(",")) {
    Specifiers own = found;
    const Declarator declared = declarator(found.type, own);
    if (declared.name.empty()) in_.failExpecting("a name");
    if (in_.sees("(") && startsParameters()) {
      function(own, declared, begin);
      return result;
    }
    if (own.isTypedef) {
      typeAlias(own, declared);
    } else {
      result->variables.push_back(variable(own, declared));
    }
  }
  if (record_ != nullptr && result->variables.empty() && !found.isTypedef && unnamedRecordOf(*found.type) != nullptr) {
    record_->fields.push_back(&program_.variables.emplace_back(Variable{.nameToken = begin, .type = found.type}));
    scope_->borrow(*found.type->symbol->members);
  }
  endStatement();
  return result;
}

void Parser::typeAlias(const Specifiers& found, const Declarator& declared) {
  if (found.alignment != nullptr) in_.refuse("a typedef that changes an alignment");
  declareTemplated(Symbol::Kind::Alias, declared.name, declared.token)->definition = declared.type;
  if (Record* unnamed = unnamedRecordOf(*declared.type)) unnamed->name = declared.name;
}

// bindings = ("&" | "&&")? "[" NAME ("," NAME)* "]" initializer ";"
// Returns an unnamed variable for the whole object, and then a reference to each of its parts.
std::vector<const Variable*> Parser::bindings(Specifiers& found) {
  const Expr* type = pointers(found.type, found);
  const std::uint32_t open = in_.at();
  std::vector<std::uint32_t> names;
  for (bool more = in_.accept("["); more; more = in_.accept(",")) {
    if (!isName(in_.peek())) in_.failExpecting("a name");
    names.push_back(in_.at());
    in_.take();
  }
  in_.expect("]");
  Variable* whole = impliedVariable("", open, type, nullptr);
  initializer(*whole);
  if (whole->initializer == nullptr) in_.failExpecting("'='");
  std::vector<const Variable*> variables{whole};
  for (const std::uint32_t token : names) {
    Expr* part = node(ExprKind::Part, token, useOf(*whole));
    part->span = TokenSpan::of(token);
    part->number.integer = variables.size() - 1;
    variables.push_back(impliedVariable(in_.token(token).text, token, anyReference(token), part));
  }
  endStatement();
  return variables;
}

// template-header = "template" "<" (template-parameter ("," template-parameter)*)? ">"
void Parser::templateHeader() {
  const Scoped inside(inAngles_, true);
  const Scoped<Scope*> unclaimed(template_, nullptr);
  in_.expect("<");
  for (bool first = true; !in_.accept(">"); first = false) {
    if (!first) in_.expect(",");
    const TemplateParameter parameter = templateParameter();
    scope_->descriptor->parameters.push_back(parameter);
  }
}

// template-parameter = (("class" | "typename") NAME? | specifiers declarator) ("=" type-or-expression)?
TemplateParameter Parser::templateParameter() {
  if (in_.sees("template")) in_.refuse("a template as a template's parameter");
  TemplateParameter parameter;
  const bool isType = (in_.sees("class") || in_.sees("typename")) && !in_.sees("::", 2) && !in_.sees("<", 2);
  Declarator declared{.token = in_.at()};
  if (isType) {
    in_.take();
    if (in_.sees("...")) in_.refuse("a parameter pack");
    declared.token = in_.at();
    if (in_.peek().isIdentifier()) declared.name = in_.take().text;
  } else {
    Specifiers found = specifiers();
    declared = declarator(found.type, found);
    parameter.type = declared.type;
  }
  if (in_.accept("=")) parameter.defaultArgument = isType ? typeName() : assignment();
  parameter.symbol =
      declare(*scope_, isType ? Symbol::Kind::TypeParameter : Symbol::Kind::Variable, declared.name, declared.token);
  return parameter;
}

// using = "using" ("namespace" name | NAME "=" type | name) ";" | "namespace" NAME "=" name ";"
void Parser::usingDeclaration() {
  const bool namespaceAlias = in_.take().is("namespace");
  const bool borrows = in_.accept("namespace");
  const std::uint32_t token = in_.at();
  const bool aliases = in_.peek().isIdentifier() && in_.sees("=", 1);
  if (aliases) in_.moveTo(token + 2);
  if (aliases && !namespaceAlias) {
    const Expr* definition = typeName();
    declareTemplated(Symbol::Kind::Alias, in_.token(token).text, token)->definition = definition;
  } else {
    in_.accept("typename");
    const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
    if (ahead.parts.empty()) in_.failExpecting("a name");
    in_.moveTo(ahead.end);
    if (Symbol* target = ahead.parts.back().symbol) {
      if (!borrows) bringIn(aliases ? in_.token(token).text : target->name, *target);
      if (borrows && target->members != nullptr) scope_->borrow(*target->members);
    }
  }
  endStatement();
}

/// Makes `target` visible here under `name`, for a `using` declaration. Functions are added to any overloads that the
/// name already has.
void Parser::bringIn(std::string_view name, Symbol& target) {
  Symbol*& known = scope_->names[name];
  if (known == nullptr || known->overloads.empty() || target.overloads.empty()) {
    known = &target;
    return;
  }
  // Copy the symbol before adding to it, since it may belong to another namespace.
  known = &program_.symbols.emplace_back(*known);
  for (const Function* function : target.overloads) {
    if (std::ranges::find(known->overloads, function) == known->overloads.end()) known->overloads.push_back(function);
  }
}

/// Declares an alias or a variable. Under a template header, its name is visible in the scope around the header, and
/// its value is held in the template's frame.
Symbol* Parser::declareTemplated(Symbol::Kind kind, std::string_view name, std::uint32_t token) {
  Symbol* symbol = declare(*scope_, kind, name, token);
  symbol->lazy = kind == Symbol::Kind::Alias || !scope_->local;
  if (template_ != nullptr) {
    symbol->templateDescriptor = template_->descriptor;
    template_->outer->names[name] = symbol;
  }
  return symbol;
}

Variable* Parser::variable(const Specifiers& found, const Declarator& declared) {
  Variable& made = program_.variables.emplace_back(Variable{.name = declared.name,
                                                            .nameToken = declared.token,
                                                            .type = declared.type,
                                                            .alignment = found.alignment,
                                                            .shared = found.shared,
                                                            .external = found.external,
                                                            .constant = found.isConstexpr || declared.type->constant,
                                                            .deviceMemory = found.deviceMemory && !found.shared});
  const bool isField = record_ != nullptr && !found.isStatic;
  if (isField && in_.accept(":")) {
    assignment();
    record_->readable = false;
  }
  // The initializer is parsed before the name is declared, unlike in C++. So no variable can depend on itself, as in
  // `int n = n;`.
  initializer(made);
  if (declared.owner != nullptr) {
    // This defines a static member outside its struct. Give the member this value, unless it depends on a template.
    const Symbol* member = declared.owner->member(declared.name);
    if (member != nullptr && member->variable != nullptr && made.constant && made.initializer != nullptr &&
        template_ == nullptr)
      member->variable->initializer = made.initializer;
    return &made;
  }
  if (!declared.pattern.empty()) {
    Symbol* special = declare(*scope_, Symbol::Kind::Variable, "", declared.token);
    special->lazy = true;
    special->pattern = declared.pattern;
    special->standFor(made);
    if (Symbol* general = scope_->lookUp(declared.name)) general->specializations.push_back(special);
    return &made;
  }
  Symbol* symbol =
      declareTemplated(isField ? Symbol::Kind::Field : Symbol::Kind::Variable, declared.name, declared.token);
  symbol->standFor(made);
  if (isField) record_->fields.push_back(&made);
  if (!isField && (made.constant || !scope_->local)) {
    if (const Expr* value = definitionOf(made.name)) made.initializer = value;
  }
  return &made;
}

// initializer = "=" assignment | initializer-list | "(" arguments ")"
void Parser::initializer(Variable& variable) {
  const std::uint32_t begin = in_.at();
  if (in_.accept("=")) {
    variable.initializer = assignment();
    variable.writtenValue = in_.since(begin + 1);
  } else if (in_.sees("(") || in_.sees("{")) {
    Expr* values = node(ExprKind::List, begin);
    values->items = arguments(in_.take().is("(") ? ")" : "}");
    values->span.end = in_.at();
    variable.initializer = values;
    variable.writtenValue = {begin + 1, in_.at() - 1};
  }
}

/// Expects a `;`, except at the very end of the script, so that an index expression needs none.
void Parser::endStatement() {
  if (!in_.atEnd() || insideFunction()) in_.expect(";");
}

}  // namespace bankscope::script
