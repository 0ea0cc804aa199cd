#include "script/syntax/parser.h"

namespace bankscope::script {

// loop = "for" for-header statement | "while" condition statement | "do" statement "while" condition ";"
Stmt* Parser::loop() {
  const auto inside = localScope();
  Stmt* result = node(StmtKind::Loop);
  result->firstAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  const Token& keyword = in_.take();
  const std::size_t breakersBefore = loopBreakers_;
  result->testsFirst = !keyword.is("do");
  const Stmt* element = keyword.is("for") ? forHeader(*result) : nullptr;
  if (keyword.is("while")) condition(*result);
  result->body = nestedStatement();
  if (element != nullptr) {
    Stmt* round = node(StmtKind::Block);
    round->span = result->body->span;
    round->children = {element, result->body};
    result->body = round;
  }
  if (!result->testsFirst) {
    in_.expect("while");
    condition(*result);
    endStatement();
  }
  result->plainLoop = loopBreakers_++ == breakersBefore;
  return result;
}

// for-header = "(" (";" | simple-statement) expression? ";" expression? ")"
const Stmt* Parser::forHeader(Stmt& owner) {
  const std::uint32_t open = in_.at();
  in_.expect("(");
  const auto header = source_.stream.in({open, in_.afterBrackets(open)});
  if (!contains(header, ";") && contains(header, ":")) {
    return rangeHeader(owner);
  }
  if (!in_.accept(";")) owner.init = simpleStatement();
  owner.firstAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  if (startsType(in_.at()) && startsDeclaration()) in_.refuse("a declaration in the middle of a loop's header");
  if (!in_.sees(";")) owner.expr = expression();
  in_.expect(";");
  if (!in_.sees(")")) owner.increment = expression();
  in_.expect(")");
  return nullptr;
}

// range-header = specifiers declarator ":" assignment ")"
// It is rewritten as a loop over an index. Returns the declaration of the element, which starts each round.
const Stmt* Parser::rangeHeader(Stmt& owner) {
  const std::uint32_t begin = in_.at();
  Specifiers found = specifiers();
  if (startsBindings()) in_.refuse("a structured binding in a range-based for");
  const Declarator declared = declarator(found.type, found);
  if (declared.name.empty()) in_.failExpecting("a name");
  in_.expect(":");
  const Expr* given = assignment();

  const bool listed = given->kind == ExprKind::List && !given->items.empty();
  const Expr* type = anyReference(begin);
  if (listed) {
    Expr* element = node(ExprKind::Decltype, begin, given->items.front());
    element->constant = true;
    type = node(ExprKind::ArrayOf, begin, element);
  }
  Variable* range = impliedVariable("", begin, type, given);
  Variable* counter = impliedVariable("round", begin, node(ExprKind::Auto, begin), integerLiteral(0, "int", begin));
  scope_->names.erase(counter->name);
  Stmt* init = node(StmtKind::Declaration);
  init->variables = {counter, range};
  owner.init = init;
  owner.expr =
      operation(Operator::Less, begin, useOf(*counter), node(ExprKind::Length, given->span.begin, useOf(*range)));
  Expr* increment = node(ExprKind::Increment, begin, useOf(*counter));
  increment->op = Operator::Add;
  owner.increment = increment;

  Variable* each = variable(found, declared);
  each->initializer = node(ExprKind::Subscript, given->span.begin, useOf(*range), useOf(*counter));
  Stmt* start = node(StmtKind::Declaration);
  start->variables = {each};
  in_.expect(")");
  return start;
}

// unrolled-loop = (UNROLL "(" expression? ")" | MACRO) statement
Stmt* Parser::unrolledLoop() {
  const auto level = deeper();
  const Token& mark = in_.take();
  const Expr* count = nullptr;
  if (mark.is(unrollMark)) {
    const std::uint32_t end = in_.afterBrackets(in_.at());
    if (!in_.sees(")", 1)) count = bracketed();
    in_.moveTo(end);
  }
  if (!in_.sees("for") && !in_.sees("while") && !in_.sees("do")) return afterPrefix();
  Stmt* result = loop();
  result->unrollCount = count;
  return result;
}

}  // namespace bankscope::script
