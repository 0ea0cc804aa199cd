// In the style of a blog's warp-tiled product: templates, helpers in a namespace, casts behind macros.
#pragma once
#include <cassert>
#include <cublas_v2.h>

#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))
#define FLOAT4(value) (reinterpret_cast<float4*>(&(value))[0])
#define OFFSET(row, col, ld) ((row) * (ld) + (col))
const int WARPSIZE = 32;

namespace wt {
template <const int BM, const int BN, const int BK>
__device__ void fetch(int N, int K, const float* A, const float* B, float* As, float* Bs) {
  const uint rowA = threadIdx.x / (BK / 4), colA = threadIdx.x % (BK / 4);
  const float4 tmp = reinterpret_cast<const float4*>(&A[rowA * K + colA * 4])[0];
  As[OFFSET(colA * 4 + 0, rowA, BM)] = tmp.x;
  As[OFFSET(colA * 4 + 1, rowA, BM)] = tmp.y;
  As[OFFSET(colA * 4 + 2, rowA, BM)] = tmp.z;
  As[OFFSET(colA * 4 + 3, rowA, BM)] = tmp.w;
  FLOAT4(Bs[threadIdx.x * 4]) = FLOAT4(const_cast<float*>(B)[threadIdx.x / (BN / 4) * N + threadIdx.x % (BN / 4) * 4]);
}
}  // namespace wt

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void __launch_bounds__((BM * BN) / (TM * TN), 1)
    sgemm(int M, int N, int K, float alpha, float* A, float* B, float beta, float* C) {
  static_assert(BK % 4 == 0, "BK must be a multiple of 4");
  assert(blockDim.x == BM * BN / (TM * TN));
  __shared__ float As[2][BM * BK];
  __shared__ float Bs[2][BK * BN];
  const int col = threadIdx.x % (BN / TN), row = threadIdx.x / (BN / TN);
  float results[TM * TN] = {0.0}, regM[TM] = {0.0}, regN[TN] = {0.0};
  A += blockIdx.y * BM * K;
  wt::fetch<BM, BN, BK>(N, K, A, B, As[0], Bs[0]);
  __syncthreads();
  int stage = 0;
  for (uint k0 = 0; k0 < K; k0 += BK, stage ^= 1) {
    if (k0 + BK < K) wt::fetch<BM, BN, BK>(N, K, A + k0 + BK, B + (k0 + BK) * N, As[stage ^ 1], Bs[!stage]);
#pragma unroll
    for (uint k = 0; k < BK; ++k) {
      FLOAT4(regM[0]) = FLOAT4(As[stage][k * BM + row * TM]);
      FLOAT4(regN[0]) = FLOAT4(Bs[stage][k * BN + col * TN]);
      for (uint m = 0; m < TM; ++m)
        for (uint n = 0; n < TN; ++n) results[m * TN + n] += regM[m] * regN[n];
    }
    __syncthreads();
  }
  for (uint i = 0; i < TM * TN; i += 4) FLOAT4(C[threadIdx.x * TM * TN + i]) = FLOAT4(results[i]);
}

void runSgemm(int M, int N, float* A, float* B, float* C) {
  const uint BM = 64, BN = 64, BK = 16, TM = 4, TN = 4;
  dim3 gridDim(CEIL_DIV(N, BN), CEIL_DIV(M, BM));
  dim3 blockDim((BM * BN) / (TM * TN));
  sgemm<BM, BN, BK, TM, TN><<<gridDim, blockDim>>>(M, N, 32, 1.0f, A, B, 0.0f, C);
}
