#include "script/builtins/builtins.h"

#include <algorithm>
#include <array>

#include "script/types/builtin_types.h"

// The lookup of built-in functions, the built-in variables, and the functions that compute nothing. Those only pass a
// value on, build a vector, or have no effect on shared memory.

namespace bankscope::script {
namespace {

constexpr std::string_view makePrefix = "make_";

Value runFirst(const BuiltinCall& call) { return call.arguments[0]; }

/// The predefined macro `offsetof` expands to this, with the member's name as a string.
Value runOffsetof(const BuiltinCall& call) {
  const std::string_view quoted = call.at.items[1]->text;
  const Type& type = *call.arguments[0].type;
  const Member member =
      quoted.starts_with('"') && type.unknown == 0 && type.doubt == 0 ? type.memberNamed(unquoted(quoted)) : Member{};
  const Type* size = call.machine.types.sizeType;
  return member.type != nullptr ? Value::constant(size, member.offset) : Value::unknownOf(size, untrackedReason);
}

/// Runs `make_float4` and the like. A single argument fills all components.
Value runMakeVector(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const Type* type = machine.types.builtin(call.name.substr(makePrefix.size()));
  const Value vector = machine.memory.locals.create(type, Space::Stack, untrackedReason);
  for (std::size_t at = 0; at < type->members.size(); ++at) {
    const Member& member = type->members[at];
    const std::size_t argument = call.arguments.size() == 1 ? 0 : at;
    if (argument < call.arguments.size())
      machine.memory.poke(vector, member.offset, call.argumentAs(argument, member.type));
  }
  return vector;
}

Value runNothing(const BuiltinCall& call) { return call.machine.nothing(); }

constexpr auto withoutEffect =
    std::to_array<std::string_view>({"printf", "assert", "__nanosleep", "__trap", "__brkpt", "__builtin_assume",
                                     "__assume", "__builtin_unreachable", "fill_fragment", "mma_sync"});

Builtin utilityNamed(std::string_view name) {
  if (name == "__builtin_expect" || name == "__builtin_assume_aligned") return {runFirst, 1};
  if (name == "__offsetof") return {runOffsetof, 2};
  if (std::ranges::find(withoutEffect, name) != withoutEffect.end()) return {runNothing, 0};
  const auto made = name.starts_with(makePrefix) ? builtinTypeNamed(name.substr(makePrefix.size())) : std::nullopt;
  return made && made->components > 0 ? Builtin{runMakeVector, 1} : Builtin{};
}

}  // namespace

Builtin builtinNamed(std::string_view name) {
  for (const auto family :
       {barrierNamed, collectiveNamed, integerIntrinsicNamed, mathFunctionNamed, memoryFunctionNamed, utilityNamed}) {
    if (const Builtin found = family(name); found.run != nullptr) return found;
  }
  return {};
}

ThreadVariables threadVariablesOf(Machine& machine, const Launch& launch) {
  ThreadVariables variables;
  TypeTable& types = machine.types;
  const Dim3 block = launch.block;
  const auto define = [&](std::string_view name, std::string_view type, const std::array<Value, 3>& parts) {
    const Value place = machine.memory.locals.create(types.builtin(type), Space::Static, 0);
    for (std::size_t at = 0; at < parts.size(); ++at) machine.memory.poke(place, 4 * at, parts[at]);
    variables[name] = place;
  };
  const auto same = [&](std::uint32_t value) {
    return Value{.type = types.unsignedType, .bits = value, .form = machine.threads.freshSymbolic()};
  };
  const auto each = [&](const Type* type, std::uint32_t stride, std::uint32_t count) {
    Value value{.type = type, .form = machine.threads.freshSymbolic()};
    if (count == 1 || stride >= block.volume()) return value;
    value.varying = machine.threads.newVarying();
    std::uint32_t index = 0;
    for (std::span<std::uint64_t> rest = value.varying->bits; !rest.empty();
         index = index + 1 < count ? index + 1 : 0) {
      const std::size_t run = std::min<std::size_t>(stride, rest.size());
      std::ranges::fill(rest.first(run), index);
      rest = rest.subspan(run);
    }
    return value;
  };
  const std::array index{each(types.unsignedType, 1, block.x), each(types.unsignedType, block.x, block.y),
                         each(types.unsignedType, block.x * block.y, block.z)};
  define("threadIdx", "uint3", index);
  define("blockDim", "dim3", {same(block.x), same(block.y), same(block.z)});
  define("blockIdx", "uint3", {same(launch.blockIndex.x), same(launch.blockIndex.y), same(launch.blockIndex.z)});
  define("gridDim", "dim3", {same(launch.grid.x), same(launch.grid.y), same(launch.grid.z)});
  variables["tx"] = index[0];
  variables["ty"] = index[1];
  variables["tz"] = index[2];
  variables["tid"] = each(types.intType, 1, mostWarps * warpLanes);
  variables["lane"] = each(types.intType, 1, warpLanes);
  variables["warp"] = each(types.intType, warpLanes, mostWarps);
  return variables;
}

}  // namespace bankscope::script
