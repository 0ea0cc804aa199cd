// A product in which each thread makes a column of eight results from flat tiles.
#include <cassert>

using uint = unsigned int;

template <int BM, int BN, int BK, int TM>
__global__ void gemm_thread_column(int N, int K, const float* A, const float* B, float* C) {
  __shared__ float As[BM * BK];
  __shared__ float Bs[BK * BN];
  static_assert(BM * BK == BN * BK, "one element of each tile for each thread");
  assert(BM * BK == blockDim.x);
  const uint column = threadIdx.x % BN, row = threadIdx.x / BN;
  const uint aColumn = threadIdx.x % BK, aRow = threadIdx.x / BK;
  float results[TM] = {0.0};
  for (uint k0 = 0; k0 < K; k0 += BK) {
    As[aRow * BK + aColumn] = A[aRow * K + aColumn];
    Bs[row * BN + column] = B[row * N + column];
    __syncthreads();
    A += BK;
    B += BK * N;
    for (uint k = 0; k < BK; ++k) {
      const float b = Bs[k * BN + column];
      for (uint r = 0; r < TM; ++r) results[r] += As[(row * TM + r) * BK + k] * b;
    }
    __syncthreads();
  }
  for (uint r = 0; r < TM; ++r) C[(row * TM + r) * N + column] = results[r];
}

void launch(const float* in, float* out) { gemm_thread_column<64, 64, 8, 8><<<1, 512>>>(64, 32, in, in + 8192, out); }
