// Sorts generated keys a bit at a time: votes give each key its rank, and keys read back are indices.
#include <cstdint>

constexpr int kThreads = 128, kWarps = kThreads / 32, kBits = 7;

__global__ void radix_split(const float* in, float* out) {
  __shared__ uint16_t keys[kThreads];
  __shared__ int zerosInWarp[kWarps];
  __shared__ float table[kThreads];
  const unsigned t = threadIdx.x, lane = t % warpSize, warp = t / warpSize;
  table[t] = in[t];
  uint16_t key = (t * 37 + 11) % kThreads;
  for (int bit = 0; bit < kBits - 2; ++bit) {
    const bool isZero = !((key >> bit) & 1);
    const unsigned zeros = __ballot_sync(~0u, isZero);
    if (lane == 0) zerosInWarp[warp] = __popc(zeros);
    __syncthreads();
    int zerosBefore = __popc(zeros & ((1u << lane) - 1)), allZeros = 0;
#pragma unroll
    for (int w = 0; w < kWarps; ++w) {
      const int count = zerosInWarp[w];
      zerosBefore += w < warp ? count : 0;
      allZeros += count;
    }
    keys[isZero ? zerosBefore : allZeros + t - zerosBefore] = key;
    __syncthreads();
    key = keys[t];
  }
  out[t] = table[key];
}

void launch(const float* in, float* out) { radix_split<<<1, kThreads>>>(in, out); }
