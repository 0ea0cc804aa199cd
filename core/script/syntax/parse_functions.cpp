#include <algorithm>

#include "script/syntax/parser.h"

namespace bankscope::script {

// function = parameters after-parameters (";" | function-body)
Function* Parser::function(const Specifiers& found, const Declarator& declared, std::uint32_t begin) {
  Scope* home = template_ != nullptr ? template_->outer : scope_;
  Scope* own = std::exchange(template_, nullptr);
  const Scoped restore(scope_, scope_);
  if (declared.owner != nullptr) {
    // A member function that is defined outside its struct repeats the struct's template header. Use the struct's own
    // parameters in place of those.
    home = scope_ = declared.owner;
    own = nullptr;
  } else if (record_ != nullptr && found.isFriend) {
    home = record_->friends;
  } else if (record_ == nullptr && in_.token(declared.token).is("operator")) {
    // C++ finds an operator through its operands, whatever namespace it is in. Putting it in the file's scope has that
    // effect.
    home = program_.fileScope;
  }
  Function& made =
      program_.functions.emplace_back(Function{.name = declared.name,
                                               .nameToken = declared.token,
                                               .scope = own != nullptr ? own : newFrameScope(),
                                               .result = declared.type,
                                               .pattern = declared.pattern,
                                               .specializes = own != nullptr && own->descriptor->parameters.empty()});
  scope_ = made.scope;
  parameters(made);
  afterParameters(made);
  if (!made.name.empty()) {
    const auto known = home->names.find(made.name);
    const bool overloads = known != home->names.end() && known->second->kind == Symbol::Kind::Function;
    Symbol* symbol = overloads ? known->second : declare(*home, Symbol::Kind::Function, made.name, made.nameToken);
    takeDefaults(made, symbol->overloads);
    symbol->overloads.push_back(&made);
  }
  if (in_.accept("=")) in_.take();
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

/// Copies default arguments from the function's prototype. That is the earlier declaration whose parameter types have
/// the same spelling.
void Parser::takeDefaults(Function& function, std::span<const Function* const> earlier) {
  const auto alike = [&](const Variable* a, const Variable* b) {
    return std::ranges::equal(source_.stream.in(a->type->span), source_.stream.in(b->type->span), {}, &Token::text,
                              &Token::text);
  };
  for (const Function* prototype : earlier) {
    if (prototype->body != nullptr || !std::ranges::equal(prototype->parameters, function.parameters, alike)) continue;
    for (std::size_t at = 0; at < function.parameters.size(); ++at) {
      if (const Expr* value = prototype->parameters[at]->initializer)
        function.parameters[at]->symbol->variable->initializer = value;
    }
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

// after-parameters = (qualifier | "noexcept" ("(" ... ")")? | "override" | "final" | "&")* ("->" type)?
void Parser::afterParameters(Function& function) {
  for (Specifiers ignored;;) {
    if (in_.accept("noexcept") && in_.sees("(")) in_.skipBrackets();
    if (!qualifier(ignored) && !in_.accept("override") && !in_.accept("final") && !in_.accept("&")) break;
  }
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
    Variable member{.name = in_.peek().text};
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
