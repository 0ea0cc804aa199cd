#pragma once

#include <span>
#include <unordered_map>

#include "script/syntax/program.h"
#include "script/unseen/library_names.h"

namespace bankscope::script {

/// The name that a call's callee has.
CalledName calledNameOf(const Expr& callee, const TokenStream& stream);

/// Finds where variables are named, and which of those places may change them, without running anything. That is needed
/// for code that may run at any time or not at all: host code, other kernels, and a lambda that is handed on.
class VariableUses {
 public:
  VariableUses(const Program& program, const TokenStream& stream) : program_(program), stream_(stream) {}

  /// The names of variables in a piece of code.
  std::span<const Expr* const> namesIn(TokenSpan code);
  /// Whether the variable is assigned at this name, or is handed on so that it may be.
  bool mayChange(const Expr& name);
  /// Whether any of the script's code may change a variable that is declared outside functions.
  bool isEverChanged(const Variable& variable);

 private:
  void index();
  bool mayChangeIn(const Expr* user, const Expr& use, bool isAddress) const;
  bool callMayChange(const Expr& call, const Expr& argument, bool isAddress) const;
  bool isPassedAsSymbol(const Expr& name) const;
  bool isInConstantMemory(const Variable& variable) const;
  void indexExpression(const Expr& expr);
  void indexSkipped(const Stmt& stmt);

  const Program& program_;
  const TokenStream& stream_;
  bool isIndexed_ = false;
  /// Indexed by `Expr::id`: the expression that each is an operand of, or null.
  std::vector<const Expr*> parents_;
  /// In the order of the text.
  std::vector<const Expr*> names_;
  std::unordered_map<const Variable*, std::vector<const Expr*>> namesOf_;
  std::unordered_map<const Expr*, const Variable*> initialized_;
  std::unordered_set<const Expr*> outputsOfAsm_;
  /// The names that skipped statements seem to change, and those that old calls of `cudaMemcpyToSymbol` quote.
  std::unordered_set<std::string_view> changedInText_;
  /// For each token, whether it is in the body of a kernel or of a `__device__` function.
  std::vector<bool> isDeviceCode_;
  std::unordered_map<const Variable*, bool> everChanged_;
};

}  // namespace bankscope::script
