#include <fmt/format.h>

#include "model/pausing.h"
#include "script/lex/word_list.h"
#include "script/syntax/parser.h"
#include "script/syntax/words.h"

namespace bankscope::script {

/// Parses one statement. If that fails, it returns a `Skipped` node.
const Stmt* Parser::statement() {
  const auto level = deeper();
  const std::uint32_t begin = in_.at();
  const auto firstAssignment = static_cast<std::uint32_t>(program_.assignments.size());
  const std::size_t launchesBefore = launches_;
  const std::size_t exitsBefore = exits_;
  Stmt* result = nullptr;
  try {
    result = bareStatement();
  } catch (const ParseFailure& failure) {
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
  mayPauseInTightLoop();
  if (in_.accept(";")) return node(StmtKind::Block);
  if (in_.sees("{") && !startsTable()) return block();
  const Token& first = in_.peek();
  const bool unknownMacro = looksLikeMacro(first.text) && isUndeclared(first);
  if (first.is(unrollMark) || (unknownMacro && in_.sees("for", 1))) return unrolledLoop();
  if (Stmt* found = first.isIdentifier() ? keywordStatement() : nullptr) return found;
  if (in_.seesAttribute() && !startsType(in_.afterBrackets(in_.at()))) {
    in_.skipBrackets();
    return afterPrefix();
  }
  // Outside functions, a word and a colon are more often pasted prose than a label, unless a `goto` names the word.
  if (first.isIdentifier() && in_.sees(":", 1) && (insideFunction() || labels_.contains(first.text))) {
    in_.moveTo(in_.at() + 2);
    return afterPrefix();
  }
  if (first.isEllipsis()) {
    // Forum posts leave code out with an ellipsis. It has no `;`, so the usual skipping would swallow the next
    // statement too.
    Stmt* gap = node(StmtKind::Skipped);
    gap->problem = &program_.problems.emplace_back(
        Problem{DiagnosticCode::Unsupported, "code that is left out", source_.stream.rangeOf(first)});
    while (in_.peek().isEllipsis() || in_.sees(".")) in_.take();
    return gap;
  }
  return simpleStatement();
}

/// Reads the statement after a label, an attribute or a pragma, if one follows.
Stmt* Parser::afterPrefix() {
  const auto level = deeper();
  const bool ends = in_.atEnd() || in_.sees("}") || in_.sees("case") || in_.sees("default") || in_.sees("namespace");
  return ends ? node(StmtKind::Block) : bareStatement();
}

/// Returns null if the statement does not start with a keyword such as `if` or `return`.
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
  if (!insideFunction() && constructorOutside()) return node(StmtKind::Declaration);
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
      // Host code that is cut off at the paste's end does no harm.
      if (!insideFunction() || function_->isKernel || !in_.atEnd())
        program_.syntaxErrors.push_back(
            {DiagnosticCode::Syntax, "this '{' is never closed", source_.stream.rangeOf(open)});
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

// condition = "(" (declaration? expression | specifiers declarator initializer) ")"
void Parser::condition(Stmt& owner) {
  in_.expect("(");
  if (startsDeclaration()) {
    const auto tokens = source_.stream.in({in_.at(), in_.afterBrackets(in_.at() - 1)});
    if (!contains(tokens, ";")) {
      if (owner.kind == StmtKind::Loop) in_.refuse("a declaration as a loop's condition");
      Specifiers found = specifiers();
      const Declarator declared = declarator(found.type, found);
      if (declared.name.empty() || declared.owner != nullptr) in_.failExpecting("a name");
      Variable* tested = variable(found, declared);
      Stmt* init = node(StmtKind::Declaration);
      init->variables = {tested};
      owner.init = init;
      owner.expr = useOf(*tested);
      owner.written = owner.expr->span;
      in_.expect(")");
      return;
    }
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
  result->body = nestedStatement();
  if (in_.accept("else")) result->otherwise = nestedStatement();
  return result;
}

// switch = "switch" condition "{" (("case" expression | "default") ":" | statement)* "}"
Stmt* Parser::switchStatement() {
  const auto inside = localScope();
  Stmt* result = node(StmtKind::Switch);
  in_.take();
  condition(*result);
  if (!in_.accept("{")) in_.refuse("a switch without braces");
  const std::size_t skippedBefore = program_.skipped.size();
  while (!in_.accept("}")) {
    if (in_.atEnd()) in_.failExpecting("'}'");
    if (!in_.sees("case") && !in_.sees("default")) {
      result->children.push_back(statement());
      continue;
    }
    Stmt* label = node(StmtKind::Case);
    if (in_.take().is("case")) label->expr = assignment();
    if (in_.sees("...")) in_.refuse("a range of cases");
    in_.expect(":");
    result->children.push_back(label);
  }
  // Threads could enter at a label inside another statement, even if none reaches that from above.
  const auto isLabel = [&](const Stmt* each) { return WordList{"case default"}.has(in_.token(each->span.begin).text); };
  if (std::ranges::any_of(std::span(program_.skipped).subspan(skippedBefore), isLabel)) {
    in_.moveTo(in_.at() - 1);
    in_.refuse("a case that does not stand directly in its switch");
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
    const AsmOperand& operand = assembly.operands.emplace_back(AsmOperand{std::move(constraint), bracketed()});
    if (operand.isOutput()) noteChange(operand.value, Operator::None, nullptr);
  }
  result->expr = node(ExprKind::Opaque, result->span.begin);
  endStatement();
  return result;
}

}  // namespace bankscope::script
