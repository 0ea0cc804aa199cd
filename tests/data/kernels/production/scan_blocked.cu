// A scan in which each thread owns eight neighbours, exchanged through shared memory, and warps combine by shuffles.
#include <cstdint>

namespace scan {

constexpr int kWarp = 32;

template <typename T>
__device__ __forceinline__ T warpInclusive(T value, int lane) {
#pragma unroll
  for (int delta = 1; delta < kWarp; delta <<= 1) {
    const T below = __shfl_up_sync(0xffffffffu, value, delta);
    if (lane >= delta) value += below;
  }
  return value;
}

template <typename T, int Threads, int Items>
__global__ void __launch_bounds__(Threads) scan_blocked(const T* in, T* out) {
  struct Storage {
    T items[Threads * Items];
    T warpTotals[Threads / kWarp];
  };
  __shared__ Storage storage;
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
#pragma unroll
  for (int i = 0; i < Items; ++i) storage.items[i * Threads + threadIdx.x] = in[i * Threads + threadIdx.x];
  __syncthreads();

  T own[Items];
  T total = 0;
#pragma unroll
  for (int i = 0; i < Items; ++i) own[i] = total += storage.items[threadIdx.x * Items + i];
  const T inclusive = warpInclusive(total, lane);
  if (lane == kWarp - 1) storage.warpTotals[warp] = inclusive;
  __syncthreads();

  T before = inclusive - total;
  for (int w = 0; w < warp; ++w) before += storage.warpTotals[w];
#pragma unroll
  for (int i = 0; i < Items; ++i) storage.items[threadIdx.x * Items + i] = own[i] + before;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < Items; ++i) out[i * Threads + threadIdx.x] = storage.items[i * Threads + threadIdx.x];
}

}  // namespace scan

void launch(const float* in, float* out) {
  scan::scan_blocked<std::int32_t, 128, 8><<<1, 128>>>((const std::int32_t*)in, (std::int32_t*)out);
}
