#include <algorithm>
#include <array>
#include <bit>

#include "script/builtins/builtins.h"
#include "script/values/scalar_ops.h"

// CUDA's integer intrinsics, such as `__popc` and `__mul24`, which indices are often computed with.

namespace bankscope::script {
namespace {

using Bits = std::uint64_t;

struct Intrinsic {
  std::string_view name;
  /// The names of the operands' type and of the result's type.
  std::string_view operand;
  std::string_view result;
  std::size_t arguments;
  Bits (*function)(Bits, Bits, Bits);
};

Bits low24(Bits bits) { return bits & 0xFFFFFF; }
Bits signed24(Bits bits) { return (low24(bits) ^ 0x800000) - 0x800000; }
Bits joined(Bits low, Bits high) { return high << 32 | low; }

Bits reversed(Bits bits, int width) {
  Bits result = 0;
  for (int bit = 0; bit < width; ++bit) result |= (bits >> bit & 1) << (width - 1 - bit);
  return result;
}

Bits permuted(Bits low, Bits high, Bits selector) {
  Bits result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= (joined(low, high) >> 8 * (selector >> 4 * byte & 7) & 0xFF) << 8 * byte;
  return result;
}

Bits highProduct(Bits a, Bits b) {
  constexpr Bits low = 0xFFFFFFFF;
  const Bits middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((middle & low) + (a & low) * (b >> 32)) >> 32);
}

constexpr std::string_view i32 = "int";
constexpr std::string_view u32 = "unsigned";
constexpr std::string_view u64 = "unsigned long long";

constexpr auto intrinsics = std::to_array<Intrinsic>({
    {"__mul24", i32, i32, 2, [](Bits a, Bits b, Bits) { return signed24(a) * signed24(b); }},
    {"__umul24", u32, u32, 2, [](Bits a, Bits b, Bits) { return low24(a) * low24(b); }},
    {"__mulhi", i32, i32, 2, [](Bits a, Bits b, Bits) { return a * b >> 32; }},
    {"__umulhi", u32, u32, 2, [](Bits a, Bits b, Bits) { return a * b >> 32; }},
    {"__umul64hi", u64, u64, 2, [](Bits a, Bits b, Bits) { return highProduct(a, b); }},
    {"__brev", u32, u32, 1, [](Bits a, Bits, Bits) { return reversed(a, 32); }},
    {"__brevll", u64, u64, 1, [](Bits a, Bits, Bits) { return reversed(a, 64); }},
    {"__popc", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::popcount(a); }},
    {"__popcll", u64, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::popcount(a); }},
    {"__clz", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::countl_zero(a) - 32; }},
    {"__clzll", u64, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::countl_zero(a); }},
    {"__ffs", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return a == 0 ? 0 : std::countr_zero(a) + 1; }},
    {"__ffsll", u64, i32, 1, [](Bits a, Bits, Bits) -> Bits { return a == 0 ? 0 : std::countr_zero(a) + 1; }},
    {"__builtin_popcount", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::popcount(a); }},
    {"__builtin_clz", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::countl_zero(a) - 32; }},
    {"__builtin_ctz", u32, i32, 1, [](Bits a, Bits, Bits) -> Bits { return std::min(std::countr_zero(a), 32); }},
    {"__hadd", i32, i32, 2, [](Bits a, Bits b, Bits) { return (a + b) >> 1; }},
    {"__uhadd", u32, u32, 2, [](Bits a, Bits b, Bits) { return (a + b) >> 1; }},
    {"__rhadd", i32, i32, 2, [](Bits a, Bits b, Bits) { return (a + b + 1) >> 1; }},
    {"__urhadd", u32, u32, 2, [](Bits a, Bits b, Bits) { return (a + b + 1) >> 1; }},
    {"__sad", i32, u32, 3, [](Bits a, Bits b, Bits c) { return (isLess(a, b, true) ? b - a : a - b) + c; }},
    {"__usad", u32, u32, 3, [](Bits a, Bits b, Bits c) { return (a < b ? b - a : a - b) + c; }},
    {"__byte_perm", u32, u32, 3, permuted},
    {"__funnelshift_l", u32, u32, 3, [](Bits a, Bits b, Bits c) { return joined(a, b) << c % 32 >> 32; }},
    {"__funnelshift_r", u32, u32, 3, [](Bits a, Bits b, Bits c) { return joined(a, b) >> c % 32; }},
    {"__funnelshift_lc", u32, u32, 3,
     [](Bits a, Bits b, Bits c) { return joined(a, b) << std::min<Bits>(c, 32) >> 32; }},
    {"__funnelshift_rc", u32, u32, 3, [](Bits a, Bits b, Bits c) { return joined(a, b) >> std::min<Bits>(c, 32); }},
    {"__float_as_int", "float", i32, 1, [](Bits a, Bits, Bits) { return a; }},
    {"__float_as_uint", "float", u32, 1, [](Bits a, Bits, Bits) { return a; }},
    {"__int_as_float", i32, "float", 1, [](Bits a, Bits, Bits) { return a; }},
    {"__uint_as_float", u32, "float", 1, [](Bits a, Bits, Bits) { return a; }},
});

const Intrinsic* intrinsicNamed(std::string_view name) {
  const auto* found = std::ranges::find(intrinsics, name, &Intrinsic::name);
  return found == intrinsics.end() ? nullptr : found;
}

Value runIntrinsic(const BuiltinCall& call) {
  const Intrinsic& intrinsic = *intrinsicNamed(call.name);
  TypeTable& types = call.machine.types;
  // `__hadd` is also the name of the addition of two halves, which is not tracked.
  if (call.arguments[0].type->kind == TypeKind::Inexact)
    return Value::unknownOf(call.arguments[0].type, untrackedReason);
  std::array<Value, 3> operands;
  for (std::size_t at = 0; at < intrinsic.arguments; ++at)
    operands[at] = call.argumentAs(at, types.builtin(intrinsic.operand));
  Value result = call.machine.alu.apply(types.builtin(intrinsic.result), intrinsic.function, operands[0], operands[1],
                                        operands[2]);
  if (call.name.ends_with("mul24") && !result.isWhollyUnknown())
    result.form = combined(Operator::Multiply, operands[0].form, operands[1].form, true);
  return result;
}

}  // namespace

Builtin integerIntrinsicNamed(std::string_view name) {
  const Intrinsic* intrinsic = intrinsicNamed(name);
  return intrinsic != nullptr ? Builtin{runIntrinsic, intrinsic->arguments} : Builtin{};
}

}  // namespace bankscope::script
