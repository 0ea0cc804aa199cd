#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {

// tagged-type = record-type | enum-type
Expr* Parser::taggedType() {
  const std::uint32_t begin = in_.at();
  const Token& tag = in_.take();
  return tag.is("enum") ? enumType(begin) : recordType(begin, tag.is("union"));
}

// record-type = TAG attribute* (NAME template-arguments?)? "final"? base-clause? record-body? attribute*
Expr* Parser::recordType(std::uint32_t begin, bool isUnion) {
  Specifiers attributes;
  while (attribute(attributes)) {
  }
  const std::uint32_t token = in_.at();
  const Token& after = in_.token(lookName(token, true).end);
  const bool hasBody = after.is("{") || after.is(":") || after.is("final");
  if (!hasBody && (!after.is(";") || scope_->lookUp(in_.peek().text) != nullptr)) return name(true);

  Symbol* symbol = nullptr;
  Record* record = recordNamed(symbol, in_.peek().isIdentifier() ? in_.take().text : "", token);
  record->isUnion = isUnion;
  {
    const Scoped inside(scope_, record->scope);
    if (in_.sees("<")) record->pattern = templateArguments();
    in_.accept("final");
    if (in_.accept(":")) baseClause(*record);
    if (hasBody) recordBody(*record);
  }
  while (attribute(attributes)) {
  }
  record->alignment = attributes.alignment;
  record->packed = attributes.packed;
  Expr* type = node(ExprKind::Name, begin);
  type->text = symbol->name;
  type->symbol = symbol;
  return type;
}

/// Makes a struct, or a specialization of one if template arguments follow.
Record* Parser::recordNamed(Symbol*& symbol, std::string_view name, std::uint32_t token) {
  Scope* own = std::exchange(template_, nullptr);
  if (own != nullptr) scope_ = own->outer;
  Record& record = program_.records.emplace_back(Record{.name = name, .scope = own != nullptr ? own : newScope(true)});
  symbol = in_.sees("<") ? scope_->lookUp(name) : scope_->member(name);
  if (symbol != nullptr && symbol->record != nullptr && in_.sees("<")) {
    symbol->record->specializations.push_back(&record);
    return &record;
  }
  if (symbol == nullptr || symbol->record == nullptr || symbol->record->readable) {
    symbol = declare(*scope_, Symbol::Kind::Record, name, token);
  } else {
    record.specializations = symbol->record->specializations;
  }
  symbol->record = &record;
  symbol->members = record.scope;
  return &record;
}

// base-clause = ":" ACCESS? name
void Parser::baseClause(Record& record) {
  while (in_.accept("public") || in_.accept("private") || in_.accept("protected")) {
  }
  record.base = name(true);
  if (in_.sees(",")) in_.refuse("a struct with several bases");
  const Symbol* base = record.base->symbol;
  if (base != nullptr && base->members != nullptr) record.scope->borrow(*base->members);
}

// record-body = "{" record-member* "}"
void Parser::recordBody(Record& record) {
  const Scoped inside(record_, &record);
  const Scoped<Function*> outsideFunction(function_, nullptr);
  const Scoped outside(inAngles_, false);
  const Scoped ownBodies(laterBodies_, {});
  record.readable = true;
  in_.expect("{");
  while (!in_.accept("}")) {
    if (in_.atEnd()) in_.failExpecting("'}'");
    recordMember(record);
  }
  const std::uint32_t end = in_.at();
  for (const LaterBody& later : std::exchange(laterBodies_, {})) {
    const Scoped own(scope_, later.function->scope);
    in_.moveTo(later.token);
    try {
      functionBody(*later.function);
    } catch (const Unreadable& failure) {
      later.function->body = skipped(later.token, failure);
    }
  }
  in_.moveTo(end);
}

// record-member = ";" | ACCESS ":" | declaration
void Parser::recordMember(Record& record) {
  const std::uint32_t begin = in_.at();
  if (in_.accept(";")) return;
  if (in_.peek().isIdentifier() && in_.sees(":", 1)) {
    in_.moveTo(begin + 2);
    return;
  }
  if (in_.sees("static_assert") || in_.sees("friend")) {
    in_.skipStatement(begin);
    return;
  }
  try {
    declaration();
  } catch (const Unreadable& failure) {
    // A member function that is lost does not move the others, but a lost field does.
    const auto tokens = source_.stream.in(skipped(begin, failure)->span);
    const auto harmless = [](const Token& token) { return token.is("(") || token.is("using") || token.is("static"); };
    if (std::ranges::none_of(tokens, harmless)) record.readable = false;
  }
}

// special-member = qualifier* ("~"? RECORD-NAME | "operator" type) function
bool Parser::specialMember(Record& record) {
  const std::uint32_t begin = in_.at();
  Specifiers found;
  while (qualifier(found)) {
  }
  if (looksLikeMacro(in_.peek().text) && isUndeclared(in_.peek())) in_.take();
  const bool destroys = in_.accept("~");
  Declarator declared{.token = in_.at()};
  if (in_.sees(record.name) && in_.sees("(", 1) && !record.name.empty()) {
    in_.take();
    const Function* made = function(found, declared, begin);
    if (!destroys) record.constructors.push_back(made);
    // Destructors are not run, so an object with one that may reach memory cannot be followed.
    if (destroys && std::ranges::any_of(source_.stream.in(made->span),
                                        [](const Token& token) { return token.is("[") || token.is("*"); }))
      record.readable = false;
    return true;
  }
  if (in_.accept("operator")) {
    Specifiers target = specifiers();
    declared.type = pointers(target.type, target);
    record.conversions.push_back(function(found, declared, begin));
    return true;
  }
  in_.moveTo(begin);
  return false;
}

// enum-type = "enum" ("class" | "struct")? NAME? (":" type)? ("{" enumerators "}")?
Expr* Parser::enumType(std::uint32_t begin) {
  const bool scoped = in_.accept("class") || in_.accept("struct");
  const std::uint32_t token = in_.at();
  if (in_.peek().isIdentifier() && !in_.sees("{", 1) && !in_.sees(":", 1)) return name(true);
  const std::string_view word = in_.peek().isIdentifier() ? in_.take().text : "";
  Expr* type = in_.accept(":") ? specifiers().type : node(ExprKind::BuiltinType, begin);
  if (type->text.empty() && type->kind == ExprKind::BuiltinType) type->text = "int";
  Symbol* alias = declare(*scope_, Symbol::Kind::Alias, word, token);
  alias->lazy = true;
  alias->definition = type;
  alias->members = newScope(false);
  if (in_.accept("{")) enumerators(*alias->members, type);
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
      Expr* sum = node(ExprKind::Binary, token, lastGiven, integerLiteral(since, "int", token));
      sum->op = Operator::Add;
      made.initializer = sum;
    }
    Symbol* symbol = declare(scope, Symbol::Kind::Variable, made.name, token);
    symbol->lazy = true;
    symbol->variable = &made;
    made.symbol = symbol;
    if (!in_.sees("}")) in_.expect(",");
  }
}

}  // namespace bankscope::script
