#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "script/builtins/builtins.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

bool has(std::string_view name, std::string_view part) { return name.find(part) != std::string_view::npos; }

/// The first argument after the mask, which the forms from before CUDA 9 lack.
std::size_t firstOperand(const BuiltinCall& call) { return call.name.ends_with("_sync") ? 1 : 0; }

Value runActiveMask(const BuiltinCall& call) {
  Machine& machine = call.machine;
  return machine.alu.gather(machine.types.unsignedType, 0,
                            [&](int thread) { return machine.threads.active[thread / warpLanes]; });
}

/// A shuffle or vote makes the lanes of its mask wait for each other.
void meet(const BuiltinCall& call) {
  call.machine.recorder.warpExchange(firstOperand(call) == 1 ? call.arguments[0] : runActiveMask(call));
}

/// The lanes that take part with a thread.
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
  return machine.alu.gather(type, operand.unknown, [&](int thread) -> std::optional<std::uint64_t> {
    const LaneMask partners = partnersOf(call, thread);
    if ((unknown[thread / warpLanes] & partners) != 0 || partners == 0) return std::nullopt;
    return fold(partners, thread);
  });
}

Value runVote(const BuiltinCall& call) {
  TypeTable& types = call.machine.types;
  const Value predicate = call.argumentAs(firstOperand(call), types.boolType);
  const ThreadMask yes = call.machine.alu.truthOf(predicate).yes;
  const char kind = call.name[3];  // b[a]llot, a[l]l, a[n]y
  return acrossWarp(call, predicate, kind == 'a' ? types.unsignedType : types.intType,
                    [&](LaneMask partners, int thread) -> std::uint64_t {
                      const LaneMask ballot = yes[thread / warpLanes] & partners;
                      if (kind == 'a') return ballot;
                      return kind == 'l' ? ballot == partners : ballot != 0;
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
  const Operator op = std::ranges::find_if(kinds, [&](const auto& kind) { return has(call.name, kind.first); })->second;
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

/// `kind` is the letter after "__shfl_": up, down, xor, or anything else for a lane by its number.
int shuffleSource(char kind, int lane, std::int64_t operand, int width) {
  const int first = lane & ~(width - 1);
  const int last = first + width - 1;
  const int amount = static_cast<int>(operand & (warpLanes - 1));
  if (kind == 'u') return lane - amount >= first ? lane - amount : lane;
  if (kind == 'd') return lane + amount <= last ? lane + amount : lane;
  if (kind == 'x') return (lane ^ amount) <= last ? lane ^ amount : lane;
  return first + (amount & (width - 1));
}

Value runShuffle(const BuiltinCall& call) {
  Machine& machine = call.machine;
  meet(call);
  const std::size_t first = firstOperand(call);
  const Value& value = call.arguments[first];
  if (value.isPlace()) return machine.memory.locals.create(value.type, Space::Stack, Reporter::untracked);
  if (!value.column) return value;
  const Type* integer = machine.types.intType;
  const Value operand = call.argumentAs(first + 1, integer);
  const Value width =
      call.arguments.size() > first + 2 ? call.argumentAs(first + 2, integer) : Value::constant(integer, warpLanes);
  ReasonId reason = std::max({value.unknown, operand.unknown, width.unknown});
  if (reason == 0) reason = machine.untracked(call.at, "a shuffle from a lane that is not active");
  const char kind = call.name.size() > 7 ? call.name[7] : 's';
  Value result = machine.alu.gather(value.type, reason, [&](int thread) -> std::optional<std::uint64_t> {
    const std::uint64_t lanes = width.at(thread);
    if (!operand.isKnownAt(thread) || !width.isKnownAt(thread) || !std::has_single_bit(lanes) || lanes > warpLanes)
      return std::nullopt;
    const int lane = thread % warpLanes;
    const int source = thread - lane + shuffleSource(kind, lane, operand.signedAt(thread), static_cast<int>(lanes));
    if (!machine.threads.active.has(source) || !value.isKnownAt(source)) return std::nullopt;
    return value.at(source);
  });
  result.target = value.target;
  result.mixed = value.mixed;
  return result;
}

Value runWarpBarrier(const BuiltinCall& call) {
  const Value everyLane = Value::constant(call.machine.types.unsignedType, allLanes);
  call.machine.recorder.warpBarrier(call.arguments.empty() ? everyLane : call.arguments[0]);
  call.machine.recorder.fence();
  return call.machine.nothing();
}

Value runBlockBarrier(const BuiltinCall& call) {
  Machine& machine = call.machine;
  blockBarrier(machine, call.at);
  if (call.arguments.empty()) return machine.nothing();
  const Truth truth = machine.alu.truthOf(call.arguments[0]);
  Value result = Value::unknownOf(machine.types.intType, std::max(call.arguments[0].unknown, Reporter::untracked));
  result.alike = true;
  if (truth.unsure.any()) return result;
  result.unknown = 0;
  result.form = machine.threads.newVariable();
  result.bits = truth.yes.count();
  if (call.name.ends_with("and")) result.bits = truth.yes == machine.threads.active;
  if (call.name.ends_with("or")) result.bits = truth.yes.any();
  return result;
}

Value runGroupBarrier(const BuiltinCall& call) {
  unmodelledBarrier(call.machine, call.at, "a barrier of a tile of several warps");
  return call.machine.nothing();
}

/// What cooperative groups' reductions and scans give.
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

void blockBarrier(Machine& machine, const Expr& at) {
  const Threads& threads = machine.threads;
  if (threads.active.none() || machine.reporter.muted) return;
  machine.recorder.blockBarrier();
  const ThreadMask running = threads.all() - threads.exited;
  const ThreadMask absent = running - threads.active - threads.assumed;
  const TokenSpan span = machine.reporter.visible(at).span;
  if (absent.none() || (threads.active - threads.assumed).none() ||
      !machine.reporter.isNew(DiagnosticCode::DivergentBarrier, span))
    return;
  machine.reporter.report(
      DiagnosticCode::DivergentBarrier, span,
      fmt::format("only {} of the {} threads still running reach this barrier, and not {}; move it out of the branch "
                  "or loop that they skip{}",
                  threads.active.count(), running.count(), threads.nameOf(absent), machine.reporter.blockCaveat));
}

void unmodelledBarrier(Machine& machine, const Expr& at, std::string_view what) {
  if (machine.threads.active.none() || machine.reporter.muted) return;
  machine.recorder.doubtOrder();
  machine.reporter.unsupported(machine.reporter.visible(at).span,
                               fmt::format("{}, so races after it are not looked for", what));
}

Builtin collectiveNamed(std::string_view name) {
  const bool masked = name.ends_with("_sync");
  const std::string_view stem = masked ? name.substr(0, name.size() - 5) : name;
  const std::size_t mask = masked ? 1 : 0;
  if (stem == "__shfl" || stem == "__shfl_up" || stem == "__shfl_down" || stem == "__shfl_xor")
    return {runShuffle, mask + 2};
  if (stem == "__ballot" || stem == "__all" || stem == "__any") return {runVote, mask + 1};
  if (name == "__match_any_sync") return {runMatch, 2};
  if (masked && name.starts_with("__reduce_")) return {runReduce, 2};
  if (name == "__activemask") return {runActiveMask, 0};
  if (name == "__syncwarp") return {runWarpBarrier, 0};
  if (name == "__syncthreads") return {runBlockBarrier, 0};
  if (name == "__syncthreads_count" || name == "__syncthreads_and" || name == "__syncthreads_or")
    return {runBlockBarrier, 1};
  if (name == "__group_sync") return {runGroupBarrier, 0};
  if (name == "__collective_sync") return {runCollective, 2};
  return {};
}

}  // namespace bankscope::script
