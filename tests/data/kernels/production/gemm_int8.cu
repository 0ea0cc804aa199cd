// A product of 8-bit matrices by dp4a, four results in each direction for each thread.
#include <cstdint>

constexpr int kTile = 64, kWords = 8, kOwn = 4;

__global__ void gemm_int8(const int32_t* A, const int32_t* B, int32_t* C, int depthWords) {
  __shared__ int32_t a[kTile][kWords + 1];
  __shared__ int32_t b[kWords][kTile];
  const int tid = threadIdx.y * blockDim.x + threadIdx.x;
  int32_t sum[kOwn][kOwn] = {};
  for (int k0 = 0; k0 < depthWords; k0 += kWords) {
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      const int i = tid + part * 256;
      a[i / kWords][i % kWords] = A[i / kWords * depthWords + k0 + i % kWords];
      b[i / kTile][i % kTile] = B[(k0 + i / kTile) * kTile + i % kTile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kWords; ++k)
#pragma unroll
      for (int m = 0; m < kOwn; ++m)
#pragma unroll
        for (int n = 0; n < kOwn; ++n)
          sum[m][n] = __dp4a(a[threadIdx.y * kOwn + m][k], b[k][threadIdx.x * kOwn + n], sum[m][n]);
    __syncthreads();
  }
  for (int m = 0; m < kOwn; ++m)
    for (int n = 0; n < kOwn; ++n) C[(threadIdx.y * kOwn + m) * kTile + threadIdx.x * kOwn + n] = sum[m][n];
}

void launch(const float* in, float* out) {
  gemm_int8<<<1, dim3(16, 16)>>>((const int32_t*)in, (const int32_t*)in + 4096, (int32_t*)out, 24);
}
