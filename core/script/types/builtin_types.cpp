#include "script/types/builtin_types.h"

#include <algorithm>
#include <unordered_map>

namespace bankscope::script {
namespace {

using TypesByName = std::unordered_map<std::string_view, BuiltinType>;

const TypesByName& namedTypes() {
  static const TypesByName names{{"int8_t", {"signed char"}},
                                 {"uint8_t", {"unsigned char"}},
                                 {"int16_t", {"short"}},
                                 {"uint16_t", {"unsigned short"}},
                                 {"int32_t", {"int"}},
                                 {"uint32_t", {"unsigned"}},
                                 {"int64_t", {"long long"}},
                                 {"uint64_t", {"unsigned long long"}},
                                 {"int_least8_t", {"signed char"}},
                                 {"uint_least8_t", {"unsigned char"}},
                                 {"int_least16_t", {"short"}},
                                 {"uint_least16_t", {"unsigned short"}},
                                 {"int_least32_t", {"int"}},
                                 {"uint_least32_t", {"unsigned"}},
                                 {"int_least64_t", {"long long"}},
                                 {"uint_least64_t", {"unsigned long long"}},
                                 {"int_fast8_t", {"signed char"}},
                                 {"uint_fast8_t", {"unsigned char"}},
                                 {"int_fast16_t", {"long"}},
                                 {"uint_fast16_t", {"unsigned long"}},
                                 {"int_fast32_t", {"long"}},
                                 {"uint_fast32_t", {"unsigned long"}},
                                 {"int_fast64_t", {"long long"}},
                                 {"uint_fast64_t", {"unsigned long long"}},
                                 {"intmax_t", {"long long"}},
                                 {"uintmax_t", {"unsigned long long"}},
                                 {"intptr_t", {"long long"}},
                                 {"uintptr_t", {"unsigned long long"}},
                                 {"size_t", {"unsigned long long"}},
                                 {"ssize_t", {"long long"}},
                                 {"ptrdiff_t", {"long long"}},
                                 {"clock_t", {"long"}},
                                 {"uchar", {"unsigned char"}},
                                 {"ushort", {"unsigned short"}},
                                 {"uint", {"unsigned"}},
                                 {"ulong", {"unsigned long"}},
                                 {"byte", {"unsigned char"}},
                                 {"char8_t", {"unsigned char"}},
                                 {"char16_t", {"unsigned short"}},
                                 {"char32_t", {"unsigned"}},
                                 {"wchar_t", {"int"}},
                                 {"nullptr_t", {"nullptr_t"}},
                                 {"__int128", {"__int128"}},
                                 {"__int128_t", {"__int128"}},
                                 {"__uint128_t", {"__int128"}},
                                 {"half", {"half"}},
                                 {"__half", {"half"}},
                                 {"Half", {"half"}},
                                 {"half_t", {"half"}},
                                 {"half2", {"half", 2}},
                                 {"__half2", {"half", 2}},
                                 {"nv_bfloat16", {"bfloat16"}},
                                 {"__nv_bfloat16", {"bfloat16"}},
                                 {"bfloat16", {"bfloat16"}},
                                 {"BFloat16", {"bfloat16"}},
                                 {"bfloat16_t", {"bfloat16"}},
                                 {"nv_bfloat162", {"bfloat16", 2}},
                                 {"__nv_bfloat162", {"bfloat16", 2}},
                                 {"bfloat162", {"bfloat16", 2}},
                                 {"__nv_fp8_e4m3", {"fp8"}},
                                 {"__nv_fp8_e5m2", {"fp8"}},
                                 {"__nv_fp8x2_e4m3", {"fp8", 2}},
                                 {"__nv_fp8x2_e5m2", {"fp8", 2}},
                                 {"__nv_fp8x4_e4m3", {"fp8", 4}},
                                 {"__nv_fp8x4_e5m2", {"fp8", 4}},
                                 {"cuComplex", {"float", 2}},
                                 {"cuFloatComplex", {"float", 2}},
                                 {"cufftComplex", {"float", 2}},
                                 {"cuDoubleComplex", {"double", 2}},
                                 {"cufftDoubleComplex", {"double", 2}},
                                 {"__nv_fp8_e8m0", {"fp8"}},
                                 {"__nv_fp8x2_e8m0", {"fp8", 2}},
                                 {"__nv_fp8x4_e8m0", {"fp8", 4}},
                                 {"__nv_fp6_e2m3", {"fp8"}},
                                 {"__nv_fp6_e3m2", {"fp8"}},
                                 {"__nv_fp6x2_e2m3", {"fp8", 2}},
                                 {"__nv_fp6x2_e3m2", {"fp8", 2}},
                                 {"__nv_fp6x4_e2m3", {"fp8", 4}},
                                 {"__nv_fp6x4_e3m2", {"fp8", 4}},
                                 {"__nv_fp4_e2m1", {"fp8"}},
                                 {"__nv_fp4x2_e2m1", {"fp8"}},
                                 {"__nv_fp4x4_e2m1", {"fp8", 2}},
                                 {"__nv_fp8_storage_t", {"unsigned char"}},
                                 {"__nv_fp8x2_storage_t", {"unsigned short"}},
                                 {"__nv_fp8x4_storage_t", {"unsigned"}},
                                 {"__hip_bfloat16", {"bfloat16"}},
                                 {"hip_bfloat16", {"bfloat16"}},
                                 {"cudaTextureObject_t", {"unsigned long long"}},
                                 {"cudaSurfaceObject_t", {"unsigned long long"}},
                                 {"dim3", {"unsigned", 3}}};
  return names;
}

/// The names of vector types without their digit, such as "uint" for `uint4`.
const TypesByName& vectorStems() {
  static const TypesByName stems{{"char", {"signed char"}},
                                 {"uchar", {"unsigned char"}},
                                 {"short", {"short"}},
                                 {"ushort", {"unsigned short"}},
                                 {"int", {"int"}},
                                 {"uint", {"unsigned"}},
                                 {"long", {"long"}},
                                 {"ulong", {"unsigned long"}},
                                 {"longlong", {"long long"}},
                                 {"ulonglong", {"unsigned long long"}},
                                 {"float", {"float"}},
                                 {"double", {"double"}}};
  return stems;
}

}  // namespace

std::optional<BuiltinType> builtinTypeNamed(std::string_view name) {
  if (const auto found = namedTypes().find(name); found != namedTypes().end()) return found->second;
  // CUDA 13 names the alignment of its vectors of four 8-byte components, as in `double4_32a`.
  if (name.ends_with("4_16a") || name.ends_with("4_32a")) {
    std::optional<BuiltinType> vector = builtinTypeNamed(name.substr(0, name.size() - 4));
    if (!vector || (vector->scalar != "double" && !vector->scalar.ends_with("long"))) return std::nullopt;
    vector->alignment = name.ends_with("32a") ? 32 : 16;
    return vector;
  }
  if (name.empty() || name.back() < '1' || name.back() > '4') return std::nullopt;
  const auto stem = vectorStems().find(name.substr(0, name.size() - 1));
  if (stem == vectorStems().end()) return std::nullopt;
  return BuiltinType{stem->second.scalar, static_cast<std::uint32_t>(name.back() - '0')};
}

std::string_view typeNamedBy(std::span<const std::string_view> keywords) {
  const auto count = [&](std::string_view word) { return std::ranges::count(keywords, word); };
  for (const std::string_view alone : {"void", "bool", "float", "double"}) {
    if (count(alone) > 0) return alone;
  }
  const auto bySign = [&](std::string_view ifSigned, std::string_view ifUnsigned) {
    return count("unsigned") > 0 ? ifUnsigned : ifSigned;
  };
  if (count("char") > 0) return bySign(count("signed") > 0 ? "signed char" : "char", "unsigned char");
  if (count("short") > 0) return bySign("short", "unsigned short");
  if (count("long") > 1) return bySign("long long", "unsigned long long");
  return count("long") > 0 ? bySign("long", "unsigned long") : bySign("int", "unsigned");
}

}  // namespace bankscope::script
