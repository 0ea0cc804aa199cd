#include <algorithm>

#include <fmt/format.h>

#include "script/builtins/builtins.h"

namespace bankscope::script {
namespace {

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
  const ConditionMasks masks = machine.alu.masksOf(call.arguments[0]);
  Value result = Value::unknownOf(machine.types.intType, reasonOr(call.arguments[0].unknown, untrackedReason));
  result.alike = true;
  if (masks.unsure.any()) return result;
  result.unknown = 0;
  result.form = machine.threads.freshSymbolic();
  result.bits = masks.yes.count();
  if (call.name.ends_with("and")) result.bits = masks.yes == machine.threads.active;
  if (call.name.ends_with("or")) result.bits = masks.yes.any();
  return result;
}

Value runGroupBarrier(const BuiltinCall& call) {
  unmodelledBarrier(call.machine, call.at, "a barrier of a tile of several warps");
  return call.machine.nothing();
}

Value runFence(const BuiltinCall& call) {
  call.machine.recorder.fence();
  return call.machine.nothing();
}

Value runCommit(const BuiltinCall& call) {
  call.machine.recorder.syncCopies(call.at, CopySync::Kind::Commit);
  return call.machine.nothing();
}

Value runWait(const BuiltinCall& call) {
  // CUDA's header takes any larger number as 8.
  Value left = call.arguments[0];
  if (left.isUniform()) left.bits = std::min<std::uint64_t>(left.bits, 8);
  waitForCopies(call.machine, call.at, left);
  return call.machine.nothing();
}

}  // namespace

void waitForCopies(Machine& machine, const Expr& at, const Value& groupsLeft) {
  // An unknown number may be 0, so it proves no race.
  const std::uint64_t left = commonBits(machine.threads, groupsLeft).value_or(0);
  machine.recorder.syncCopies(at, CopySync::Kind::Wait, static_cast<std::uint32_t>(left));
}

void blockBarrier(Machine& machine, const Expr& at) {
  const Threads& threads = machine.threads;
  if (threads.active.none() || machine.isHost()) return;
  machine.recorder.blockBarrier();
  machine.memory.passBarrier();
  const ThreadMask running = threads.all() - threads.exited;
  const ThreadMask absent = running - threads.active - threads.doubted;
  const TokenSpan span = machine.reporter.visible(at).span;
  if (absent.none() || (threads.active - threads.doubted).none() ||
      !machine.reporter.isNew(DiagnosticCode::DivergentBarrier, span))
    return;
  machine.reporter.report(
      DiagnosticCode::DivergentBarrier, span,
      fmt::format("only {} of the {} threads still running reach this barrier, and not {}; move it out of the branch "
                  "or loop that they skip",
                  threads.active.count(), running.count(), threads.nameOf(absent)));
}

void unmodelledBarrier(Machine& machine, const Expr& at, std::string_view what) {
  if (machine.threads.active.none() || machine.isHost()) return;
  machine.recorder.markOrderUnknown();
  machine.reporter.unsupported(machine.reporter.visible(at).span,
                               fmt::format("{}, so races after it are not looked for", what));
}

Builtin barrierNamed(std::string_view name) {
  if (name == "__syncwarp") return {runWarpBarrier, 0};
  if (name == "__syncthreads") return {runBlockBarrier, 0};
  if (name == "__syncthreads_count" || name == "__syncthreads_and" || name == "__syncthreads_or")
    return {runBlockBarrier, 1};
  if (name == "__pipeline_commit") return {runCommit, 0};
  if (name == "__pipeline_wait_prior") return {runWait, 1};
  if (name.starts_with("__threadfence")) return {runFence, 0};
  return name == "__group_sync" ? Builtin{runGroupBarrier, 0} : Builtin{};
}

}  // namespace bankscope::script
