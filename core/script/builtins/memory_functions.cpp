#include <algorithm>
#include <array>

#include "script/builtins/builtins.h"

// Built-in functions that access memory or convert addresses: atomics, `memcpy`, `__ldg` and asynchronous copies.

namespace bankscope::script {
namespace {

constexpr auto atomics =
    std::to_array<std::string_view>({"Add", "Sub", "Exch", "Min", "Max", "Inc", "Dec", "CAS", "And", "Or", "Xor"});

/// The operation in an atomic's name, such as "Add" for `atomicAdd_block`. Empty if the name is not an atomic's.
std::string_view atomicKind(std::string_view name) {
  constexpr std::string_view prefix = "atomic";
  if (!name.starts_with(prefix)) return "";
  name = name.substr(prefix.size(), name.find('_') - prefix.size());
  return std::ranges::find(atomics, name) != atomics.end() ? name : "";
}

Access atomicAccess(const BuiltinCall& call, const Type& type) {
  const std::string_view kind = atomicKind(call.name);
  Access access{.op = Op::Atomic, .bytes = type.size > 4 ? 8 : 4};
  // An atomic that the hardware lacks for shared memory compiles to a loop around compare-and-swap.
  const bool native = kind == "Exch" || (type.kind == TypeKind::Integer && type.size == 4);
  if (kind == "CAS" || !native) access.op = Op::AtomicCas;
  access.estimate = (kind != "CAS" && !native) || type.size < 4;
  const Value& operand = call.arguments[1];
  const bool addsOne = kind == "Add" && operand.isUniform() && operand.form.isConstant() &&
                       operand.type->isIntegral() && operand.bits == 1;
  if (native && addsOne && call.discarded) access.op = Op::AtomicInc;
  return access;
}

Value runAtomic(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const Value place = Memory::pointee(call.arguments[0]);
  const Type* type = place.type;
  const ReasonId reason =
      machine.untracked(call.at, "the result of an atomic, which depends on the order of the threads");
  Value word = place;
  if (type->size < 4 && place.target.isShared() && !place.mixed && !place.isWhollyUnknown()) {
    // A 16-bit atomic works on the whole 32-bit word around its operand.
    const Value address = machine.alu.convert(call.arguments[0], machine.types.sizeType);
    word = machine.memory.sharedPlaceAt(machine.alu.binary(Operator::And, address, ~std::uint64_t{3}), type)
               .value_or(place);
  }
  machine.memory.issuer.issue(word, atomicAccess(call, *type), call.at);
  machine.memory.clobber(place, std::min<std::uint64_t>(type->size, widestAccess), reason);
  return type->isAggregate() ? machine.memory.locals.create(type, Space::Stack, reason)
                             : Value::unknownOf(type, reason);
}

Value runToAddress(const BuiltinCall& call) { return call.argumentAs(0, call.machine.types.sizeType); }

Value runToPointer(const BuiltinCall& call) {
  return call.argumentAs(0, call.machine.types.pointerTo(call.machine.types.voidType));
}

Value runLoad(const BuiltinCall& call) { return call.machine.memory.load(Memory::pointee(call.arguments[0]), call.at); }

/// A small `memcpy` between variables is followed, since it is the usual way to reinterpret bits. On shared memory it
/// is not analysed, since the compiler chooses the widths of its accesses.
Value runMemcpy(const BuiltinCall& call) {
  constexpr std::uint64_t mostFollowed = 64;
  Memory& memory = call.machine.memory;
  const Value& target = call.arguments[0];
  const Value& source = call.arguments[1];
  const std::uint64_t bytes = commonBits(call.machine.threads, call.arguments[2]).value_or(mostFollowed + 1);
  const std::string what = std::string(call.name) + " on shared memory, whose widths the compiler chooses";
  if (source.target.isShared()) memory.escape(source, Op::Load, call.at, what);
  if (call.name == "memset" || !target.target.isLocal() || !source.target.isLocal() || bytes > mostFollowed) {
    memory.escape(target, Op::Store, call.at, what);
    return target;
  }
  const Type* piece = call.machine.types.unsignedOf(bytes % 4 == 0 ? 4 : 1);
  for (std::uint64_t at = 0; at < bytes; at += piece->size)
    memory.poke(target, at, memory.peek(source, at, piece, call.at));
  return target;
}

Value runAsyncCopy(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const std::uint64_t bytes = commonBits(machine.threads, call.arguments[2]).value_or(0);
  if (!hasWidth(Op::CpAsync, bytes)) {
    machine.memory.escape(call.arguments[0], Op::CpAsync, call.at, "a copy that is not known to move 4, 8 or 16 bytes");
    return machine.nothing();
  }
  Value place = Memory::pointee(call.arguments[0]);
  place.type = machine.types.unsignedType;
  // Before compute capability 8.0 there is no `cp.async`, and the function compiles to a load and a store.
  const Op op = whyUnavailable(Op::CpAsync, 4, machine.memory.allocator.arch()) ? Op::Store : Op::CpAsync;
  machine.memory.issuer.issue(place, {.op = op, .bytes = static_cast<int>(bytes)}, call.at);
  machine.memory.clobber(place, bytes, machine.reasons.because(Cause::GlobalMemory, call.at.items[1]->span));
  return machine.nothing();
}

}  // namespace

Builtin memoryFunctionNamed(std::string_view name) {
  if (!atomicKind(name).empty()) return {runAtomic, 2};
  if (name == "__cvta_generic_to_shared" || name == "__nvvm_get_smem_pointer" || name == "cast_smem_ptr_to_uint")
    return {runToAddress, 1};
  if (name == "__cvta_shared_to_generic") return {runToPointer, 1};
  if (name == "memcpy" || name == "memset") return {runMemcpy, 3};
  if (name == "__pipeline_memcpy_async") return {runAsyncCopy, 3};
  constexpr std::array<std::string_view, 6> loads{"__ldg", "__ldcg", "__ldca", "__ldcs", "__ldlu", "__ldcv"};
  return std::ranges::find(loads, name) != loads.end() ? Builtin{runLoad, 1} : Builtin{};
}

}  // namespace bankscope::script
