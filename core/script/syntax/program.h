#pragma once

#include <deque>
#include <unordered_set>

#include "script/preprocess/preprocessor.h"
#include "script/syntax/ast.h"

namespace bankscope::script {

/// A parsed script. It owns every node.
struct Program {
  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Record> records;
  std::deque<Enumeration> enumerations;
  std::deque<Symbol> symbols;
  std::deque<Scope> scopes;
  std::deque<FrameDescriptor> descriptors;
  std::deque<Asm> assemblies;
  std::deque<Problem> problems;
  std::vector<Assignment> assignments;

  Scope* fileScope = nullptr;
  /// The statements outside all functions, including the declarations of file-level variables.
  std::vector<const Stmt*> body;
  /// Every statement that could not be parsed, inside or outside a function.
  std::vector<const Stmt*> skipped;
  /// The names that skipped statements may have declared.
  std::unordered_set<std::string_view> skippedNames;
  /// All that is in any scope's `lostNames`.
  std::unordered_set<std::string_view> lostNames;
  /// The functions that skipped statements may have defined.
  std::unordered_set<std::string_view> lostFunctions;
  /// The operators that the script overloads, and those among them that may take an enum.
  std::unordered_set<std::string_view> operators;
  std::unordered_set<std::string_view> enumOperators;
  /// Syntax errors that are reported whichever kernel is run, such as a brace that is never closed.
  std::vector<Problem> syntaxErrors;
};

/// Parses as much of the script as it can. Throws `Fatal` only at a limit, or for a -D value that cannot be parsed.
void parseScript(Preprocessed& source, Program& program);

/// Parses a piece such as a setting's arguments, in `scope` or else the file's. Throws `Fatal` unless it consists of
/// expressions or types with commas between them.
std::vector<const Expr*> parseList(const Preprocessed& source, Program& program, TokenSpan piece,
                                   Scope* scope = nullptr);

}  // namespace bankscope::script
