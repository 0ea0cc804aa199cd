#include "script/builtins/copies.h"

namespace bankscope::script {
namespace {

void moveData(Machine& machine, const AsyncCopy& copy, const Value& from, const Expr& at) {
  Memory& memory = machine.memory;
  const Type* word = machine.types.unsignedType;
  if (!memory.globals.memory().isTracked() || !copy.sourceBytes.isKnownIn(machine.threads.active)) {
    memory.clobber(
        copy.target, copy.bytes,
        memory
            .peek(Memory::pointee(Value::unknownOf(machine.types.pointerTo(word), from.unknown, from.target)), 0, word,
                  at)
            .unknown);
    return;
  }
  const ThreadMask all = machine.threads.active;
  const Scoped restore(machine.threads.active, all);
  for (std::uint64_t offset = 0; std::cmp_less(offset, copy.bytes); offset += word->size) {
    ThreadMask whole;
    ThreadMask none;
    all.forEach([&](int thread) {
      if (copy.sourceBytes.at(thread) >= offset + word->size) whole.add(thread);
      if (copy.sourceBytes.at(thread) <= offset) none.add(thread);
    });
    machine.threads.active = whole;
    memory.poke(copy.target, offset, memory.peek(from, offset, word, at));
    machine.threads.active = none;
    memory.poke(copy.target, offset, Value::constant(word, 0));
    machine.threads.active = all - whole - none;
    memory.poke(copy.target, offset, Value::unknownOf(word, untrackedReason));
  }
}

}  // namespace

void runCopy(Machine& machine, const AsyncCopy& copy, const Expr& at) {
  const Value from =
      Memory::pointee(machine.alu.convert(copy.source, machine.types.pointerTo(machine.types.unsignedType)));
  // Before compute capability 8.0 there is no `cp.async`, and CUDA's function compiles to a load and a store.
  const bool isStore = !copy.isPtx && whyUnavailable(Op::CpAsync, 4, machine.memory.allocator.arch());
  const CopyOrigin origin{from, copy.sourceBytes};
  machine.memory.issuer.issue(copy.target,
                              {.op = isStore ? Op::Store : Op::CpAsync,
                               .bytes = copy.bytes,
                               .origin = copy.bypassesCache && !isStore ? &origin : nullptr},
                              at);
  moveData(machine, copy, from, at);
}

}  // namespace bankscope::script
