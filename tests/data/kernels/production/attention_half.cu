// The scores of one tile of attention, from half2 and bfloat16 rows behind pointers to arrays.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <int Rows, int HeadDim>
__global__ void attention_half(const half2* Q, const half2* K, const __nv_bfloat16* bias, float* S) {
  constexpr int kPairs = HeadDim / 2, kPitch = kPairs + 4;
  extern __shared__ __align__(16) unsigned char pool[];
  half2(*q)[kPitch] = reinterpret_cast<half2(*)[kPitch]>(pool);
  half2(*k)[kPitch] = q + Rows;
  auto* biases = reinterpret_cast<__nv_bfloat16*>(pool + 2 * Rows * kPitch * sizeof(half2));
  for (int i = threadIdx.x; i < Rows * kPairs; i += blockDim.x) {
    q[i / kPairs][i % kPairs] = Q[i];
    k[i / kPairs][i % kPairs] = K[i];
  }
  if (threadIdx.x < Rows) biases[threadIdx.x] = bias[threadIdx.x];
  __syncthreads();
  const int key = threadIdx.x % Rows;
#pragma unroll 1
  for (int query = threadIdx.x / Rows; query < Rows; query += blockDim.x / Rows) {
    half2 dot = __float2half2_rn(0.f);
#pragma unroll
    for (int p = 0; p < kPairs; ++p) dot = __hfma2(q[query][p], k[key][p], dot);
    S[query * Rows + key] = __low2float(dot) + __high2float(dot) + __bfloat162float(biases[abs(query - key)]);
  }
}

void launch(const float* in, float* out) {
  attention_half<32, 32><<<1, 128, 2 * 32 * 20 * 4 + 64>>>((const half2*)in, (const half2*)in + 1024,
                                                          (const __nv_bfloat16*)in, out);
}
