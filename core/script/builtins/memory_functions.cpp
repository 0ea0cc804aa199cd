#include <algorithm>
#include <array>
#include <cctype>

#include "script/builtins/atomics.h"
#include "script/builtins/builtins.h"
#include "script/builtins/copies.h"

// Built-in functions that access memory or convert addresses: atomics, `memcpy`, `__ldg` and asynchronous copies.

namespace bankscope::script {
namespace {

/// The operation in a name such as `atomicAdd_block`. None if the name is not an atomic's.
std::optional<AtomicKind> atomicKindIn(std::string_view name) {
  constexpr std::string_view prefix = "atomic";
  if (!name.starts_with(prefix) || name.size() == prefix.size() || std::isupper(name[prefix.size()]) == 0)
    return std::nullopt;
  return atomicKindNamed(name.substr(prefix.size(), name.find('_') - prefix.size()));
}

Value runAtomic(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const Value place = Memory::pointee(call.arguments[0]);
  const Type* type = place.type;
  Value word = place;
  if (type->size < 4 && place.target.isShared() && !place.mixed && !place.isWhollyUnknown()) {
    // A 16-bit atomic works on the whole 32-bit word around its operand.
    const Value address = machine.alu.convert(call.arguments[0], machine.types.sizeType);
    word = machine.memory.sharedPlaceAt(machine.alu.binary(Operator::And, address, ~std::uint64_t{3}), type)
               .value_or(place);
  }
  issueAtomic(machine, word,
              {.kind = *atomicKindIn(call.name),
               .bytes = type->unknown != 0 ? 4 : static_cast<int>(std::min<std::uint64_t>(type->size, widestAccess)),
               .isInteger = type->kind == TypeKind::Integer || type->unknown != 0,
               .operand = type->isIntegral() ? call.argumentAs(1, type) : call.arguments[1],
               .isResultUsed = !call.discarded},
              call.at);
  const AtomicKind kind = *atomicKindIn(call.name);
  const bool compares = kind == AtomicKind::Cas && call.arguments.size() > 2;
  return machine.memory.update(place,
                               {.kind = kind,
                                .operand = call.argumentAs(compares ? 2 : 1, type),
                                .expected = compares ? call.argumentAs(1, type) : Value{},
                                .isResultUsed = !call.discarded},
                               call.at);
}

Value runToAddress(const BuiltinCall& call) { return call.argumentAs(0, call.machine.types.sizeType); }

Value runToPointer(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const Type* nothing = machine.types.voidType;
  if (const auto place = machine.memory.sharedPlaceAt(call.arguments[0], nothing))
    return machine.memory.addressOf(*place);
  const ReasonId reason = machine.untracked(call.at, "an address that leads into no known array");
  machine.memory.issuer.suspect(reason);
  return Value::unknownOf(machine.types.pointerTo(nothing), reason);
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
    if (source.target.isLocal() && memory.locals.sharedBehind(source.target).isShared())
      memory.escape(source, Op::Load, call.at, "a copy of pointers to shared memory");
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
  const Value whole = Value::constant(machine.types.sizeType, bytes);
  // A fourth argument says how many of the bytes become zeros.
  const Value read =
      call.arguments.size() > 3 ? machine.alu.binary(Operator::Subtract, whole, call.arguments[3]) : whole;
  runCopy(machine, {place, call.arguments[1], static_cast<int>(bytes), read, /*bypassesCache=*/bytes == 16}, call.at);
  return machine.nothing();
}

}  // namespace

Builtin memoryFunctionNamed(std::string_view name) {
  if (atomicKindIn(name)) return {runAtomic, 2};
  if (name == "__cvta_generic_to_shared" || name == "__nvvm_get_smem_pointer" || name == "cast_smem_ptr_to_uint")
    return {runToAddress, 1};
  if (name == "__cvta_generic_to_global") return {runToAddress, 1};
  if (name == "__cvta_shared_to_generic") return {runToPointer, 1};
  if (name == "memcpy" || name == "memset") return {runMemcpy, 3};
  if (name == "__pipeline_memcpy_async") return {runAsyncCopy, 3};
  constexpr std::array<std::string_view, 6> loads{"__ldg", "__ldcg", "__ldca", "__ldcs", "__ldlu", "__ldcv"};
  return std::ranges::find(loads, name) != loads.end() ? Builtin{runLoad, 1} : Builtin{};
}

}  // namespace bankscope::script
