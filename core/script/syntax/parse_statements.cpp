#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {

/// Never fails: what cannot be read becomes a skipped statement.
const Stmt* Parser::statement() {
  const auto level = deeper();
  const std::uint32_t begin = in_.at();
  const auto firstAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  const std::size_t launchesBefore = launches_;
  const std::size_t exitsBefore = exits_;
  Stmt* result = nullptr;
  try {
    result = bareStatement();
  } catch (const Unreadable& failure) {
    result = skipped(begin, failure);
  }
  result->span = in_.since(begin);
  if (result->kind != StmtKind::Loop) result->firstAssignment = firstAssignment;
  result->endAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  result->exits = exits_ != exitsBefore;
  result->launches = launches_ != launchesBefore;
  return result;
}

// statement = ";" | block | unrolled-loop | keyword-statement | LABEL ":" | simple-statement
Stmt* Parser::bareStatement() {
  if (in_.accept(";")) return node(StmtKind::Block);
  if (in_.sees("{") && !startsTable()) return block();
  const Token& first = in_.peek();
  const bool unknownMacro = looksLikeMacro(first.text) && isUndeclared(first);
  if (first.is(unrollMark) || first.is("_Pragma") || (unknownMacro && in_.sees("for", 1))) return unrolledLoop();
  if (Stmt* found = first.isIdentifier() ? keywordStatement() : nullptr) return found;
  if (first.is("[") && in_.sees("[", 1) && !startsType(in_.afterBrackets(in_.at()))) {
    in_.skipBrackets();
    return node(StmtKind::Block);
  }
  if (first.isIdentifier() && in_.sees(":", 1) && (insideFunction() || program_.skippedNames.contains(first.text))) {
    in_.moveTo(in_.at() + 2);
    return node(StmtKind::Block);
  }
  if (first.is("...") || first.is("\u2026")) {
    // Forum posts shorten code so. It takes no `;`, and must not swallow the next statement.
    Stmt* gap = node(StmtKind::Skipped);
    gap->problem = &program_.problems.emplace_back(
        Problem{DiagnosticCode::Unsupported, "code that is left out", source_.stream.rangeOf(first)});
    while (in_.accept("...") || in_.accept(".") || in_.accept("\u2026")) {
    }
    return gap;
  }
  return simpleStatement();
}

/// Null if it starts with no keyword of a statement.
Stmt* Parser::keywordStatement() {
  const std::string_view word = in_.peek().text;
  if (word == "if") return ifStatement();
  if (word == "for" || word == "while" || word == "do") return loop();
  if (word == "switch") return switchStatement();
  if (word == "break") return jump(StmtKind::Break);
  if (word == "continue") return jump(StmtKind::Continue);
  if (word == "return") return jump(StmtKind::Return);
  if (word == "asm" || word == "__asm__" || word == "__asm") return asmStatement();
  if (word == "goto" || word == "try") in_.refuse(fmt::format("'{}'", word));
  if (word == "case" || word == "default") in_.refuse("a case that does not stand directly in its switch");
  if (word != "static_assert") return nullptr;
  in_.skipStatement(in_.at());
  return node(StmtKind::Declaration);
}

// simple-statement = declaration | expression ";"
Stmt* Parser::simpleStatement() {
  if (in_.sees("template") || in_.sees("using") || in_.sees("namespace") || startsDeclaration()) return declaration();
  Stmt* result = node(StmtKind::Expression);
  const bool macroCall =
      looksLikeMacro(in_.peek().text) && isUndeclared(in_.peek()) && !in_.peek().text.starts_with("__");
  result->expr = expression();
  result->written = in_.since(result->span.begin);
  // A macro from a missing header may bring its own `;`.
  const bool endsItself =
      macroCall && result->expr->kind == ExprKind::Call && in_.peek().startsLine && !in_.sees("{") && !in_.sees(";");
  if (!endsItself) endStatement();
  return result;
}

// block = "{" statement* "}"
Stmt* Parser::block() {
  const auto inside = localScope();
  Stmt* result = node(StmtKind::Block);
  const Token& open = in_.peek();
  in_.expect("{");
  while (!in_.accept("}")) {
    if (in_.atEnd() || (in_.sees("__global__") && insideFunction())) {
      program_.slips.push_back({DiagnosticCode::Syntax, "this '{' is never closed", source_.stream.rangeOf(open)});
      // Host code that is cut off at the paste's end does no harm.
      if (insideFunction() && !function_->isKernel && in_.atEnd()) program_.slips.pop_back();
      break;
    }
    result->children.push_back(statement());
  }
  return result;
}

const Stmt* Parser::nestedStatement() {
  if (in_.atEnd() || in_.sees("}")) in_.failExpecting("a statement");
  const auto inside = localScope();
  return statement();
}

// condition = "(" simple-statement? expression ")"
void Parser::condition(Stmt& owner) {
  in_.expect("(");
  if (startsDeclaration()) {
    const auto tokens = source_.stream.in({in_.at(), in_.afterBrackets(in_.at() - 1)});
    if (std::ranges::find(tokens, ";", &Token::text) == tokens.end()) in_.refuse("a declaration as a condition");
    owner.init = declaration();
  }
  const std::uint32_t begin = in_.at();
  owner.expr = expression();
  owner.written = in_.since(begin);
  in_.expect(")");
}

// if = "if" "constexpr"? condition statement ("else" statement)?
Stmt* Parser::ifStatement() {
  const auto inside = localScope();
  Stmt* result = node(StmtKind::If);
  in_.take();
  in_.accept("constexpr");
  condition(*result);
  if (in_.sees("[") && in_.sees("[", 1)) in_.skipBrackets();
  result->body = nestedStatement();
  if (in_.accept("else")) result->otherwise = nestedStatement();
  return result;
}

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
  if (std::ranges::find(header, ";", &Token::text) == header.end() &&
      std::ranges::find(header, ":", &Token::text) != header.end()) {
    return rangeHeader(owner);
  }
  if (!in_.accept(";")) owner.init = simpleStatement();
  owner.firstAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  if (!in_.sees(";")) owner.expr = expression();
  in_.expect(";");
  if (!in_.sees(")")) owner.step = expression();
  in_.expect(")");
  return nullptr;
}

// range-header = specifiers declarator ":" assignment ")"
// It is read as a loop over an index. Returns the element's declaration, with which each round starts.
const Stmt* Parser::rangeHeader(Stmt& owner) {
  const std::uint32_t begin = in_.at();
  Specifiers found = specifiers();
  const Declarator declared = declarator(found.type, found);
  if (declared.name.empty() || in_.sees("{", 1)) in_.refuse("this range-based for");
  in_.expect(":");
  const Expr* range = assignment();

  Variable* counter = variable({}, {.type = node(ExprKind::Auto, begin), .name = "round", .token = begin});
  scope_->names.erase(counter->name);
  counter->initializer = integerLiteral(0, "int", begin);
  Expr* index = node(ExprKind::Name, begin);
  index->symbol = counter->symbol;
  const Expr* element = node(ExprKind::Subscript, range->span.begin, range, index);
  Expr* count =
      node(ExprKind::Binary, begin, node(ExprKind::Sizeof, begin, range), node(ExprKind::Sizeof, begin, element));
  count->op = Operator::Divide;
  Expr* test = node(ExprKind::Binary, begin, index, count);
  test->op = Operator::Less;
  Expr* step = node(ExprKind::Increment, begin, index);
  step->op = Operator::Add;
  Stmt* init = node(StmtKind::Declaration);
  init->variables = {counter};
  owner.init = init;
  owner.expr = test;
  owner.step = step;

  Variable* each = variable(found, declared);
  each->initializer = element;
  Stmt* start = node(StmtKind::Declaration);
  start->variables = {each};
  in_.expect(")");
  return start;
}

// unrolled-loop = (UNROLL "(" expression? ")" | "_Pragma" "(" STRING ")" | MACRO) statement
Stmt* Parser::unrolledLoop() {
  const auto level = deeper();
  const Token& mark = in_.take();
  bool unrolls = mark.is(unrollMark) || mark.text.find("UNROLL") != std::string_view::npos;
  const Expr* count = nullptr;
  if (mark.is("_Pragma")) {
    const std::string_view text = in_.peek(1).text;
    unrolls = text.find("unroll") != std::string_view::npos;
    const std::size_t digits = text.find_first_of("0123456789");
    const auto number = digits == std::string_view::npos
                            ? std::nullopt
                            : numberSpelled(text.substr(digits, text.find_first_not_of("0123456789", digits) - digits));
    if (number) count = integerLiteral(number->integer, "int", in_.at());
    in_.skipBrackets();
  } else if (mark.is(unrollMark)) {
    const std::uint32_t end = in_.afterBrackets(in_.at());
    if (!in_.sees(")", 1)) count = bracketed();
    in_.moveTo(end);
  }
  if (!in_.sees("for") && !in_.sees("while") && !in_.sees("do")) return node(StmtKind::Block);
  Stmt* result = loop();
  result->unrollPragma = unrolls;
  result->unrollCount = count;
  return result;
}

// switch = "switch" condition "{" (("case" expression | "default") ":" | statement)* "}"
Stmt* Parser::switchStatement() {
  const auto inside = localScope();
  Stmt* result = node(StmtKind::Switch);
  in_.take();
  condition(*result);
  in_.expect("{");
  while (!in_.accept("}")) {
    if (in_.atEnd()) in_.failExpecting("'}'");
    if (!in_.sees("case") && !in_.sees("default")) {
      result->children.push_back(statement());
      continue;
    }
    Stmt* label = node(StmtKind::Case);
    if (in_.take().is("case")) label->expr = binary(1);
    in_.expect(":");
    result->children.push_back(label);
  }
  return result;
}

// jump = ("break" | "continue" | "return" expression?) ";"
Stmt* Parser::jump(StmtKind kind) {
  Stmt* result = node(kind);
  in_.take();
  ++loopBreakers_;
  ++exits_;
  if (kind == StmtKind::Return && !in_.sees(";") && !in_.atEnd()) result->expr = expression();
  endStatement();
  return result;
}

// asm = "asm" "volatile"? "(" STRING+ (":" operands (":" operands (":" STRING*)?)?)? ")" ";"
Stmt* Parser::asmStatement() {
  Stmt* result = node(StmtKind::Asm);
  Asm& assembly = program_.assemblies.emplace_back();
  result->assembly = &assembly;
  in_.take();
  while (isSpecifier(in_.peek().text)) in_.take();
  in_.expect("(");
  while (in_.peek().kind == TokenKind::String) assembly.text += unquoted(in_.take().text);
  if (in_.peek().isIdentifier()) in_.refuse("PTX that a missing macro spells");
  while (!in_.accept(")")) {
    if (in_.accept(":") || in_.accept("::") || in_.accept(",")) continue;
    if (in_.peek().kind != TokenKind::String) in_.failExpecting("an operand such as \"r\"(x)");
    std::string constraint = unquoted(in_.take().text);
    assembly.clobbersMemory |= constraint == "memory";
    if (!in_.sees("(")) continue;
    const Expr* value = bracketed();
    if (constraint.starts_with('=') || constraint.starts_with('+')) noteChange(value, Operator::None, nullptr);
    assembly.operands.push_back({std::move(constraint), value});
  }
  result->expr = node(ExprKind::Opaque, result->span.begin);
  endStatement();
  return result;
}

}  // namespace bankscope::script
