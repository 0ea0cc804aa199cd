#include "script/host/launch_finder.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace bankscope::script {
namespace {

/// A template argument that the host could not work out agrees with any.
bool agreesWithLaunch(const Value& wanted, const Value& launched) {
  if (launched.type == nullptr) return true;
  return wanted.role == Role::Type ? wanted.type == launched.type : wanted.bits == launched.bits;
}

int meritOf(const HostLaunch& launch, std::span<const Value> templateArguments) {
  const auto differ = std::ranges::mismatch(templateArguments, launch.templateArguments, agreesWithLaunch);
  const bool agrees = differ.in1 == templateArguments.end() || differ.in2 == launch.templateArguments.end();
  return (agrees ? 2 : 0) + (launch.block ? 1 : 0);
}

}  // namespace

std::optional<HostLaunch> LaunchFinder::find(const Function& kernel, std::span<const Value> templateArguments) {
  runHostCode();
  std::optional<HostLaunch> best;
  for (HostLaunch& launch : std::exchange(launches_, {})) {
    const bool callsAnother = launch.overload != nullptr && launch.overload != &kernel && !kernel.specializes;
    if (launch.kernel != kernel.name || callsAnother) continue;
    if (!best || meritOf(launch, templateArguments) > meritOf(*best, templateArguments)) best = std::move(launch);
  }
  return best;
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
  HostLaunch found{.kernel = launch.left->text,
                   .templateArguments = operands.templateArguments,
                   .grid = dimensionsOf(operands.grid, *configuration[0]),
                   .block = dimensionsOf(operands.block, *configuration[1]),
                   .dynamicBytes = operands.dynamicBytes,
                   .arguments = std::move(operands.arguments),
                   .span = configuration[1]->span};
  for (Argument& argument : found.arguments) argument.value = passedToKernel(argument.value);
  for (Value& argument : found.templateArguments) {
    if (argument.unknown != 0 || argument.type->kind == TypeKind::Unknown) argument = {};
  }
  if (const Symbol* named = launch.left->symbol) {
    Frame trial;
    found.overload = resolver_.resolvePrimary({named->overloads, &file_, {}, std::move(operands.templateArguments)},
                                              found.arguments, trial, launch);
  }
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
