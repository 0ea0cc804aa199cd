#include <algorithm>
#include <ranges>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

constexpr std::size_t mostLaunches = 1000;

}  // namespace

std::vector<HostLaunch> Evaluator::findLaunches() {
  if (std::ranges::any_of(program_.body, &Stmt::launches)) {
    for (const Stmt* stmt : program_.body) attempt([&] { execute(*stmt); });
    resetFile();
  }
  // Callers stand below what they call, and know more.
  for (const Function& function : std::views::reverse(program_.functions)) {
    if (!function.launches || function.isKernel || function.layout().outer != file_.layout) continue;
    attempt([&] { runKernel(function, {}, {}); });
  }
  return std::move(launches_);
}

std::optional<Dim3> Evaluator::dimensionsOf(const Expr& expr) {
  const Type* type = m_.types.builtin("dim3");
  const Value shape = construct(type, std::array{argumentFrom(expr)}, expr);
  std::array<std::uint32_t, 3> parts{};
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const auto bits = commonBits(m_.threads, m_.memory.peek(shape, 4 * at, m_.types.unsignedType, expr));
    if (!bits) return std::nullopt;
    parts[at] = static_cast<std::uint32_t>(*bits);
  }
  return Dim3{parts[0], parts[1], parts[2]};
}

Value Evaluator::recordLaunch(const Expr& expr) {
  const auto& shape = expr.right->items;
  if (m_.threads.active.none() || shape.size() < 2 || launches_.size() >= mostLaunches) return m_.nothing();
  if (!m_.isHost()) {
    m_.reporter.unsupported(expr.span, "a launch from device code");
    return m_.nothing();
  }
  HostLaunch launch{.kernel = expr.left->text,
                    .templateArguments = templateArguments(*expr.left),
                    .grid = dimensionsOf(*shape[0]),
                    .block = dimensionsOf(*shape[1]),
                    .dynamicBytes = 0,
                    .span = shape[1]->span};
  ReasonId ignored = 0;
  if (shape.size() > 2) launch.dynamicBytes = constantOf(*shape[2], ignored);
  for (const Expr* item : expr.items) {
    const Value value = valueOf(*item);
    const auto bits = value.type->isArithmetic() ? commonBits(m_.threads, value) : std::nullopt;
    Argument& argument = launch.arguments.emplace_back(
        Argument{bits ? Value::constant(value.type, *bits) : Value::unknownOf(value.type, untrackedReason), item});
    // What the host does not know is left for the kernel to ask for, in its own words.
    const Type* core = value.type->isPointer() ? value.type->target : value.type;
    if (core->kind == TypeKind::Unknown) argument.value = {};
  }
  for (Value& argument : launch.templateArguments) {
    if (argument.unknown != 0 || argument.type->kind == TypeKind::Unknown) argument = {};
  }
  if (const Symbol* named = expr.left->symbol) {
    Frame trial;
    launch.overload = choose({named->overloads, &file_, {}, templateArguments(*expr.left)}, Among::Primaries,
                             launch.arguments, trial, expr);
  }
  launches_.push_back(std::move(launch));
  return m_.nothing();
}

}  // namespace bankscope::script
