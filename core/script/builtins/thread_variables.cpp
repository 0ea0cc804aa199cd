#include "script/builtins/thread_variables.h"

#include <array>

namespace bankscope::script {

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
    return Value{.type = types.unsignedType, .bits = value, .form = machine.threads.newVariable()};
  };
  const auto each = [&](const Type* type, std::uint32_t step, std::uint32_t count) {
    Value value = gather(machine.threads, type, 0, [&](int thread) { return thread / step % count; });
    if (count == 1 || step >= block.volume()) value = {.type = type, .form = value.form};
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
