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
  std::deque<Symbol> symbols;
  std::deque<Scope> scopes;
  std::deque<FrameDescriptor> descriptors;
  std::deque<Asm> assemblies;
  std::deque<Problem> problems;
  std::vector<Assignment> assignments;

  Scope* fileScope = nullptr;
  /// The statements outside all functions, declarations of variables among them.
  std::vector<const Stmt*> body;
  /// Every statement that could not be read, in any function or none.
  std::vector<const Stmt*> skipped;
  /// Names that those may have declared.
  std::unordered_set<std::string_view> skippedNames;
  /// Functions that those may have defined.
  std::unordered_set<std::string_view> lostFunctions;
  /// Syntax errors that hold whichever kernel is run.
  std::vector<Problem> syntaxErrors;
};

/// Reads all of the script that it can. Throws `Fatal` only at a limit, and for a -D whose value cannot be read.
void parseScript(Preprocessed& source, Program& program);

/// Reads a piece such as a setting's arguments in the file's scope: expressions or types, between commas.
/// Throws `Fatal` if it is anything else.
std::vector<const Expr*> parseList(const Preprocessed& source, Program& program, TokenSpan piece);

}  // namespace bankscope::script
