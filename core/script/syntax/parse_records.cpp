#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

bool takesOwnKind(const Function& constructor, const Record& record) {
  if (constructor.parameters.size() != 1) return false;
  const Expr& type = *constructor.parameters.front()->type;
  return type.kind == ExprKind::ReferenceTo && type.left->text == record.name;
}

}  // namespace

// record-type = TAG attribute* (NAME template-arguments?)? "final"? base-clause? record-body? attribute*
Expr* Parser::recordType() {
  const std::uint32_t begin = in_.at();
  const Token& tag = in_.take();
  Specifiers attributes;
  while (attribute(attributes)) {
  }
  const std::uint32_t token = in_.at();
  const Token& after = in_.token(peekName(token, NameContext::Type).end);
  const bool hasBody = after.is("{") || after.is(":") || after.is("final");
  if (!hasBody && (!after.is(";") || scope_->lookUp(in_.peek().text) != nullptr)) return name(NameContext::Type);

  Symbol* symbol = nullptr;
  Record* record = recordNamed(symbol, in_.peek().isIdentifier() ? in_.take().text : "", token);
  record->isUnion = tag.is("union");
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
  record->packing = attributes.packed ? 1 : tag.packing;
  Expr* type = node(ExprKind::Name, begin);
  type->text = symbol->name;
  type->symbol = symbol;
  return type;
}

/// Makes a struct, or a specialization of one if template arguments follow.
Record* Parser::recordNamed(Symbol*& symbol, std::string_view name, std::uint32_t token) {
  Scope* own = std::exchange(template_, nullptr);
  if (own != nullptr) scope_ = own->outer;
  Record& record = program_.records.emplace_back(Record{.name = name, .scope = own != nullptr ? own : newFrameScope()});
  record.friends = newScope();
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
  record.base = name(NameContext::Type);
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
    } catch (const ParseFailure& failure) {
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
  if (in_.sees("static_assert") || (in_.sees("friend") && (isTag(in_.peek(1).text) || in_.sees(";", 2)))) {
    in_.skipStatement(begin);
    return;
  }
  try {
    declaration();
  } catch (const ParseFailure& failure) {
    // A skipped member function leaves the offsets of the fields as they are. A skipped field or a `virtual` makes them
    // unknown.
    const auto tokens = source_.stream.in(skipped(begin, failure)->span);
    const auto harmless = [](const Token& token) { return token.is("(") || token.is("using") || token.is("static"); };
    if (std::ranges::none_of(tokens, harmless) || contains(tokens, "virtual")) record.readable = false;
  }
}

// special-member = qualifier* ("~"? RECORD-NAME | "operator" type) function
bool Parser::specialMember(Record& record) {
  const std::uint32_t begin = in_.at();
  const std::size_t syntaxErrors = program_.syntaxErrors.size();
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
    record.copiesItself |= takesOwnKind(*made, record) && in_.token(in_.at() - 1).is("}");
    const bool doesNothing = in_.token(in_.at() - 2).is("{") || in_.token(in_.at() - 2).is("default");
    record.destroysItself |= destroys && !doesNothing;
    return true;
  }
  if (in_.accept("operator")) {
    Specifiers target = specifiers();
    declared.type = pointers(target.type, target);
    record.conversions.push_back(function(found, declared, begin));
    return true;
  }
  // This is an ordinary member. Its qualifiers will be parsed again, so drop any errors that they gave.
  in_.moveTo(begin);
  program_.syntaxErrors.resize(syntaxErrors);
  return false;
}

// constructor-outside = qualifier* name "::" RECORD-NAME function
bool Parser::constructorOutside() {
  const std::uint32_t begin = in_.at();
  std::uint32_t at = begin;
  while (isSpecifier(in_.token(at).text)) ++at;
  const NameLookahead ahead = peekName(at, NameContext::Type);
  const Symbol* owner = ahead.parts.size() > 1 ? ahead.parts[ahead.parts.size() - 2].symbol : nullptr;
  if (owner == nullptr || owner->record == nullptr || !in_.token(ahead.end - 1).is(owner->name) ||
      !in_.token(ahead.end).is("("))
    return false;
  in_.moveTo(ahead.end);
  Function* made = function({}, {.token = ahead.end - 1, .owner = owner->members}, begin);
  takeDefaults(*made, owner->record->constructors);
  owner->record->constructors.push_back(made);
  return true;
}

}  // namespace bankscope::script
