#include "script/preprocess/predefined.h"

#include <fmt/format.h>

#include "script/lex/lexer.h"

namespace bankscope::script {
namespace {

// Each line of these texts is what would follow `#define`.

/// As nvcc 13.0 has them with GCC 12 on x86-64 Linux. `nvcc -E -Xcompiler -dM` lists them.
constexpr std::string_view ofCompiler = R"(
__CUDACC__ 1
__NVCC__ 1
__CUDACC_VER_MAJOR__ 13
__CUDACC_VER_MINOR__ 0
__CUDACC_VER_BUILD__ 88
__CUDA_API_VER_MAJOR__ 13
__CUDA_API_VER_MINOR__ 0
__NVCC_DIAG_PRAGMA_SUPPORT__ 1
__CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
CUDA_DOUBLE_MATH_FUNCTIONS 1
CUDA_VERSION 13000
CUDART_VERSION 13000
__CUDART_API_VERSION 13000
__CUDA_RUNTIME_H__
__CUDA_RUNTIME_API_H__
__DRIVER_TYPES_H__
__VECTOR_TYPES_H__
__CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
__CUDA_HAS_ARCH_SPECIFIC(n) (__CUDA_ARCH_SPECIFIC__ == n##0)
__CUDA_HAS_ARCH_FAMILY_SPECIFIC(n) (__CUDA_ARCH_FAMILY_SPECIFIC__ >= n##0 && __CUDA_ARCH_FAMILY_SPECIFIC__ < n##0 + 100)
__GNUC__ 12
__GNUC_MINOR__ 2
__GNUC_PATCHLEVEL__ 0
__GNUG__ 12
__GXX_EXPERIMENTAL_CXX0X__ 1
__GXX_RTTI 1
__EXCEPTIONS 1
__STDC__ 1
__STDC_HOSTED__ 1
__ELF__ 1
__linux 1
__linux__ 1
__gnu_linux__ 1
__unix 1
__unix__ 1
__x86_64 1
__x86_64__ 1
__amd64__ 1
_LP64 1
__LP64__ 1
__CHAR_BIT__ 8
__SIZEOF_SHORT__ 2
__SIZEOF_INT__ 4
__SIZEOF_LONG__ 8
__SIZEOF_LONG_LONG__ 8
__SIZEOF_INT128__ 16
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_POINTER__ 8
__SIZEOF_SIZE_T__ 8
__SIZEOF_PTRDIFF_T__ 8
__SIZEOF_WCHAR_T__ 4
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
__cplusplus 201703L
__FILE__ ""
__DATE__ ""
__TIME__ ""
__LINE__
__COUNTER__
__cpp_aggregate_bases 201603L
__cpp_aggregate_nsdmi 201304L
__cpp_alias_templates 200704L
__cpp_aligned_new 201606L
__cpp_attributes 200809L
__cpp_binary_literals 201304L
__cpp_capture_star_this 201603L
__cpp_constexpr 201603L
__cpp_decltype 200707L
__cpp_decltype_auto 201304L
__cpp_deduction_guides 201703L
__cpp_delegating_constructors 200604L
__cpp_digit_separators 201309L
__cpp_enumerator_attributes 201411L
__cpp_exceptions 199711L
__cpp_fold_expressions 201603L
__cpp_generic_lambdas 201304L
__cpp_guaranteed_copy_elision 201606L
__cpp_hex_float 201603L
__cpp_if_constexpr 201606L
__cpp_inheriting_constructors 201511L
__cpp_init_captures 201304L
__cpp_initializer_lists 200806L
__cpp_inline_variables 201606L
__cpp_lambdas 200907L
__cpp_namespace_attributes 201411L
__cpp_nested_namespace_definitions 201411L
__cpp_noexcept_function_type 201510L
__cpp_nontype_template_args 201411L
__cpp_nontype_template_parameter_auto 201606L
__cpp_nsdmi 200809L
__cpp_range_based_for 201603L
__cpp_raw_strings 200710L
__cpp_ref_qualifiers 200710L
__cpp_return_type_deduction 201304L
__cpp_rtti 199711L
__cpp_runtime_arrays 198712L
__cpp_rvalue_reference 200610L
__cpp_rvalue_references 200610L
__cpp_sized_deallocation 201309L
__cpp_static_assert 201411L
__cpp_structured_bindings 201606L
__cpp_template_auto 201606L
__cpp_template_template_args 201611L
__cpp_threadsafe_static_init 200806L
__cpp_unicode_characters 201411L
__cpp_unicode_literals 200710L
__cpp_user_defined_literals 200809L
__cpp_variable_templates 201304L
__cpp_variadic_templates 200704L
__cpp_variadic_using 201611L
)";

constexpr std::string_view ofStandardHeaders = R"(
NULL nullptr
EXIT_SUCCESS 0
EXIT_FAILURE 1
RAND_MAX 2147483647
CHAR_BIT 8
CHAR_MAX 127
SCHAR_MAX 127
UCHAR_MAX 255
CHAR_MIN (-128)
SCHAR_MIN (-128)
SHRT_MIN (-32768)
SHRT_MAX 32767
USHRT_MAX 65535
INT_MAX 2147483647
INT_MIN (-2147483647 - 1)
UINT_MAX 4294967295u
LONG_MAX 9223372036854775807l
ULONG_MAX 18446744073709551615ul
LLONG_MAX 9223372036854775807ll
ULLONG_MAX 18446744073709551615ull
LONG_MIN (-LONG_MAX - 1)
LLONG_MIN (-LLONG_MAX - 1)
INT64_MIN LLONG_MIN
INT8_MIN (-128)
INT16_MIN (-32768)
INT8_MAX 127
UINT8_MAX 255
INT16_MAX 32767
UINT16_MAX 65535
INT32_MAX INT_MAX
INT32_MIN INT_MIN
UINT32_MAX UINT_MAX
INT64_MAX LLONG_MAX
UINT64_MAX ULLONG_MAX
SIZE_MAX ULLONG_MAX
INTPTR_MAX LLONG_MAX
UINTPTR_MAX ULLONG_MAX
FLT_MAX 3.402823466e38f
FLT_MIN 1.175494351e-38f
FLT_EPSILON 1.192092896e-7f
DBL_MAX 1.7976931348623157e308
INFINITY 1e999f
CUDART_INF_F 1e999f
M_PI 3.14159265358979323846
offsetof(type, member) __offsetof(type, #member)
)";

constexpr std::string_view ofHip = R"(
hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
HIP_KERNEL_NAME(...) __VA_ARGS__
HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
HIP_SYMBOL(name) name
hipThreadIdx_x threadIdx.x
hipThreadIdx_y threadIdx.y
hipThreadIdx_z threadIdx.z
hipBlockIdx_x blockIdx.x
hipBlockIdx_y blockIdx.y
hipBlockIdx_z blockIdx.z
hipBlockDim_x blockDim.x
hipBlockDim_y blockDim.y
hipBlockDim_z blockDim.z
hipGridDim_x gridDim.x
hipGridDim_y gridDim.y
hipGridDim_z gridDim.z
)";

/// The macros of <nv/target>. An arm may stand in brackets or not, and `__nv_open` is pasted away in both cases.
constexpr std::string_view ofTargets = R"(
__nv_open(...) __nv_open __VA_ARGS__
__nv_drop__nv_open
__nv_paste(...) __nv_drop##__VA_ARGS__
__nv_expand(...) __nv_paste(__VA_ARGS__)
__nv_arm(...) { __nv_expand(__nv_open __VA_ARGS__) }
NV_IF_TARGET(target, yes, ...) { if constexpr (target) __nv_arm(yes) else __nv_arm(__VA_ARGS__) }
NV_IF_ELSE_TARGET(target, yes, no) NV_IF_TARGET(target, yes, no)
NV_DISPATCH_TARGET(...) { __nv_dispatch0(__VA_ARGS__) }
NV_ANY_TARGET true
NV_NO_TARGET false
NV_IS_HOST (__nv_target == 0)
NV_IS_DEVICE (__nv_target != 0)
)";

/// The rest of them, which come in series.
std::string numberedTargetMacros() {
  constexpr int mostArms = 17;
  std::string text;
  for (int arm = 0; arm < mostArms; ++arm) {
    text += fmt::format(
        "__nv_dispatch{}(target, yes, ...) if constexpr (target) __nv_arm(yes) __VA_OPT__(else "
        "__nv_dispatch{}(__VA_ARGS__))\n",
        arm, arm + 1);
  }
  for (const int sm : {35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120})
    text += fmt::format("NV_PROVIDES_SM_{0} (__nv_target >= {0})\nNV_IS_EXACTLY_SM_{0} (__nv_target == {0})\n", sm);
  return text;
}

}  // namespace

const Macro* predefinedMacro(std::string_view name) {
  static const std::string numbered = numberedTargetMacros();
  static const auto macros = [] {
    std::unordered_map<std::string_view, Macro> all;
    for (const std::string_view text : {ofCompiler, ofStandardHeaders, ofHip, ofTargets, std::string_view(numbered)}) {
      for (const Macro& macro : macrosDefinedBy(tokenize(text, builtinFile))) all.emplace(macro.name.text, macro);
    }
    return all;
  }();
  const auto found = macros.find(name);
  return found == macros.end() ? nullptr : &found->second;
}

std::string macrosFor(const Arch& arch) {
  const int number = arch.capability.majorVersion * 10 + arch.capability.minorVersion;
  std::string text = fmt::format("__CUDA_ARCH__ {0}0\n__CUDA_ARCH_LIST__ {0}0\n", number);
  if (arch.specific) text += fmt::format("__CUDA_ARCH_SPECIFIC__ {0}0\n__CUDA_ARCH_FEAT_SM{0}_ALL 1\n", number);
  if (arch.specific || arch.familySpecific) text += fmt::format("__CUDA_ARCH_FAMILY_SPECIFIC__ {}0\n", number);
  return text;
}

}  // namespace bankscope::script
