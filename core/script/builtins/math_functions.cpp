#include <algorithm>
#include <array>
#include <cmath>

#include "script/builtins/builtins.h"
#include "script/types/builtin_types.h"

namespace bankscope::script {
namespace {

/// Those whose results sizes and indices are made from. They are exact, or exact wherever the result is a whole number.
struct Followed {
  std::string_view name;
  std::size_t arguments;
  double (*function)(double, double);
};

constexpr auto followed = std::to_array<Followed>({
    {"floor", 1, [](double x, double) { return std::floor(x); }},
    {"ceil", 1, [](double x, double) { return std::ceil(x); }},
    {"trunc", 1, [](double x, double) { return std::trunc(x); }},
    {"round", 1, [](double x, double) { return std::round(x); }},
    {"rint", 1, [](double x, double) { return std::nearbyint(x); }},
    {"nearbyint", 1, [](double x, double) { return std::nearbyint(x); }},
    {"sqrt", 1, [](double x, double) { return std::sqrt(x); }},
    {"log2", 1, [](double x, double) { return std::log2(x); }},
    {"exp2", 1, [](double x, double) { return std::exp2(x); }},
    {"pow", 2, [](double x, double y) { return std::pow(x, y); }},
    {"fmod", 2, [](double x, double y) { return std::fmod(x, y); }},
});

constexpr auto unfollowed = std::to_array<std::string_view>(
    {"exp",     "exp10", "expm1",   "log",      "log10",      "log1p",    "sin",   "cos",    "tan",    "asin",
     "acos",    "atan",  "atan2",   "sinh",     "cosh",       "tanh",     "sinpi", "cospi",  "rsqrt",  "cbrt",
     "hypot",   "erf",   "erfc",    "fma",      "fdivide",    "copysign", "ldexp", "lgamma", "tgamma", "saturate",
     "normcdf", "isnan", "isinf",   "isfinite", "signbit",    "hexp",     "hlog",  "hsqrt",  "hrsqrt", "hrcp",
     "h2exp",   "clock", "clock64", "tex1D",    "tex1Dfetch", "tex2D",    "tex3D"});

constexpr auto withoutEffect = std::to_array<std::string_view>(
    {"printf", "assert", "__threadfence", "__threadfence_block", "__threadfence_system", "__nanosleep", "__trap",
     "__brkpt", "__builtin_assume", "__assume", "__builtin_unreachable", "__pipeline_commit", "__pipeline_wait_prior",
     "fill_fragment", "mma_sync"});

/// "exp" for expf and __expf.
std::string_view stemOf(std::string_view name) {
  if (name.starts_with("__")) name.remove_prefix(2);
  return name.ends_with('f') && name != "erf" && name != "isinf" && name != "normcdf" ? name.substr(0, name.size() - 1)
                                                                                      : name;
}

const Followed* followedNamed(std::string_view name) {
  const auto* found = std::ranges::find(followed, stemOf(name), &Followed::name);
  return found == followed.end() ? nullptr : found;
}

Value runFollowed(const BuiltinCall& call) {
  const Followed& entry = *followedNamed(call.name);
  if (entry.name == "sqrt" && !call.arguments[0].form.isConstant()) call.machine.recorder.jump();
  const TypeTable& types = call.machine.types;
  const Type* type =
      call.name.ends_with('f') || call.arguments[0].type == types.floatType ? types.floatType : types.doubleType;
  const auto compute = [&](std::uint64_t x, std::uint64_t y, std::uint64_t) {
    return bitsOfReal(entry.function(realFrom(x, *type), realFrom(y, *type)), *type);
  };
  return call.machine.alu.apply(type, compute, call.argumentAs(0, type),
                                entry.arguments > 1 ? call.argumentAs(1, type) : Value{});
}

Value runUnfollowed(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const auto unknown = std::ranges::find_if(call.arguments, [](const Value& each) { return each.unknown != 0; });
  const ReasonId reason = unknown != call.arguments.end()
                              ? unknown->unknown
                              : machine.untracked(call.at, "a function whose result is not followed");
  Value result = Value::unknownOf(machine.types.floatType, reason);
  result.alike = !call.arguments.empty() && std::ranges::all_of(call.arguments, &Value::isAlike);
  return result;
}

/// __float2int_rd and its kin.
Value runRounding(const BuiltinCall& call) {
  const TypeTable& types = call.machine.types;
  const Type* type = call.name.find("2uint") != std::string_view::npos ? types.unsignedType : types.intType;
  const std::size_t mode = std::string_view("duzn").find(call.name.back());
  const auto function = followed[mode == 3 ? 4 : mode].function;
  const auto compute = [&](std::uint64_t x, std::uint64_t, std::uint64_t) {
    return bitsOfReal(function(realFrom(x, *types.doubleType), 0), *type);
  };
  return call.machine.alu.apply(type, compute, call.argumentAs(0, types.doubleType));
}

Value runToFloat(const BuiltinCall& call) { return call.argumentAs(0, call.machine.types.floatType); }

/// make_float4 and its kin. One argument fills all components.
Value runMakeVector(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const Type* type = machine.types.builtin(call.name.substr(std::string_view("make_").size()));
  const Value vector = machine.memory.locals.create(type, Space::Stack, Reporter::untracked);
  for (std::size_t at = 0; at < type->members.size(); ++at) {
    const Member& member = type->members[at];
    const std::size_t argument = call.arguments.size() == 1 ? 0 : at;
    if (argument < call.arguments.size())
      machine.memory.poke(vector, member.offset, call.argumentAs(argument, member.type));
  }
  return vector;
}

Value runNothing(const BuiltinCall& call) {
  if (call.name.starts_with("__threadfence")) call.machine.recorder.fence();
  return call.machine.nothing();
}

bool isRounding(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - 1);
  const bool known = stem == "__float2int_r" || stem == "__float2uint_r" || stem == "__double2int_r";
  return known && std::string_view("duzn").find(name.back()) != std::string_view::npos;
}

}  // namespace

Builtin mathFunctionNamed(std::string_view name) {
  if (const Followed* entry = followedNamed(name)) return {runFollowed, entry->arguments};
  if (std::ranges::find(unfollowed, stemOf(name)) != unfollowed.end()) return {runUnfollowed, 0};
  if (std::ranges::find(withoutEffect, name) != withoutEffect.end()) return {runNothing, 0};
  if (isRounding(name)) return {runRounding, 1};
  if (name == "__int2float_rn" || name == "__uint2float_rn" || name == "__half2float" || name == "__bfloat162float")
    return {runToFloat, 1};
  const auto made = name.starts_with("make_") ? builtinTypeNamed(name.substr(5)) : std::nullopt;
  return made && made->components > 0 ? Builtin{runMakeVector, 1} : Builtin{};
}

}  // namespace bankscope::script
