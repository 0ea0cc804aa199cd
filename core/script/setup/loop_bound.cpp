#include "script/setup/loop_bound.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "trace/numbers.h"

namespace bankscope::script {
namespace {

/// Collects the names that a loop's bound is worked out from. It follows variables to their initializers, and the
/// parameters of helpers to the arguments of their calls.
class BoundSources {
 public:
  explicit BoundSources(const Parsed& parsed) : program_(parsed.program), stream_(parsed.source.stream) {}

  std::set<std::string> of(const Stmt& loop) {
    add(loop.expr);
    if (loop.init != nullptr) add(loop.init->expr);
    if (loop.expr == nullptr || loop.expr->kind == ExprKind::Literal) addExits(*loop.body);
    for (std::size_t visited = 0; !open_.empty() && visited < mostVisited; ++visited) {
      const Expr& expr = *open_.back();
      open_.pop_back();
      visit(expr);
    }
    return std::move(names_);
  }

 private:
  static constexpr std::size_t mostVisited = 200;

  void add(const Expr* expr) {
    if (expr != nullptr && seen_.insert(expr).second) open_.push_back(expr);
  }

  /// In `while (true)`, the bound is in the condition of a `break`.
  void addExits(const Stmt& stmt) {
    if (stmt.kind == StmtKind::If && stmt.exits) add(stmt.expr);
    for (const Stmt* child : stmt.children) addExits(*child);
  }

  void visit(const Expr& expr) {
    // The text of a literal from a macro is the macro's name.
    if (expr.kind == ExprKind::Name || expr.kind == ExprKind::Member || expr.kind == ExprKind::Literal)
      names_.insert(stream_.textOf(expr.span));
    if (expr.kind == ExprKind::Name) names_.emplace(expr.text);
    for (const Expr* part : {expr.left, expr.right, expr.third}) add(part);
    for (const Expr* item : expr.items) add(item);
    if (expr.symbol == nullptr || expr.symbol->variable == nullptr) return;
    add(expr.symbol->variable->initializer);
    addArgumentsFor(*expr.symbol->variable);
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
  const TokenStream& stream_;
  std::vector<const Expr*> open_;
  std::unordered_set<const Expr*> seen_;
  std::set<std::string> names_;
};

}  // namespace

std::string adviceToShorten(const Parsed& parsed, const Stmt* loop) {
  std::string advice = "if this loop does end, give it a smaller bound";
  if (loop == nullptr) return advice;
  // A bound is mostly a size over a tile's, so the largest of its sources is the one to lower.
  std::int64_t largest = 1;
  const auto offer = [&](const std::string& name, std::int64_t value, const std::string& how) {
    if (value <= largest) return;
    largest = value;
    advice = fmt::format("lower '{}' from {}, with {}", name, grouped(value), how);
  };
  const KernelArguments& arguments = parsed.evaluator.kernelArguments();
  for (const std::string& name : BoundSources(parsed).of(*loop)) {
    const auto argument = std::ranges::find(arguments.integers(), name, &ArgumentOutline::name);
    const auto constant = std::ranges::find(parsed.outline.constants, name, &ConstantOutline::name);
    const Value* supplied = arguments.supplied(name);
    if (argument != arguments.integers().end()) {
      offer(name, argument->value.value_or(0), fmt::format("arg({}, ...)", name));
    } else if (constant != parsed.outline.constants.end()) {
      offer(name, constant->value, fmt::format("-D {}=... or in the text", name));
    } else if (supplied != nullptr && supplied->type->isIntegral()) {
      offer(name, supplied->signedAt(0), fmt::format("arg({}, ...)", name));
    }
  }
  if (largest > 1 || loop->expr == nullptr || loop->expr->kind == ExprKind::Literal) return advice;
  return fmt::format("if this loop does end, lower the bound in '{}'", parsed.source.stream.textOf(loop->expr->span));
}

}  // namespace bankscope::script
