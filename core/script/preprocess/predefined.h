#pragma once

#include <string_view>

namespace bankscope::script {

/// The macros that nvcc and the standard headers define. Each line is what would follow `#define`.
inline constexpr std::string_view predefinedMacros = R"(
__CUDACC__ 1
__NVCC__ 1
__cplusplus 201703L
__CUDACC_VER_MAJOR__ 12
__CUDACC_VER_MINOR__ 8
CUDA_VERSION 12080
CUDART_VERSION 12080
__LINE__ 0
__FILE__ ""
NULL nullptr
CHAR_BIT 8
UCHAR_MAX 255
SHRT_MAX 32767
USHRT_MAX 65535
INT_MAX 2147483647
INT_MIN (-2147483647 - 1)
UINT_MAX 4294967295u
INT32_MAX INT_MAX
INT32_MIN INT_MIN
UINT32_MAX UINT_MAX
LLONG_MAX 9223372036854775807ll
ULLONG_MAX 18446744073709551615ull
INT64_MAX LLONG_MAX
UINT64_MAX ULLONG_MAX
SIZE_MAX ULLONG_MAX
FLT_MAX 3.402823466e38f
FLT_MIN 1.175494351e-38f
FLT_EPSILON 1.192092896e-7f
DBL_MAX 1.7976931348623157e308
INFINITY 1e999f
CUDART_INF_F 1e999f
M_PI 3.14159265358979323846
offsetof(type, member) __offsetof(type, #member)
)";

}  // namespace bankscope::script
