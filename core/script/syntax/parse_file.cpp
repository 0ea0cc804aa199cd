#include <algorithm>

#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/prelude.h"
#include "script/syntax/words.h"

namespace bankscope::script {

void parseScript(Preprocessed& source, Program& program) {
  Layout& layout = program.layouts.emplace_back();
  Scope& outermost = program.scopes.emplace_back(Scope{.layout = &layout});
  program.fileScope = &program.scopes.emplace_back(Scope{.outer = &outermost, .layout = &layout});
  const TokenSpan prelude = source.stream.append(preludeFor(source.stream.in(source.script)));
  Parser(source, program, prelude, outermost).file();
  program.body = Parser(source, program, source.script, *program.fileScope).file();
}

std::vector<const Expr*> parseList(const Preprocessed& source, Program& program, TokenSpan piece) {
  return Parser(source, program, piece, *program.fileScope).list();
}

std::vector<const Stmt*> Parser::file() {
  std::vector<const Stmt*> body;
  items(body, false);
  bindLateNames();
  return body;
}

std::vector<const Expr*> Parser::list() {
  std::vector<const Expr*> found;
  while (!in_.atEnd()) {
    if (!found.empty()) in_.expect(",");
    found.push_back(typeOrExpression());
  }
  return found;
}

Scoped<int> Parser::deeper() {
  if (depth_ >= limits::nesting) {
    throw Fatal(DiagnosticCode::Limit, fmt::format("brackets and statements nest more than {} deep", limits::nesting),
                source_.stream.rangeOf(in_.peek()));
  }
  return {depth_, depth_ + 1};
}

Expr* Parser::node(ExprKind kind, std::uint32_t begin, const Expr* left, const Expr* right) {
  const auto id = static_cast<std::uint32_t>(program_.exprs.size());
  return &program_.exprs.emplace_back(
      Expr{.kind = kind, .id = id, .span = in_.since(begin), .left = left, .right = right});
}

Stmt* Parser::node(StmtKind kind) {
  return &program_.stmts.emplace_back(Stmt{.kind = kind, .span = in_.since(in_.at())});
}

Scope* Parser::newScope(bool ownFrame) {
  Layout* layout = ownFrame ? &program_.layouts.emplace_back(Layout{.outer = scope_->layout}) : scope_->layout;
  return &program_.scopes.emplace_back(Scope{.outer = scope_, .layout = layout});
}

Scoped<Scope*> Parser::localScope() {
  Scope* scope = newScope(false);
  scope->local = true;
  return {scope_, scope};
}

Symbol* Parser::declare(Scope& scope, Symbol::Kind kind, std::string_view name, std::uint32_t token) {
  Symbol& symbol = program_.symbols.emplace_back(
      Symbol{.kind = kind, .name = name, .token = token, .layout = scope.layout, .slot = scope.layout->slots++});
  if (!name.empty()) scope.names[name] = &symbol;
  return &symbol;
}

// items = (item | "}")*
void Parser::items(std::vector<const Stmt*>& body, bool braced) {
  const auto level = deeper();
  while (!in_.atEnd()) {
    if (in_.sees("}")) {
      if (!braced) strayBrace(body);
      in_.take();
      if (braced) return;
      continue;
    }
    const std::uint32_t begin = in_.at();
    try {
      item(body);
    } catch (const Unreadable& failure) {
      body.push_back(skipped(begin, failure));
    }
  }
}

// item = ";" | namespace | "extern" STRING ("{" items "}")? | statement
void Parser::item(std::vector<const Stmt*>& body) {
  if (in_.accept(";")) return;
  if (in_.sees("inline") && in_.sees("namespace", 1)) in_.take();
  if (in_.sees("namespace")) {
    namespaceDefinition(body);
  } else if (in_.sees("extern") && in_.peek(1).kind == TokenKind::String) {
    in_.moveTo(in_.at() + 2);
    if (in_.accept("{")) items(body, true);
  } else {
    const Stmt* found = statement();
    if (found->kind != StmtKind::Declaration || !found->variables.empty()) body.push_back(found);
  }
}

// namespace = "namespace" (NAME ("::" NAME)*)? "{" items "}" | "namespace" NAME "=" name ";"
void Parser::namespaceDefinition(std::vector<const Stmt*>& body) {
  if (in_.sees("=", 2)) {
    usingDeclaration();
    return;
  }
  in_.take();
  const Scoped restore(scope_, scope_);
  while (in_.peek().isIdentifier()) {
    const std::uint32_t token = in_.at();
    const std::string_view word = in_.take().text;
    Symbol* symbol = scope_ == program_.fileScope ? scope_->lookUp(word) : scope_->member(word);
    if (symbol == nullptr || symbol->kind != Symbol::Kind::Namespace) {
      symbol = declare(*scope_, Symbol::Kind::Namespace, word, token);
      symbol->members = newScope(false);
    }
    scope_ = symbol->members;
    if (!in_.accept("::")) break;
  }
  in_.expect("{");
  items(body, true);
}

/// A paste may end in the brace of a function whose start it lacks. But one that follows loose device code shows that
/// an earlier brace cut a kernel short.
void Parser::strayBrace(const std::vector<const Stmt*>& body) {
  const bool hasKernel = std::ranges::any_of(program_.functions, &Function::isKernel);
  bool wrong = !hasKernel && in_.peek(1).kind != TokenKind::End;
  if (hasKernel && !body.empty() && body.back()->span.end == in_.at() && program_.functions.back().isKernel) {
    const auto loose = source_.stream.in({std::min(program_.functions.back().span.end, in_.at()), in_.at()});
    wrong = std::ranges::none_of(loose,
                                 [](const Token& token) { return token.is("<<") || token.text.starts_with("cuda"); });
  }
  if (wrong)
    program_.slips.push_back({DiagnosticCode::Syntax, "this '}' closes nothing", source_.stream.rangeOf(in_.peek())});
}

Stmt* Parser::skipped(std::uint32_t begin, const Unreadable& failure) {
  if (program_.skipped.size() >= limits::skippedStatements) {
    throw Fatal(
        DiagnosticCode::Limit,
        fmt::format("more than {} statements cannot be read; this may not be CUDA C++", limits::skippedStatements),
        failure.range);
  }
  const bool cutShort = in_.atEnd() || in_.peek().kind == TokenKind::Stray;
  in_.skipStatement(begin);
  Problem& problem = program_.problems.emplace_back(Problem{failure.code, failure.what(), *failure.range});
  Stmt* stmt = node(StmtKind::Skipped);
  stmt->span = in_.since(begin);
  stmt->problem = &problem;
  stmt->expr = node(ExprKind::Opaque, begin);
  program_.skipped.push_back(stmt);

  int balance = 0;
  bool usesLibrary = false;
  for (std::uint32_t index = begin; index < in_.at(); ++index) {
    const Token& token = in_.token(index);
    balance += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
    if (!token.isIdentifier()) continue;
    if (isUndeclared(token)) {
      program_.skippedNames.insert(token.text);
      if (!insideFunction() && in_.token(index + 1).is("(") && balance == 0) program_.lostFunctions.insert(token.text);
      usesLibrary |= in_.token(index + 1).is("::") ||
                     (index == begin && looksLikeMacro(token.text) && in_.token(index + 1).is("("));
    } else if (const Symbol* symbol = scope_->lookUp(token.text); symbol != nullptr && symbol->variable != nullptr) {
      program_.assignments.push_back({symbol});
    }
  }
  const Token& last = in_.token(std::max(in_.at(), 2U) - 2);
  if (in_.at() >= begin + 3 && in_.token(in_.at() - 3).is("&") && (last.is("lt") || last.is("gt") || last.is("amp"))) {
    problem.message =
        fmt::format("'&{};' comes from a web page; put back the '<', '>' and '&' that it escaped", last.text);
  }
  // Without its headers, valid code that uses a library may not parse.
  if (problem.code == DiagnosticCode::Syntax && usesLibrary && balance == 0 && !cutShort) {
    problem = {DiagnosticCode::Unsupported, "a statement that cannot be read without its headers", *failure.range};
  }
  return stmt;
}

/// Pastes come in any order, so a function or constant may be used above its definition.
void Parser::bindLateNames() {
  for (Expr* use : unboundNames_) {
    const Symbol* symbol = program_.fileScope->member(use->text);
    if (symbol == nullptr || isBuiltinVariable(use->text)) continue;
    if (symbol->kind != Symbol::Kind::Variable || symbol->variable->constant || symbol->variable->shared)
      use->symbol = symbol;
  }
}

}  // namespace bankscope::script
