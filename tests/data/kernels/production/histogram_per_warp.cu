// Counts and weights of generated samples, in one private histogram for each warp.
#include <cstdint>

typedef unsigned int uint;
static constexpr uint kBins = 64, kWarps = 4;

static __device__ __forceinline__ uint32_t mix(uint32_t x) {
  x ^= x >> 16;
  x *= 0x7feb352dU;
  x ^= x >> 15;
  x *= 0x846ca68bU;
  return x ^ (x >> 16);
}

__global__ void histogram_per_warp(uint* out, uint samples) {
  __shared__ uint counts[kWarps * kBins];
  __shared__ uint weights[kBins];
  __shared__ uint largest;
  uint* mine = counts + (threadIdx.x >> 5) * kBins;
  for (uint i = threadIdx.x; i < kWarps * kBins; i += blockDim.x) counts[i] = 0;
  if (threadIdx.x < kBins) weights[threadIdx.x] = 0;
  if (threadIdx.x == 0) largest = 0;
  __syncthreads();
  for (uint i = threadIdx.x; i < samples; i += blockDim.x) {
    const uint32_t sample = mix(i);
    atomicAdd(mine + sample % kBins, 1);
    atomicAdd(&weights[(sample >> 8) & (kBins - 1)], __popc(sample));
  }
  __syncthreads();
  if (threadIdx.x < kBins) {
    uint sum = 0;
    for (uint w = 0; w < kWarps; ++w) sum += counts[w * kBins + threadIdx.x];
    out[threadIdx.x] = sum + weights[threadIdx.x];
    atomicMax(&largest, sum);
  }
  __syncthreads();
  if (threadIdx.x == 0) out[kBins] = largest;
}

void launch(const float*, float* out) { histogram_per_warp<<<1, kWarps * 32>>>((uint*)out, 1024); }
