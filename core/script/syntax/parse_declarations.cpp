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
  if (explicitInstantiation()) return result;
  templateHeaders();
  if (in_.sees("using") || in_.sees("namespace")) {
    usingDeclaration();
    return result;
  }
  if (record_ != nullptr ? specialMember(*record_) : !insideFunction() && constructorOutside()) return result;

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
  if (result->variables.empty() && !found.isTypedef && unnamedRecordOf(*found.type) != nullptr) {
    if (record_ == nullptr) in_.refuse("an anonymous union outside a struct");
    record_->fields.push_back(&program_.variables.emplace_back(Variable{.nameToken = begin, .type = found.type}));
    scope_->borrow(*found.type->symbol->members);
  }
  endStatement();
  return result;
}

void Parser::typeAlias(const Specifiers& found, const Declarator& declared) {
  if (found.alignment != nullptr || found.decorated) in_.refuse("a typedef that may change an alignment");
  declareAlias(declared.name, declared.token, declared.type);
  if (Record* unnamed = unnamedRecordOf(*declared.type)) unnamed->name = declared.name;
  if (declared.type->kind == ExprKind::EnumType && declared.type->symbol->name.empty())
    declared.type->symbol->enumeration->name = declared.name;
}

void Parser::declareAlias(std::string_view word, std::uint32_t token, const Expr* definition) {
  Symbol* alias = declareTemplated(Symbol::Kind::Alias, word, token);
  alias->definition = definition;
  alias->testsExpression = definition->testsExpression();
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

// using = "using" ("namespace" name | NAME "=" type | "typename"? name) ";" | "namespace" NAME "=" name ";"
void Parser::usingDeclaration() {
  const bool namespaceAlias = in_.take().is("namespace");
  if (in_.sees("enum")) in_.refuse("'using enum'");
  const bool nominates = in_.accept("namespace");
  const std::uint32_t token = in_.at();
  const bool aliases = in_.peek().isIdentifier() && in_.sees("=", 1);
  if (aliases) in_.moveTo(token + 2);
  if (aliases && !namespaceAlias) {
    declareAlias(in_.token(token).text, token, typeName());
  } else if (const bool isType = in_.accept("typename"); record_ != nullptr) {
    inheritName(isType);
  } else {
    const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
    if (ahead.parts.empty()) in_.failExpecting("a name");
    in_.moveTo(ahead.end);
    if (Symbol* target = ahead.parts.back().symbol) {
      if (!nominates) bringIn(aliases ? in_.token(token).text : target->name, *target);
      if (nominates && target->members != nullptr) scope_->nominate(*target->members);
    }
  }
  endStatement();
}

/// Reads the rest of `using Base::name` in a struct. What the name means is known only once the base is.
void Parser::inheritName(bool isType) {
  const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
  if (ahead.parts.size() < 2) in_.failExpecting("a member of a base");
  const std::uint32_t token = ahead.parts.back().token;
  const std::string_view word = in_.token(token).text;
  if (word == "operator") in_.refuse("an operator that is brought in by 'using'");
  const Expr* target = name(NameContext::Type);
  if (in_.token(ahead.parts[ahead.parts.size() - 2].token).is(word) ||
      (record_->base != nullptr && word == record_->base->text)) {
    record_->lostConstructor = true;
  } else if (isType || ahead.kind == NameLookahead::Kind::Type) {
    declareAlias(word, token, target);
  } else if (const auto own = scope_->names.find(word); own != scope_->names.end()) {
    own->second->withInherited = true;
  } else {
    declare(*scope_, Symbol::Kind::Inherited, word, token)->definition = target;
  }
}

/// Makes `target` visible here under `name`, for a `using` declaration. Functions are added to any overloads that the
/// name already has.
void Parser::bringIn(std::string_view name, Symbol& target) {
  if (target.kind != Symbol::Kind::Function) {
    scope_->names[name] = &target;
    return;
  }
  const auto known = scope_->names.find(name);
  const bool adds = known != scope_->names.end() && known->second->kind == Symbol::Kind::Function;
  Symbol* own = adds ? known->second : declare(*scope_, Symbol::Kind::Function, name, target.token);
  own->descriptor = target.descriptor;
  importOverloads(*own, target, isInPrelude() ? 0 : static_cast<std::uint32_t>(program_.exprs.size()));
}

void Parser::importOverloads(Symbol& into, Symbol& from, std::uint32_t visibleFrom) {
  if (&into == &from) return;
  for (const Function* function : from.overloads) {
    if (std::ranges::find(into.overloads, function) != into.overloads.end()) continue;
    into.overloads.push_back(function);
    const std::uint32_t visibility = std::max(visibleFrom, from.visibilityOf(*function));
    if (visibility != function->visibleFrom) into.imported.emplace_back(function, visibility);
  }
  into.partlyLost |= from.partlyLost;
  from.importers.push_back(&into);
}

/// Declares an alias or a variable. Under a template header, its name is visible in the scope around the header, and
/// its value is held in the template's frame.
Symbol* Parser::declareTemplated(Symbol::Kind kind, std::string_view name, std::uint32_t token) {
  Symbol* symbol = declare(*scope_, kind, name, token);
  symbol->lazy = kind == Symbol::Kind::Alias || !scope_->local;
  if (template_ != nullptr) {
    symbol->partlyLost = template_->outer->lostNames.contains(name);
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
                                                            .deviceMemory = found.deviceMemory && !found.shared,
                                                            .inConstantMemory = found.inConstantMemory,
                                                            .isConstexpr = found.isConstexpr,
                                                            .isStatic = found.isStatic,
                                                            .isMutable = found.isMutable});
  const bool isField = record_ != nullptr && !found.isStatic;
  if (isField && in_.accept(":")) {
    assignment();
    record_->readable = false;
  }
  // The initializer is parsed before the name is declared, unlike in C++. So no variable can depend on itself, as in
  // `int n = n;`.
  const std::size_t firstExpr = program_.exprs.size();
  {
    const bool inOwner = declared.owner != nullptr && !declared.owner->encloses(*scope_);
    const Scoped inside(scope_, inOwner ? declared.owner : scope_);
    initializer(made);
  }
  refuseUnmodelled(found, made, firstExpr);
  if (declared.owner != nullptr) {
    // This defines a static member outside its struct, so give the member this value.
    if (template_ != nullptr) in_.refuse("a variable template that is defined outside its scope");
    const Symbol* member = declared.owner->member(declared.name);
    if (member != nullptr && member->variable != nullptr && made.constant && made.initializer != nullptr)
      member->variable->initializer = made.initializer;
    return &made;
  }
  if (!declared.pattern.empty()) {
    Symbol* special = declare(*scope_, Symbol::Kind::Variable, "", declared.token);
    special->lazy = true;
    special->pattern = declared.pattern;
    special->testsExpression = std::ranges::any_of(special->pattern, &Expr::testsExpression);
    special->standFor(made);
    if (Symbol* general = scope_->lookUp(declared.name)) general->specializations.push_back(special);
    return &made;
  }
  Symbol* symbol =
      declareTemplated(isField ? Symbol::Kind::Field : Symbol::Kind::Variable, declared.name, declared.token);
  symbol->standFor(made);
  if (isField) {
    record_->fields.push_back(&made);
    record_->plain &= !hidesMembers_ && made.initializer == nullptr;
  }
  if (!isField && (made.constant || !scope_->local)) {
    if (const Expr* value = definitionOf(made.name)) made.initializer = value;
  }
  return &made;
}

/// Refuses a variable whose declaration may mean something else than it seems to. Its initializer is made of the
/// expressions from `firstExpr` on.
void Parser::refuseUnmodelled(const Specifiers& found, const Variable& variable, std::size_t firstExpr) {
  if (record_ != nullptr && !found.isStatic && (found.packed || found.decorated)) record_->readable = false;
  if (!insideFunction()) return;
  if (found.decorated && !variable.shared && variable.initializer == nullptr)
    in_.refuse("a variable with a macro that is not defined here, which may put it in shared memory");
  for (std::size_t id = firstExpr; id < program_.exprs.size(); ++id) {
    const Expr& use = program_.exprs[id];
    const bool outer = use.symbol != nullptr && use.text == variable.name && use.symbol == scope_->lookUp(use.text);
    if (outer && use.kind == ExprKind::Name && !use.qualified && !use.symbol->namesType() &&
        use.span.begin > variable.nameToken)
      in_.refuse("a variable that is named in its own initializer");
  }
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
    values->bracketed = true;
    variable.initializer = values;
    variable.writtenValue = {begin + 1, in_.at() - 1};
  }
}

/// Expects a `;`, except at the very end of the script, so that an index expression needs none.
void Parser::endStatement() {
  if (!in_.atEnd() || insideFunction()) in_.expect(";");
}

}  // namespace bankscope::script
