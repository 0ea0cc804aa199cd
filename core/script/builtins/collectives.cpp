#include <algorithm>
#include <array>

#include "script/builtins/builtins.h"
#include "script/values/scalar_ops.h"

// Shuffles, votes and reductions across a warp.

namespace bankscope::script {
namespace {

/// The index of the first argument after the lane mask. The forms from before CUDA 9, without `_sync`, have no mask.
std::size_t firstOperand(const BuiltinCall& call) { return call.name.ends_with("_sync") ? 1 : 0; }

Value runActiveMask(const BuiltinCall& call) {
  Machine& machine = call.machine;
  return gather(machine.threads, machine.types.unsignedType, 0,
                [&](int thread) { return machine.threads.active[thread / warpLanes]; });
}

/// A shuffle or vote makes the lanes of its mask wait for each other.
void meet(const BuiltinCall& call) {
  call.machine.recorder.warpExchange(firstOperand(call) == 1 ? call.arguments[0] : runActiveMask(call));
}

/// The active lanes that take part in the call together with this thread.
LaneMask partnersOf(const BuiltinCall& call, int thread) {
  const LaneMask active = call.machine.threads.active[thread / warpLanes];
  const bool masked = firstOperand(call) == 1 && call.arguments[0].isKnownAt(thread);
  return masked ? active & static_cast<LaneMask>(call.arguments[0].at(thread)) : active;
}

/// Gives each thread `fold(partners, thread)`, which is unknown if any partner's operand is.
template <class Fold>
Value acrossWarp(const BuiltinCall& call, const Value& operand, const Type* type, Fold fold) {
  Machine& machine = call.machine;
  meet(call);
  if (operand.isWhollyUnknown()) return Value::unknownOf(type, operand.unknown);
  const ThreadMask unknown = operand.unknownAmong(machine.threads.active);
  machine.threads.spendEachWarp(100);
  return gather(machine.threads, type, operand.unknown, [&](int thread) -> std::optional<std::uint64_t> {
    const LaneMask partners = partnersOf(call, thread);
    if ((unknown[thread / warpLanes] & partners) != 0 || partners == 0) return std::nullopt;
    return fold(partners, thread);
  });
}

Value runVote(const BuiltinCall& call) {
  TypeTable& types = call.machine.types;
  const Value predicate = call.argumentAs(firstOperand(call), types.boolType);
  const ThreadMask yes = call.machine.alu.masksOf(predicate).yes;
  const bool isBallot = call.name.starts_with("__ballot");
  const bool isAll = call.name.starts_with("__all");
  return acrossWarp(call, predicate, isBallot ? types.unsignedType : types.intType,
                    [&](LaneMask partners, int thread) -> std::uint64_t {
                      const LaneMask ballot = yes[thread / warpLanes] & partners;
                      if (isBallot) return ballot;
                      return isAll ? ballot == partners : ballot != 0;
                    });
}

Value runMatch(const BuiltinCall& call) {
  const Value& value = call.arguments[1];
  return acrossWarp(call, value, call.machine.types.unsignedType, [&](LaneMask partners, int thread) {
    LaneMask same = 0;
    for (const int lane : LanesOf(partners))
      same |= value.at(thread - thread % warpLanes + lane) == value.at(thread) ? laneBit(lane) : 0;
    return same;
  });
}

Value runReduce(const BuiltinCall& call) {
  const Value& value = call.arguments[1];
  const bool isSigned = value.type->isSigned;
  constexpr std::array<std::pair<std::string_view, Operator>, 6> kinds{{{"add", Operator::Add},
                                                                        {"min", Operator::Less},
                                                                        {"max", Operator::Greater},
                                                                        {"and", Operator::And},
                                                                        {"xor", Operator::Xor},
                                                                        {"", Operator::Or}}};
  const Operator op = std::ranges::find_if(kinds, [&](const auto& kind) {
                        return call.name.find(kind.first) != std::string_view::npos;
                      })->second;
  return acrossWarp(call, value, value.type, [&](LaneMask partners, int thread) {
    const int first = thread - thread % warpLanes;
    std::uint64_t result = value.at(first + lowestLane(partners));
    for (const int lane : LanesOf(partners & (partners - 1))) {
      const std::uint64_t next = value.at(first + lane);
      const std::uint64_t combination = integerResult(op, next, result, isSigned);
      if (!isComparison(op) || combination != 0) result = isComparison(op) ? next : combination;
    }
    return result;
  });
}

enum class Shuffle : std::uint8_t { Index, Up, Down, Xor };

/// The lane that `lane` reads from. A lane whose source lies outside its group of `width` lanes keeps its own value.
int shuffleSource(Shuffle kind, int lane, std::int64_t operand, int width) {
  const int first = lane & ~(width - 1);
  const int last = first + width - 1;
  const int amount = static_cast<int>(operand & (warpLanes - 1));
  if (kind == Shuffle::Up) return lane - amount >= first ? lane - amount : lane;
  if (kind == Shuffle::Down) return lane + amount <= last ? lane + amount : lane;
  if (kind == Shuffle::Xor) return (lane ^ amount) <= last ? lane ^ amount : lane;
  return first + (amount & (width - 1));
}

template <Shuffle Kind>
Value runShuffle(const BuiltinCall& call) {
  Machine& machine = call.machine;
  meet(call);
  const std::size_t first = firstOperand(call);
  const Value& value = call.arguments[first];
  if (value.isPlace()) return machine.memory.locals.create(value.type, Space::Stack, untrackedReason);
  if (!value.varying) return value;
  const Type* integer = machine.types.intType;
  const Value operand = call.argumentAs(first + 1, integer);
  const Value width =
      call.arguments.size() > first + 2 ? call.argumentAs(first + 2, integer) : Value::constant(integer, warpLanes);
  ReasonId reason = std::max({value.unknown, operand.unknown, width.unknown});
  if (reason == 0) reason = machine.untracked(call.at, "a shuffle from a lane that is not active");
  Value result = gather(machine.threads, value.type, reason, [&](int thread) -> std::optional<std::uint64_t> {
    const std::uint64_t lanes = width.at(thread);
    if (!operand.isKnownAt(thread) || !width.isKnownAt(thread) || !std::has_single_bit(lanes) || lanes > warpLanes)
      return std::nullopt;
    const int lane = thread % warpLanes;
    const int source = thread - lane + shuffleSource(Kind, lane, operand.signedAt(thread), static_cast<int>(lanes));
    if (!machine.threads.active.has(source) || !value.isKnownAt(source)) return std::nullopt;
    return value.at(source);
  });
  result.target = value.target;
  result.mixed = value.mixed;
  return result;
}

/// Stands for a reduction or scan of cooperative groups. The lanes meet, and the result is unknown.
Value runCollective(const BuiltinCall& call) {
  meet(call);
  const Value& value = call.arguments[1];
  const ReasonId reason = value.unknown != 0 ? value.unknown
                                             : call.machine.untracked(call.machine.reporter.visible(call.at),
                                                                      "a group's reduction or scan");
  return value.isPlace() ? call.machine.memory.locals.create(value.type, Space::Stack, reason)
                         : Value::unknownOf(value.type, reason);
}

}  // namespace

Builtin collectiveNamed(std::string_view name) {
  const bool masked = name.ends_with("_sync");
  const std::string_view stem = masked ? name.substr(0, name.size() - 5) : name;
  const std::size_t mask = masked ? 1 : 0;
  if (stem == "__shfl") return {runShuffle<Shuffle::Index>, mask + 2};
  if (stem == "__shfl_up") return {runShuffle<Shuffle::Up>, mask + 2};
  if (stem == "__shfl_down") return {runShuffle<Shuffle::Down>, mask + 2};
  if (stem == "__shfl_xor") return {runShuffle<Shuffle::Xor>, mask + 2};
  if (stem == "__ballot" || stem == "__all" || stem == "__any") return {runVote, mask + 1};
  if (name == "__match_any_sync") return {runMatch, 2};
  if (masked && name.starts_with("__reduce_")) return {runReduce, 2};
  if (name == "__activemask") return {runActiveMask, 0};
  if (name == "__collective_sync") return {runCollective, 2};
  return {};
}

}  // namespace bankscope::script
