#include "script/host/value_sources.h"

#include <algorithm>
#include <unordered_set>

namespace bankscope::script {
namespace {

class SourceSearch {
 public:
  explicit SourceSearch(const Program& program) : program_(program) {}

  std::vector<const Expr*> from(std::span<const Expr* const> roots) && {
    constexpr std::size_t mostVisited = 200;
    for (const Expr* root : roots) add(root);
    for (std::size_t at = 0; at < std::min(found_.size(), mostVisited); ++at) visit(*found_[at]);
    return std::move(found_);
  }

 private:
  void add(const Expr* expr) {
    if (expr != nullptr && seen_.insert(expr).second) found_.push_back(expr);
  }

  void visit(const Expr& expr) {
    for (const Expr* part : {expr.left, expr.right, expr.third}) add(part);
    for (const Expr* item : expr.items) add(item);
    if (expr.symbol == nullptr || expr.symbol->variable == nullptr || !seen_.insert(expr.symbol).second) return;
    add(expr.symbol->variable->initializer);
    if (!expr.symbol->variable->constant) addAssignmentsTo(*expr.symbol);
    addArgumentsFor(*expr.symbol->variable);
  }

  void addAssignmentsTo(const Symbol& variable) {
    for (const Expr& change : program_.exprs) {
      if (change.kind != ExprKind::Assign && change.kind != ExprKind::Increment) continue;
      const Expr& target = change.left->kind == ExprKind::Member ? *change.left->left : *change.left;
      if (target.symbol == &variable) add(&change);
    }
  }

  void addArgumentsFor(const Variable& parameter) {
    for (const Function& function : program_.functions) {
      const auto place = std::ranges::find(function.parameters, &parameter) - function.parameters.begin();
      if (place == std::ssize(function.parameters) || function.isKernel) continue;
      for (const Expr& call : program_.exprs) {
        if (call.kind == ExprKind::Call && call.left->text == function.name && place < std::ssize(call.items))
          add(call.items[place]);
      }
    }
  }

  const Program& program_;
  std::vector<const Expr*> found_;
  /// Holds both expressions and symbols.
  std::unordered_set<const void*> seen_;
};

}  // namespace

std::vector<const Expr*> sourcesOf(const Program& program, std::span<const Expr* const> roots) {
  return SourceSearch(program).from(roots);
}

}  // namespace bankscope::script
