#pragma once

#include <array>
#include <string_view>

namespace bankscope::script {

/// What a wrapped script calls. A fragment seldom uses what it loads, or reads what it stores, and the optimiser would
/// delete such accesses. So every value goes to a volatile variable, and so does the address of every shared array.
inline constexpr std::string_view wrappingPrelude = R"(#include <cfloat>
#include <climits>
#include <cstdint>
namespace bankscope {
__device__ volatile unsigned sink;
template <class T> __device__ __forceinline__ void keep(const T& value) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, (const void*)&value, sizeof(T));
#pragma unroll
  for (unsigned word : words) sink = word;
}
template <class T> __device__ __forceinline__ void expose(T& shared) { keep((const volatile void*)&shared); }

template <class T> struct KeptToEnd {
  const T& variable;
  __device__ __forceinline__ ~KeptToEnd() { keep(variable); }
};
template <class T> struct KeptToEnd<T&> { T& reference; };

struct Load {};
template <class T> __device__ __forceinline__ void operator,(T value, Load) { keep(value); }

__device__ __forceinline__ void access(long long index);
constexpr long long gap = LLONG_MIN;
template <int N> struct Table {
  long long items[N];
  __device__ __forceinline__ long long operator[](long long at) const {
    const long long item = items[at];
    if (item == gap) asm volatile("exit;");
    return item;
  }
};
}
)";

/// A name that every script may use, and its value.
struct ThreadName {
  std::string_view name;
  std::string_view type;
  std::string_view value;
};

inline constexpr auto threadNames = std::to_array<ThreadName>({
    {"tid", "int", "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)"},
    {"lane", "int", "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32"},
    {"warp", "int", "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32"},
    {"tx", "unsigned", "threadIdx.x"},
    {"ty", "unsigned", "threadIdx.y"},
    {"tz", "unsigned", "threadIdx.z"},
});

/// A header that the source reader has built in. Each takes long to compile, so it is included only for a script with a
/// name that holds `mark`.
struct BuiltinHeader {
  std::string_view mark;
  std::string_view header;
};

inline constexpr auto builtinHeaders = std::to_array<BuiltinHeader>({
    {"half", "cuda_fp16.h"},
    {"bfloat16", "cuda_bf16.h"},
    {"fp8", "cuda_fp8.h"},
    {"cooperative_groups", "cooperative_groups.h"},
    {"__pipeline_", "cuda_pipeline.h"},
});

}  // namespace bankscope::script
