#include <algorithm>

#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"

// Going on after a syntax error.

namespace bankscope::script {

/// Decides whether a `}` that closes nothing is an error. A paste may end with the last brace of a function whose start
/// is missing, which is harmless. But if device code stands loose between a kernel and this brace, an extra `}` has cut
/// that kernel short.
void Parser::strayBrace(const std::vector<const Stmt*>& body) {
  const bool hasKernel = std::ranges::any_of(program_.functions, &Function::isKernel);
  bool wrong = !hasKernel && in_.peek(1).kind != TokenKind::End;
  if (hasKernel && !body.empty() && body.back()->span.end == in_.at() && program_.functions.back().isKernel) {
    const auto loose = source_.stream.in({std::min(program_.functions.back().span.end, in_.at()), in_.at()});
    wrong = std::ranges::none_of(loose,
                                 [](const Token& token) { return token.is("<<") || token.text.starts_with("cuda"); });
  }
  if (wrong)
    program_.syntaxErrors.push_back(
        {DiagnosticCode::Syntax, "this '}' closes nothing", source_.stream.rangeOf(in_.peek())});
}

/// Skips the statement that starts at `begin`, and returns a node for it. The names in it are noted, since it may have
/// declared or changed them.
Stmt* Parser::skipped(std::uint32_t begin, const ParseFailure& failure) {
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

}  // namespace bankscope::script
