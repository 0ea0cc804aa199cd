#include <algorithm>

#include <fmt/format.h>

#include "script/syntax/parser.h"
#include "script/syntax/words.h"
#include "script/types/builtin_types.h"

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
  const std::uint32_t failedAt = in_.at();
  in_.skipStatement(begin);
  Problem& problem = program_.problems.emplace_back(Problem{failure.code, failure.what(), *failure.range});
  Stmt* stmt = node(StmtKind::Skipped);
  stmt->span = in_.since(begin);
  stmt->problem = &problem;
  stmt->expr = node(ExprKind::Opaque, begin);
  const bool isMistake = cutShort || isSurelyWrong(stmt->span, failedAt);
  program_.skipped.push_back(stmt);
  if (!insideFunction()) loseDeclaration(stmt->span);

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
  } else if (problem.code == DiagnosticCode::Syntax && usesLibrary && balance == 0 && !cutShort) {
    // Without its headers, valid code that uses a library may not parse.
    problem = {DiagnosticCode::Unsupported, "a statement that cannot be read without its headers", *failure.range};
  } else if (problem.code == DiagnosticCode::Syntax && !isMistake) {
    problem = {DiagnosticCode::Unsupported, fmt::format("a statement that cannot be read ({})", problem.message),
               *failure.range};
  }
  return stmt;
}

/// Whether a statement that failed to parse at token `failure` is a mistake, and not C++ that the parser lacks.
bool Parser::isSurelyWrong(TokenSpan statement, std::uint32_t failure) const {
  // No compiler takes the loose statements of a fragment, so those are held to the grammar that is read here.
  if (!hasKernel_ && !insideFunction() && record_ == nullptr) return true;
  // The rest of a construct that was refused may be left over, as the `catch` of a `try`.
  const Stmt* earlier = program_.skipped.empty() ? nullptr : program_.skipped.back();
  if (earlier != nullptr && earlier->span.end == statement.begin && earlier->problem->code != DiagnosticCode::Syntax)
    return false;
  int balance = 0;
  for (const Token& token : source_.stream.in(statement))
    balance += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
  const Token& before = in_.token(std::max(failure, statement.begin + 1) - 1);
  const Token& found = in_.token(failure);
  const auto read = source_.stream.in({statement.begin, std::min(failure + 1, statement.end)});
  // A name that the statement declares is plain where it is declared.
  const auto isPlainSomewhere = [&](const Token& token) {
    return isPlain(token) ||
           std::ranges::any_of(read.first(std::min<std::size_t>(read.size(), 16)),
                               [&](const Token& other) { return other.is(token.text) && isPlain(other); });
  };
  if (balance != 0 || std::ranges::all_of(read, isPlainSomewhere)) return true;
  if (std::ranges::any_of(read, [&](const Token& token) { return looksLikeMacro(token.text) && isUndeclared(token); }))
    return false;
  const bool lacksSemicolon = found.startsLine && (found.is("}") || (found.isIdentifier() && isPlain(found))) &&
                              (before.closes() || (before.kind != TokenKind::Punctuator && isPlain(before)));
  const bool lacksOperand =
      (found.is(";") || found.is("]")) && !before.is(">") && (before.is("=") || binaryOperatorSpelled(before.text));
  return lacksSemicolon || lacksOperand || (before.text.ends_with("_cast") && found.is("("));
}

/// Whether the token belongs to the part of C++ whose grammar the parser knows whole: numbers, operators, variables,
/// calls and the statements of C.
bool Parser::isPlain(const Token& token) const {
  if (!token.isIdentifier()) {
    return token.kind == TokenKind::Number ||
           (token.kind == TokenKind::Punctuator && !token.is("::") && !token.is("...") && !token.is("->*") &&
            !token.is(".*") && !token.is("<=>"));
  }
  const std::string_view word = token.text;
  if (isKeyword(word)) return isPlainKeyword(word);
  if (const Symbol* symbol = scope_->lookUp(word)) return !symbol->namesType() && symbol->templateDescriptor == nullptr;
  const Token& before = &token == source_.stream.tokens.data() ? token : *std::prev(&token);
  const bool isDeclaredHere = isTypeKeyword(before.text) || isBuiltinType(before.text);
  return word != "operator" && (isBuiltinVariable(word) || isBuiltinType(word) || word.starts_with("__sync") ||
                                before.is(".") || isDeclaredHere);
}

/// Notes what a declaration that could not be read declares. It may hide a name further out, or be the overload or the
/// specialization that C++ would choose.
void Parser::loseDeclaration(TokenSpan statement) {
  const NameLookahead declared = peekDeclaredName(statement.begin);
  const bool isProse = record_ == nullptr && !isKeyword(in_.token(statement.begin).text) &&
                       !looksLikeMacro(in_.token(statement.begin).text) && !startsType(statement.begin);
  if (declared.parts.empty() || isProse) return;
  const NameLookahead::Part& last = declared.parts.back();
  const auto before = source_.stream.in({statement.begin, last.token});
  const bool isQualified = declared.parts.size() > 1;
  const Symbol* owner = isQualified ? declared.parts[declared.parts.size() - 2].symbol : nullptr;
  Scope* home = scope_;
  if (isQualified && !contains(before, "using")) home = owner != nullptr ? owner->members : nullptr;
  if (home == nullptr) return;
  const std::string_view word = in_.token(last.token).text;
  Record* record = contains(before, "friend") ? nullptr : home->record;
  if (word == "operator") {
    loseOperator(in_.token(last.token + 1), record);
  } else if (record != nullptr && word == record->name) {
    (contains(before, "~") ? record->destroysItself : record->lostConstructor) = true;
  } else if (last.symbol == nullptr || last.symbol->record == nullptr || !in_.token(declared.end).is("(")) {
    if (last.hasArguments && last.symbol != nullptr) last.symbol->partlyLost = true;
    loseName(record == home->record ? *home : *home->record->friends, word);
  }
}

/// `mark` is the token after `operator`. `record` is null unless it is a member.
void Parser::loseOperator(const Token& mark, Record* record) {
  if (record != nullptr) record->lostConversion |= mark.isIdentifier();
  std::string_view word = mark.joinsNext ? ">>" : mark.text;
  if (mark.opens()) word = mark.is("(") ? "()" : "[]";
  program_.operators.insert(word);
  loseName(record != nullptr ? *record->scope : *program_.fileScope, word);
}

void Parser::loseName(Scope& scope, std::string_view word) {
  scope.lostNames.insert(word);
  program_.lostNames.insert(word);
  const auto known = scope.names.find(word);
  if (known == scope.names.end()) return;
  known->second->partlyLost = true;
  for (Symbol* importer : known->second->importers) importer->partlyLost = true;
}

}  // namespace bankscope::script
