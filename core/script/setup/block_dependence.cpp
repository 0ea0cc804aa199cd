#include "script/setup/block_dependence.h"

#include <algorithm>
#include <unordered_set>

// A taint analysis of one function's tree, which runs nothing. A value is tainted if it may depend on the variable in
// question, and code is guarded if it lies under a tainted condition. Whatever is not known to be harmless counts as a
// difference.

namespace bankscope::script {
namespace {

/// The name that a place or a pointer is worked out from: `a` in `&a[i].x` and in `(float4*)(a + i)`.
const Expr* rootOf(const Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Subscript:
    case ExprKind::Member:
    case ExprKind::Dereference:
    case ExprKind::AddressOf:
    case ExprKind::Cast:
    case ExprKind::Binary:
      return rootOf(expr->left);
    default:
      return expr;
  }
}

const Variable* variableOf(const Expr& expr) {
  const Expr& root = *rootOf(&expr);
  return root.kind == ExprKind::Name && root.symbol != nullptr ? root.symbol->variable : nullptr;
}

class BlockDependence {
 public:
  BlockDependence(const Program& program, const Function& kernel, std::string_view source) : source_(source) {
    for (const Variable* parameter : kernel.parameters) {
      if (isPointer(*parameter)) global_.insert(parameter);
    }
    for (const Assignment& change : program.assignments) {
      if (change.op == Operator::None) reassigned_.insert(change.variable->variable);
    }
  }

  bool differs(const Stmt& body) {
    // A loop may carry a taint back to an earlier statement, which takes another pass.
    constexpr int mostPasses = 8;
    for (int pass = 0; pass < mostPasses && !differs_; ++pass) {
      const std::size_t before = tainted_.size();
      visit(&body, false);
      if (tainted_.size() == before) return differs_;
    }
    return true;
  }

 private:
  static bool isPointer(const Variable& variable) { return variable.type->kind == ExprKind::PointerTo; }
  static bool isArray(const Variable* variable) {
    return variable != nullptr && variable->type->kind == ExprKind::ArrayOf;
  }

  bool isGlobal(const Expr& expr) const {
    const Variable* variable = variableOf(expr);
    return global_.contains(variable) && !reassigned_.contains(variable);
  }

  void visit(const Stmt* stmt, bool guarded) {
    if (stmt == nullptr || differs_) return;
    visit(stmt->init, guarded);
    for (const Variable* variable : stmt->variables) declare(*variable, guarded);
    if (stmt->kind == StmtKind::Asm) {
      for (const AsmOperand& operand : stmt->assembly->operands) differs_ |= isTainted(operand.value, guarded);
    }
    const bool tainted = isTainted(stmt->expr, guarded);
    const bool isPlain = stmt->kind <= StmtKind::Case;
    differs_ |= stmt->kind == StmtKind::Skipped || (!isPlain && (guarded || tainted));
    guarded |= tainted && stmt->kind != StmtKind::Expression;
    isTainted(stmt->increment, guarded);
    for (const Stmt* part : {stmt->body, stmt->otherwise}) visit(part, guarded);
    for (const Stmt* child : stmt->children) visit(child, guarded);
  }

  void declare(const Variable& variable, bool guarded) {
    if (variable.initializer == nullptr) return;
    const bool tainted = isTainted(variable.initializer, guarded);
    if (isPointer(variable) && isGlobal(*variable.initializer)) global_.insert(&variable);
    if (tainted) tainted_.insert(&variable);
    // A type of the script's own may have a constructor.
    differs_ |= (tainted || guarded) && variable.type->symbol != nullptr && variable.type->symbol->record != nullptr;
  }

  bool isTainted(const Expr* expr, bool guarded) {
    if (expr == nullptr) return false;
    switch (expr->kind) {
      case ExprKind::Name:
        return isNameTainted(*expr, guarded);
      case ExprKind::Subscript:
      case ExprKind::Dereference:
        return isAccessTainted(*expr, guarded);
      case ExprKind::Assign:
      case ExprKind::Increment:
        return isAssignmentTainted(*expr, guarded);
      case ExprKind::Call:
        return isCallTainted(*expr, guarded);
      case ExprKind::Lambda:
        for (const Variable* capture : expr->lambda->captures) declare(*capture, guarded);
        visit(expr->lambda->body, guarded);
        return false;
      default:
        break;
    }
    const bool left = isTainted(expr->left, guarded);
    guarded |= left && (expr->kind == ExprKind::Conditional || expr->kind == ExprKind::Logical);
    bool right = isTainted(expr->right, guarded);
    // Another block may divide by zero.
    differs_ |= right && (expr->op == Operator::Divide || expr->op == Operator::Remainder);
    right |= isTainted(expr->third, guarded);
    for (const Expr* item : expr->items) right |= isTainted(item, guarded);
    return left || right;
  }

  bool isNameTainted(const Expr& name, bool guarded) {
    const Variable* variable = variableOf(name);
    differs_ |= guarded && variable != nullptr && (variable->shared || variable->type->kind == ExprKind::ReferenceTo);
    return name.text == source_ || tainted_.contains(variable);
  }

  /// What global memory holds is unknown in every block, so it carries no taint.
  bool isAccessTainted(const Expr& access, bool guarded) {
    const bool base = isTainted(access.left, guarded);
    const bool index = isTainted(access.right, guarded);
    if (isGlobal(access)) return false;
    // An array is tainted by what it holds, and a pointer by where it leads.
    const bool isOwnElement = isArray(variableOf(access)) && access.kind == ExprKind::Subscript &&
                              (access.left->kind == ExprKind::Name || access.left->kind == ExprKind::Subscript);
    differs_ |= index || (!isOwnElement && (base || guarded));
    return base;
  }

  bool isAssignmentTainted(const Expr& change, bool guarded) {
    const bool value = isTainted(change.right, guarded);
    const bool old = isTainted(change.left, guarded);
    differs_ |= value && (change.op == Operator::Divide || change.op == Operator::Remainder);
    if ((value || guarded) && !isGlobal(*change.left)) {
      const Variable* variable = variableOf(*change.left);
      const bool isIndirect = variable == nullptr || variable->type->kind == ExprKind::ReferenceTo ||
                              (change.left->kind != ExprKind::Name && !isArray(variable));
      differs_ |= isIndirect || (variable->symbol != nullptr && variable->symbol->lazy);
      if (variable != nullptr) tainted_.insert(variable);
    }
    return value || old;
  }

  /// Only `min`, `max`, a cast and an atomic on global memory are known to do nothing but give a value.
  bool isCallTainted(const Expr& call, bool guarded) {
    bool tainted = isTainted(call.left, guarded);
    for (const Expr* item : call.items) tainted |= isTainted(item, guarded);
    const Expr& callee = *call.left;
    const bool isBuiltin = callee.kind == ExprKind::Name && callee.symbol == nullptr;
    const bool isHarmless =
        callee.kind == ExprKind::BuiltinType || (isBuiltin && (callee.text == "min" || callee.text == "max")) ||
        (isBuiltin && callee.text.starts_with("atomic") && !call.items.empty() && isGlobal(*call.items.front()));
    differs_ |= (tainted || guarded) && !isHarmless;
    return tainted;
  }

  std::string_view source_;
  std::unordered_set<const Variable*> tainted_;
  /// The pointers that lead into global memory, unless they are assigned to.
  std::unordered_set<const Variable*> global_;
  std::unordered_set<const Variable*> reassigned_;
  bool differs_ = false;
};

}  // namespace

bool mayDependOn(const Parsed& parsed, const Function* kernel, std::string_view variable) {
  const auto namesIt = [&](const Token& token) {
    return token.is(variable) || token.is("group_index") || token.is("this_grid");
  };
  const TokenStream& stream = parsed.source.stream;
  const auto countIn = [&](TokenSpan span) { return std::ranges::count_if(stream.in(span), namesIt); };
  std::ptrdiff_t inHelpers = countIn(parsed.source.script);
  if (inHelpers == 0) return false;
  if (kernel == nullptr) return true;
  for (const Function& function : parsed.program.functions) {
    if (function.isKernel || &function == kernel) inHelpers -= countIn(function.span);
  }
  const std::span<const Token> own = stream.in(kernel->span);
  // A template's specialization has another body than the one that is looked at.
  const bool isSpecialized = std::ranges::any_of(
      parsed.program.functions, [&](const Function& each) { return each.specializes && each.name == kernel->name; });
  return inHelpers > 0 || isSpecialized || countIn(kernel->span) > std::ranges::count(own, variable, &Token::text) ||
         BlockDependence(parsed.program, *kernel, variable).differs(*kernel->body);
}

}  // namespace bankscope::script
