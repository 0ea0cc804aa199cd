#include <algorithm>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {
namespace {

/// Whether this is a copy or move constructor with a meaning of its own, or such an `operator=`.
bool takesOwnKind(const Function& function, const Record& record) {
  const auto& parameters = function.parameters;
  if (function.isTemplate() || function.isDefaultedOrDeleted || parameters.empty() ||
      (parameters.size() > 1 && parameters[1]->initializer == nullptr) ||
      parameters.front()->type->kind == ExprKind::PointerTo)
    return false;
  const Expr* type = &parameters.front()->type->core();
  if (type->symbol != nullptr && type->symbol->definition != nullptr) type = type->symbol->definition;
  return type->text == record.name;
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
  const bool isKnown = !in_.sees("<", 1) && scope_->names.contains(in_.peek().text);
  const bool isKnownTemplate = template_ != nullptr && !in_.sees("<", 1) && template_->outer->member(in_.peek().text);
  if (!hasBody && (!after.is(";") || isKnown || isKnownTemplate || in_.token(begin - 1).is("friend")))
    return name(NameContext::Type);
  if (in_.sees("::", 1) || (in_.sees("<", 1) && peekName(token, NameContext::Type).parts.size() > 1))
    in_.refuse("a struct that is defined outside its scope");

  Symbol* symbol = nullptr;
  Record* record = recordNamed(symbol, in_.peek().isIdentifier() ? in_.take().text : "", token);
  record->isUnion = tag.is("union");
  {
    const Scoped inside(scope_, record->scope);
    if (in_.sees("<")) record->pattern = templateArguments();
    record->testsExpression = std::ranges::any_of(record->pattern, &Expr::testsExpression);
    in_.accept("final");
    if (in_.accept(":")) baseClause(*record);
    if (hasBody) recordBody(*record, tag.is("class"));
  }
  while (attribute(attributes)) {
  }
  record->alignment = attributes.alignment;
  // A macro from a missing header may align or pack it.
  if (hasBody && looksLikeMacro(in_.peek().text) && isUndeclared(in_.peek()) && in_.sees("(", 1))
    record->readable = false;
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
  record.scope->record = &record;
  record.isOfPrelude = isInPrelude();
  record.friends = newScope();
  symbol = in_.sees("<") ? scope_->lookUp(name) : scope_->member(name);
  if (symbol != nullptr && symbol->record != nullptr && in_.sees("<")) {
    // A specialization may be declared before it is defined.
    record.writtenPattern = {in_.at(), in_.afterAngles(in_.at(), true).value_or(in_.at())};
    std::erase_if(symbol->record->specializations, [&](const Record* earlier) {
      return !earlier->isDefined && sameSpelling(source_.stream, earlier->writtenPattern, record.writtenPattern);
    });
    symbol->record->specializations.push_back(&record);
    return &record;
  }
  if (symbol == nullptr || symbol->record == nullptr || symbol->record->isDefined) {
    symbol = declare(*scope_, Symbol::Kind::Record, name, token);
  } else {
    record.specializations = symbol->record->specializations;
    takeDefaultArguments(record.scope->descriptor->parameters, *symbol->record->scope->descriptor);
  }
  symbol->record = &record;
  symbol->members = record.scope;
  return &record;
}

// base-clause = ":" ACCESS? name
void Parser::baseClause(Record& record) {
  while (in_.accept("public") || in_.accept("private") || in_.accept("protected")) {
  }
  if (in_.sees("virtual")) in_.refuse("a virtual base");
  record.base = in_.sees("decltype") ? baseType() : name(NameContext::Type);
  if (in_.sees(",")) in_.refuse("a struct with several bases");
  record.plain = false;
  record.dependentBase = record.base->isDependent();
  const Symbol* base = record.base->symbol;
  // An alias of a plain struct is common enough to be seen through.
  if (base != nullptr && base->definition != nullptr) base = base->definition->symbol;
  if (base != nullptr && base->members != nullptr && !record.dependentBase) record.scope->borrow(*base->members);
}

// record-body = "{" record-member* "}"
void Parser::recordBody(Record& record, bool isClass) {
  const Scoped inside(record_, &record);
  const Scoped<Function*> outsideFunction(function_, nullptr);
  const Scoped outside(inAngles_, false);
  const Scoped ownBodies(laterBodies_, {});
  const Scoped access(hidesMembers_, isClass);
  in_.expect("{");
  record.isDefined = true;
  record.readable = true;
  while (!in_.accept("}")) {
    if (in_.atEnd()) in_.failExpecting("'}'");
    recordMember(record);
  }
  noteSpecialMembers(record);
  // A default argument, a member's initializer and a nested struct's functions see the members below them too.
  for (Expr* use : record.outerNames) {
    const auto own = record.scope->names.find(use->text);
    if (own == record.scope->names.end() || own->second->namesType() ||
        (use->symbol != nullptr && use->symbol->namesType()))
      continue;
    const Variable* variable = own->second->variable;
    if (variable == nullptr || !variable->writtenValue.holds(use->span.begin)) use->symbol = own->second;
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
  if ((in_.sees("public") || in_.sees("protected") || in_.sees("private")) && in_.sees(":", 1)) {
    hidesMembers_ = !in_.sees("public");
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
    record.lostMember = true;
    if (!declaresNoField(skipped(begin, failure)->span)) record.readable = false;
  }
}

/// Whether a member that could not be read surely leaves the struct's layout as it is.
bool Parser::declaresNoField(TokenSpan member) const {
  const auto tokens = source_.stream.in(member);
  if (tokens.empty() || contains(tokens, "virtual")) return false;
  const NameLookahead declared = peekDeclaredName(member.begin);
  const std::uint32_t name = declared.parts.empty() ? member.begin : declared.parts.back().token;
  const auto before = source_.stream.in({member.begin, std::min(name + 1, member.end)});
  const auto takesNoRoom = [](const Token& token) {
    return token.is("template") || token.is("using") || token.is("static") || token.is("typedef") ||
           token.is("friend") || token.is("operator");
  };
  const bool isFunction = !declared.parts.empty() && in_.token(declared.end).is("(") &&
                          !in_.token(declared.end + 1).is("*") && !looksLikeMacro(in_.token(name).text);
  return isFunction || std::ranges::any_of(before, takesNoRoom);
}

void Parser::noteSpecialMembers(Record& record) {
  const auto isOwn = [&](const Function* function) { return takesOwnKind(*function, record); };
  record.copiesItself = std::ranges::any_of(record.constructors, isOwn);
  const auto assignment = record.scope->names.find("=");
  record.assignsItself =
      assignment != record.scope->names.end() && std::ranges::any_of(assignment->second->overloads, isOwn);
  record.plain &= record.constructors.empty() && assignment == record.scope->names.end() && !record.lostMember;
  // C++ prefers a constructor that takes a `std::initializer_list` to any that fits better.
  record.lostConstructor |= std::ranges::any_of(record.constructors, [](const Function* each) {
    return !each->parameters.empty() && each->parameters.front()->type->core().text == "initializer_list";
  });
  std::erase_if(record.constructors, [](const Function* each) { return each->isDefaultedOrDeleted; });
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
    record.plain &= !destroys;
    const bool doesNothing = in_.token(in_.at() - 2).is("{") || in_.token(in_.at() - 2).is("default");
    record.destroysItself |= destroys && !doesNothing;
    return true;
  }
  if (in_.accept("operator")) {
    Specifiers target = specifiers();
    declared.type = pointers(target.type, target);
    Function* made = function(found, declared, begin);
    if (!made->isDefaultedOrDeleted) record.conversions.push_back(made);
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
  refuseMemberOfSpecialization(ahead);
  Function* made = function({}, {.token = ahead.end - 1, .owner = owner->members}, begin);
  takeFromPrototype(*made, owner->record->constructors);
  owner->record->constructors.push_back(made);
  return true;
}

}  // namespace bankscope::script
