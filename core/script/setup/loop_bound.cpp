#include "script/setup/loop_bound.h"

#include <algorithm>
#include <set>

#include "script/host/value_sources.h"
#include "trace/numbers.h"

namespace bankscope::script {
namespace {

/// In `while (true)`, the bound is in the condition of a `break`.
void addExitConditions(const Stmt& stmt, std::vector<const Expr*>& conditions) {
  if (stmt.kind == StmtKind::If && stmt.exits) conditions.push_back(stmt.expr);
  for (const Stmt* child : stmt.children) addExitConditions(*child, conditions);
}

/// The names that a loop's bound is worked out from.
std::set<std::string> namesBehindBound(const Parsed& parsed, const Stmt& loop) {
  std::vector<const Expr*> conditions{loop.expr};
  if (loop.expr == nullptr || loop.expr->kind == ExprKind::Literal) addExitConditions(*loop.body, conditions);
  std::set<std::string> names;
  for (const Expr* source : sourcesOf(parsed.program, conditions)) {
    // The text of a literal from a macro is the macro's name.
    if (source->kind == ExprKind::Name || source->kind == ExprKind::Member || source->kind == ExprKind::Literal)
      names.insert(parsed.source.stream.textOf(source->span));
    if (source->kind == ExprKind::Name) names.emplace(source->text);
  }
  return names;
}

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
  for (const std::string& name : namesBehindBound(parsed, *loop)) {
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
