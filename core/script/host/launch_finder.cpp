#include "script/host/launch_finder.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace bankscope::script {
namespace {

/// Makes unknown each part of `launch` in which the same launch differs in another round.
void keepCommonParts(HostLaunch& launch, const HostLaunch& other) {
  const auto keepIfSame = [](Value& value, const Value& later) {
    if (value.type != nullptr && (later.type == nullptr || sameArgument(value, later) != Verdict::Yes))
      value = Value::unknownOf(value.type, untrackedReason);
  };
  if (launch.grid != other.grid) launch.grid.reset();
  if (launch.block != other.block) launch.block.reset();
  if (launch.dynamicBytes != other.dynamicBytes) launch.dynamicBytes.reset();
  for (std::size_t at = 0; at < launch.arguments.size(); ++at)
    keepIfSame(launch.arguments[at].value, other.arguments[at].value);
}

bool isSameInstance(const HostLaunch& a, const HostLaunch& b) {
  const auto mayBeSame = [](const Value& x, const Value& y) { return sameArgument(x, y) != Verdict::No; };
  return a.expr == b.expr && std::ranges::equal(a.templateArguments, b.templateArguments, mayBeSame);
}

}  // namespace

std::vector<HostLaunch> LaunchFinder::find(const Function& kernel) {
  runHostCode();
  const auto isNamesake = [&](const Function& each) {
    return &each != &kernel && each.isKernel && !each.specializes && each.name == kernel.name;
  };
  const bool isAlone = kernel.specializes || std::ranges::none_of(program_.functions, isNamesake);
  std::vector<HostLaunch> found = std::exchange(launches_, {});
  std::erase_if(found, [&](const HostLaunch& launch) {
    const Expr& name = *launch.expr->left;
    if (name.text != kernel.name) return true;
    if (launch.overload != nullptr && !kernel.specializes) return launch.overload != &kernel;
    return !isAlone || (name.symbol != nullptr && std::ranges::count(name.symbol->overloads, &kernel) == 0);
  });
  return found;
}

void LaunchFinder::runHostCode() {
  if (std::ranges::any_of(program_.body, &Stmt::launches)) runner_.runOnHost(program_.body);
  // A caller usually stands below the functions that it calls, and it knows their arguments. So it goes first.
  for (const Function& function : std::views::reverse(program_.functions)) {
    if (function.launches && !function.isKernel && function.descriptor().outer == file_.descriptor)
      runner_.runOnHost(function);
  }
}

void LaunchFinder::record(const Expr& launch, LaunchOperands operands) {
  const auto& configuration = launch.right->items;
  HostLaunch found{.expr = &launch,
                   .templateArguments = operands.templateArguments,
                   .grid = dimensionsOf(operands.grid, *configuration[0]),
                   .block = dimensionsOf(operands.block, *configuration[1]),
                   .dynamicBytes = operands.dynamicBytes,
                   .arguments = std::move(operands.arguments)};
  for (Argument& argument : found.arguments) argument.value = passedToKernel(argument.value);
  if (const Symbol* named = launch.left->symbol) {
    Frame trial;
    found.overload = resolver_.resolvePrimary({named->overloads, &file_, {}, std::move(operands.templateArguments)},
                                              found.arguments, trial, launch);
  }
  m_.threads.spend(std::ssize(skippable_));
  const auto earlier =
      std::ranges::find_if(skippable_, [&](std::size_t each) { return isSameInstance(launches_[each], found); });
  if (earlier != skippable_.end()) {
    keepCommonParts(launches_[*earlier], found);
    return;
  }
  if (operands.mayBeSkipped) skippable_.push_back(launches_.size());
  launches_.push_back(std::move(found));
}

/// None unless all three components are known.
std::optional<Dim3> LaunchFinder::dimensionsOf(const Value& place, const Expr& at) {
  std::array<std::uint32_t, 3> parts{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto bits = commonBits(m_.threads, m_.memory.peek(place, 4 * index, m_.types.unsignedType, at));
    if (!bits) return std::nullopt;
    parts[index] = static_cast<std::uint32_t>(*bits);
  }
  return Dim3{parts[0], parts[1], parts[2]};
}

/// Only a known number keeps its value. The host's reason for not knowing an argument is dropped, so that a message
/// names the kernel's parameter, which the user can set, and not some variable of the host.
Value LaunchFinder::passedToKernel(const Value& argument) {
  const Type* type = argument.type;
  if ((type->isPointer() ? type->target : type)->kind == TypeKind::Unknown) return {};
  const auto bits = type->isArithmetic() ? commonBits(m_.threads, argument) : std::nullopt;
  return bits ? Value::constant(type, *bits) : Value::unknownOf(type, untrackedReason);
}

}  // namespace bankscope::script
