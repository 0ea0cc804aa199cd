#include <algorithm>
#include <array>
#include <cmath>

#include "script/builtins/builtins.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

/// A function that is really computed, because sizes and indices are made with it. Each is exact, at least where its
/// result is a whole number, so the host's library gives what a GPU would.
struct ExactFunction {
  std::string_view name;
  std::size_t arguments;
  double (*function)(double, double);
};

constexpr auto exactFunctions = std::to_array<ExactFunction>({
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

/// These are known not to touch shared memory, and their results are unknown.
constexpr auto opaqueFunctions = std::to_array<std::string_view>(
    {"exp",    "exp10",    "expm1",   "log",   "log10", "log1p",    "sin",      "cos",   "tan",
     "asin",   "acos",     "atan",    "atan2", "sinh",  "cosh",     "tanh",     "sinpi", "cospi",
     "rsqrt",  "cbrt",     "hypot",   "erf",   "erfc",  "fdivide",  "copysign", "ldexp", "lgamma",
     "tgamma", "saturate", "normcdf", "isnan", "isinf", "isfinite", "signbit",  "hexp",  "hlog",
     "hsqrt",  "hrsqrt",   "hrcp",    "h2exp", "clock", "clock64"});

/// Strips the marks of a variant from a name: both `expf` and `__expf` give "exp".
std::string_view stemOf(std::string_view name) {
  if (name.starts_with("__")) name.remove_prefix(2);
  return name.ends_with('f') && name != "erf" && name != "isinf" && name != "normcdf" ? name.substr(0, name.size() - 1)
                                                                                      : name;
}

const ExactFunction* exactFunctionNamed(std::string_view name) {
  const auto* found = std::ranges::find(exactFunctions, stemOf(name), &ExactFunction::name);
  return found == exactFunctions.end() ? nullptr : found;
}

Value runExact(const BuiltinCall& call) {
  const ExactFunction& entry = *exactFunctionNamed(call.name);
  // A square root of a variable compiles to a call, and no access is moved across a call.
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

Value runFusedMultiplyAdd(const BuiltinCall& call) {
  const TypeTable& types = call.machine.types;
  const auto isFloat = [&](const Value& each) { return each.type == types.floatType; };
  const bool isSingle = call.name.find("fmaf") != std::string_view::npos ||
                        (call.name == "fma" && std::ranges::all_of(call.arguments, isFloat));
  const Type* type = isSingle ? types.floatType : types.doubleType;
  const auto compute = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    const auto single = [&](std::uint64_t bits) { return static_cast<float>(realFrom(bits, *type)); };
    return bitsOfReal(isSingle ? std::fma(single(x), single(y), single(z))
                               : std::fma(realFrom(x, *type), realFrom(y, *type), realFrom(z, *type)),
                      *type);
  };
  return call.machine.alu.apply(type, compute, call.argumentAs(0, type), call.argumentAs(1, type),
                                call.argumentAs(2, type));
}

Value runOpaque(const BuiltinCall& call) {
  Machine& machine = call.machine;
  const auto unknown = std::ranges::find_if(call.arguments, [](const Value& each) { return each.unknown != 0; });
  const ReasonId reason = unknown != call.arguments.end()
                              ? unknown->unknown
                              : machine.untracked(call.at, "a function whose result is not followed");
  Value result = Value::unknownOf(machine.types.floatType, reason);
  result.alike = !call.arguments.empty() && std::ranges::all_of(call.arguments, &Value::isAlike);
  return result;
}

Value runToFloat(const BuiltinCall& call) { return call.argumentAs(0, call.machine.types.floatType); }

/// For `__float2int_rd` and the like, the rounding function that the last letter stands for. Null for any other name.
const ExactFunction* roundingOf(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - 1);
  if (stem != "__float2int_r" && stem != "__float2uint_r" && stem != "__double2int_r") return nullptr;
  if (name.ends_with('d')) return exactFunctionNamed("floor");
  if (name.ends_with('u')) return exactFunctionNamed("ceil");
  if (name.ends_with('z')) return exactFunctionNamed("trunc");
  return name.ends_with('n') ? exactFunctionNamed("rint") : nullptr;
}

Value runRounding(const BuiltinCall& call) {
  const TypeTable& types = call.machine.types;
  const Type* type = call.name.starts_with("__float2uint") ? types.unsignedType : types.intType;
  const auto function = roundingOf(call.name)->function;
  const auto compute = [&](std::uint64_t x, std::uint64_t, std::uint64_t) {
    return bitsOfReal(function(realFrom(x, *types.doubleType), 0), *type);
  };
  return call.machine.alu.apply(type, compute, call.argumentAs(0, types.doubleType));
}

enum class Extreme : std::uint8_t { Least, Most };

Value extreme(Machine& machine, Extreme which, const Value& a, const Value& b) {
  Alu& alu = machine.alu;
  // One operand is not a number. An addition then gives an unknown value with the right reason.
  if (!a.type->isArithmetic() || !b.type->isArithmetic()) return alu.binary(Operator::Add, a, b);
  const Type* type = machine.types.common(a.type, b.type);
  const auto choose = [&](std::uint64_t x, std::uint64_t y, std::uint64_t) {
    const bool less =
        type->kind == TypeKind::Real ? realFrom(x, *type) < realFrom(y, *type) : isLess(x, y, type->isSigned);
    return less == (which == Extreme::Least) ? x : y;
  };
  Value result = alu.apply(type, choose, alu.convert(a, type), alu.convert(b, type));
  // An address that was cast to an integer still leads into its array.
  result.target = a.target.isShared() ? a.target : b.target;
  if (!result.form.isConstant()) result.form.zeros = std::min(a.form.lowZeros(), b.form.lowZeros());
  return result;
}

/// An argument, converted to the type that the function's name implies: `umin` takes unsigned integers and `fminf`
/// floats.
Value operandOf(const BuiltinCall& call, std::size_t at) {
  TypeTable& types = call.machine.types;
  if (call.name.starts_with('u')) return call.argumentAs(at, types.unsignedOf(call.name.starts_with("ull") ? 8 : 4));
  if (call.name.ends_with('f')) return call.argumentAs(at, types.floatType);
  const bool widens = call.name.starts_with('f') && call.arguments[at].type->isIntegral();
  return widens ? call.argumentAs(at, types.doubleType) : call.arguments[at];
}

template <Extreme Which>
Value runExtreme(const BuiltinCall& call) {
  return extreme(call.machine, Which, operandOf(call, 0), operandOf(call, 1));
}

Value runClamp(const BuiltinCall& call) {
  const Value raised = extreme(call.machine, Extreme::Most, call.arguments[0], call.arguments[1]);
  return extreme(call.machine, Extreme::Least, raised, call.arguments[2]);
}

Value runAbs(const BuiltinCall& call) {
  Value value = operandOf(call, 0);
  if (!value.type->isSigned) return value;
  return extreme(call.machine, Extreme::Most, value,
                 call.machine.alu.binary(Operator::Subtract, Value::constant(value.type, 0), value));
}

}  // namespace

Builtin mathFunctionNamed(std::string_view name) {
  const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (isOneOf({"min", "umin", "llmin", "ullmin", "fmin", "fminf"})) return {runExtreme<Extreme::Least>, 2};
  if (isOneOf({"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"})) return {runExtreme<Extreme::Most>, 2};
  if (isOneOf({"abs", "labs", "llabs", "fabs", "fabsf"})) return {runAbs, 1};
  if (isOneOf({"fma", "fmaf", "__fma_rn", "__fmaf_rn"})) return {runFusedMultiplyAdd, 3};
  if (name == "clamp") return {runClamp, 3};
  if (isOneOf({"__int2float_rn", "__uint2float_rn", "__half2float", "__bfloat162float"})) return {runToFloat, 1};
  if (const ExactFunction* entry = exactFunctionNamed(name)) return {runExact, entry->arguments};
  if (std::ranges::find(opaqueFunctions, stemOf(name)) != opaqueFunctions.end()) return {runOpaque, 0};
  return roundingOf(name) != nullptr ? Builtin{runRounding, 1} : Builtin{};
}

}  // namespace bankscope::script
