#include <algorithm>

#include "script/syntax/parser.h"

namespace bankscope::script {
namespace {

bool signatureTestsExpression(const Function& function) {
  const auto tests = [](const Expr* type) { return type != nullptr && type->testsExpression(); };
  return tests(function.result) || std::ranges::any_of(function.parameters, tests, &Variable::type) ||
         std::ranges::any_of(function.descriptor().parameters, [&](const TemplateParameter& parameter) {
           return tests(parameter.type) || tests(parameter.defaultArgument);
         });
}

}  // namespace

// function = parameters after-parameters (";" | function-body)
Function* Parser::function(const Specifiers& found, const Declarator& declared, std::uint32_t begin) {
  if (found.isTypedef) in_.refuse("a function's type");
  if (insideFunction()) in_.refuse("a function that is declared inside another");
  Scope* home = template_ != nullptr ? template_->outer : scope_;
  Scope* own = std::exchange(template_, nullptr);
  const Scoped restore(scope_, scope_);
  const bool isOperator = in_.token(declared.token).is("operator");
  if (declared.owner != nullptr) {
    home = declared.owner;
    if (!home->encloses(*scope_)) scope_ = home;
  } else if (record_ != nullptr && found.isFriend) {
    home = record_->friends;
  }
  // C++ finds an operator through its operands, whatever namespace it is in. Putting it in the file's scope has that
  // effect.
  if (isOperator && record_ == nullptr && home->record == nullptr) home = program_.fileScope;
  Function& made =
      program_.functions.emplace_back(Function{.name = declared.name,
                                               .nameToken = declared.token,
                                               .scope = own != nullptr ? own : newFrameScope(),
                                               .result = declared.type,
                                               .pattern = declared.pattern,
                                               .specializes = own != nullptr && own->descriptor->parameters.empty()});
  const bool constructs = declared.type == nullptr;
  const bool isPrelude = isInPrelude();
  made.isMethod = home->record != nullptr && !found.isStatic && !constructs;
  made.isExplicit = found.isExplicit;
  scope_ = made.scope;
  parameters(made);
  afterParameters(made);
  made.visibleFrom = isPrelude || home->record != nullptr ? 0 : static_cast<std::uint32_t>(program_.exprs.size());
  made.testsExpression = made.isTemplate() && signatureTestsExpression(made);
  made.isDefaultedOrDeleted = in_.accept("=");
  if (made.isDefaultedOrDeleted) in_.take();
  if (!made.name.empty()) addOverload(*home, made);
  if (isOperator) noteOperator(made);
  if (!in_.sees("{") && !in_.sees(":")) {
    in_.expect(";");
  } else if (record_ != nullptr) {
    skipBodyForLater(made);
  } else {
    made.isKernel = found.kernel;
    functionBody(made);
  }
  made.span = in_.since(begin);
  return &made;
}

void Parser::addOverload(Scope& home, Function& function) {
  const auto found = home.names.find(function.name);
  Symbol* symbol = found != home.names.end() ? found->second : nullptr;
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) {
    const bool inherits = symbol != nullptr && symbol->kind == Symbol::Kind::Inherited;
    symbol = declare(home, Symbol::Kind::Function, function.name, function.nameToken);
    symbol->withInherited = inherits;
  }
  takeFromPrototype(function, symbol->overloads);
  const auto mayDefine = [&](const Function* other) {
    return other->parameters.size() == function.parameters.size() && (other->body == nullptr || function.specializes);
  };
  if (std::ranges::any_of(symbol->overloads, mayDefine)) {
    for (Symbol* importer : symbol->importers) importer->overloads.push_back(&function);
  }
  symbol->overloads.push_back(&function);
}

void Parser::noteOperator(const Function& function) {
  // A binary `&` is run like any other operator, but one that takes an address is not.
  const bool takesAddress = function.name == "&" && function.parameters.size() == (function.isMethod ? 0 : 1);
  if (function.name != "&" || takesAddress) program_.operators.insert(function.name);
  const auto mayBeEnum = [](const Variable* parameter) {
    const Expr& type = parameter->type->core();
    return type.kind != ExprKind::BuiltinType && (type.symbol == nullptr || type.symbol->record == nullptr);
  };
  if (!function.isMethod && std::ranges::any_of(function.parameters, mayBeEnum))
    program_.enumOperators.insert(function.name);
}

/// Copies what only a function's prototype says: default arguments, `static` and `explicit`. The prototype is the
/// earlier declaration whose parameter types have the same spelling.
void Parser::takeFromPrototype(Function& function, std::span<const Function* const> earlier) {
  const auto alike = [&](const Variable* a, const Variable* b) {
    return sameSpelling(source_.stream, a->type->span, b->type->span) &&
           a->type->core().constant == b->type->core().constant;
  };
  std::vector<TemplateParameter>& generic = function.scope->descriptor->parameters;
  for (const Function* prototype : earlier) {
    if (prototype->body != nullptr || prototype->isConst != function.isConst || record_ != nullptr ||
        prototype->descriptor().parameters.size() != generic.size() ||
        !std::ranges::equal(prototype->parameters, function.parameters, alike))
      continue;
    for (std::size_t at = 0; at < function.parameters.size(); ++at) {
      if (const Expr* value = prototype->parameters[at]->initializer)
        function.parameters[at]->symbol->variable->initializer = value;
    }
    takeDefaultArguments(generic, prototype->descriptor());
    function.isMethod = prototype->isMethod;
    function.isExplicit = prototype->isExplicit;
    return;
  }
}

// parameters = "(" ("void" | "..." | parameter ("," parameter)*)? ")"
// parameter = specifiers declarator ("=" assignment)?
void Parser::parameters(Function& function) {
  in_.expect("(");
  if (in_.sees("void") && in_.sees(")", 1)) in_.take();
  while (!in_.accept(")")) {
    if (!function.parameters.empty() && !in_.accept(",")) in_.expect(")");
    if (in_.peek().isEllipsis()) {
      in_.take();
      function.isVariadic = true;
      continue;
    }
    Specifiers found = specifiers();
    const Declarator declared = declarator(found.type, found);
    Variable& made = program_.variables.emplace_back(Variable{.name = declared.name,
                                                              .nameToken = declared.token,
                                                              .type = declared.type,
                                                              .constant = declared.type->constant});
    if (in_.accept("=")) made.initializer = assignment();
    declare(*scope_, Symbol::Kind::Variable, made.name, made.nameToken)->standFor(made);
    function.parameters.push_back(&made);
  }
}

// after-parameters = (qualifier | ("noexcept" | "throw") ("(" ... ")")? | "override" | "final" | "&" | "&&")* ("->"
// type)?
void Parser::afterParameters(Function& function) {
  Specifiers found;
  while (true) {
    if (in_.accept("noexcept") || in_.accept("throw")) {
      if (in_.sees("(")) in_.skipBrackets();
    } else if (in_.sees("&") || in_.sees("&&")) {
      function.reference = in_.take().is("&") ? RefQualifier::Lvalue : RefQualifier::Rvalue;
    } else if (!qualifier(found) && !in_.accept("override") && !in_.accept("final")) {
      break;
    }
  }
  function.isConst = found.constant;
  function.isVolatile = found.isVolatile;
  function.isMutable = found.isMutable;
  if (in_.accept("->")) function.result = typeName();
  if (in_.sees("requires")) in_.refuse("a constraint");
}

// function-body = (":" NAME initializer ("," NAME initializer)*)? block
void Parser::functionBody(Function& function) {
  const Scoped inside(function_, &function);
  const Scoped<Record*> outsideRecord(record_, nullptr);
  const std::size_t launchesBefore = launches_;
  for (bool more = in_.accept(":"); more; more = in_.accept(",")) {
    const NameLookahead ahead = peekName(in_.at(), NameContext::Type);
    Variable member{.name = in_.token(ahead.parts.empty() ? in_.at() : ahead.parts.back().token).text};
    in_.moveTo(ahead.end);
    initializer(member);
    if (member.initializer == nullptr) in_.failExpecting("a member and its value");
    function.initializers.push_back({member.name, member.initializer});
  }
  const std::uint32_t begin = in_.at();
  Stmt* body = block();
  body->span = in_.since(begin);
  function.body = body;
  function.launches = launches_ != launchesBefore;
}

void Parser::skipBodyForLater(Function& function) {
  laterBodies_.push_back({&function, in_.at()});
  // In a constructor's initializer list, a brace right after a name starts a member's value and not the body.
  for (const bool initializes = in_.sees(":"); initializes && !in_.atEnd();) {
    if (in_.sees("{") && in_.token(in_.at() - 1).closes()) break;
    in_.moveTo(in_.peek().opens() ? in_.afterBrackets(in_.at()) : in_.at() + 1);
  }
  in_.skipBrackets();
}

}  // namespace bankscope::script
