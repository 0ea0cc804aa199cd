// A register-tiled product that fills one pair of tiles while it multiplies the other.
#define FLOAT4(value) (reinterpret_cast<float4*>(&(value))[0])
#define CONST_FLOAT4(value) (reinterpret_cast<const float4*>(&(value))[0])
#define OFFSET(row, column, pitch) ((row) * (pitch) + (column))

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void gemm_double_buffered(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C,
                                     const int N, const int K) {
  __shared__ __align__(16) float As[2][BK][BM];
  __shared__ __align__(16) float Bs[2][BK][BN];
  const int tx = threadIdx.x, ty = threadIdx.y, tid = ty * blockDim.x + tx;
  const int aRow = tid >> 1, aColumn = (tid & 1) << 2, bRow = tid >> 5, bColumn = (tid & 31) << 2;
  float sum[TM][TN] = {{0.f}};

  auto fill = [&](int stage, int k0) {
    const float4 a = CONST_FLOAT4(A[OFFSET(aRow, k0 + aColumn, K)]);
    As[stage][aColumn + 0][aRow] = a.x;
    As[stage][aColumn + 1][aRow] = a.y;
    As[stage][aColumn + 2][aRow] = a.z;
    As[stage][aColumn + 3][aRow] = a.w;
    FLOAT4(Bs[stage][bRow][bColumn]) = CONST_FLOAT4(B[OFFSET(k0 + bRow, bColumn, N)]);
  };

  fill(0, 0);
  __syncthreads();
  for (int k0 = 0, stage = 0; k0 < K; k0 += BK, stage ^= 1) {
    if (k0 + BK < K) fill(stage ^ 1, k0 + BK);
#pragma unroll
    for (int k = 0; k < BK; ++k) {
      __align__(16) float a[TM], b[TN];
      FLOAT4(a[0]) = FLOAT4(As[stage][k][ty * TM / 2]);
      FLOAT4(a[4]) = FLOAT4(As[stage][k][ty * TM / 2 + BM / 2]);
      FLOAT4(b[0]) = FLOAT4(Bs[stage][k][tx * TN / 2]);
      FLOAT4(b[4]) = FLOAT4(Bs[stage][k][tx * TN / 2 + BN / 2]);
#pragma unroll
      for (int m = 0; m < TM; ++m)
#pragma unroll
        for (int n = 0; n < TN; ++n) sum[m][n] += a[m] * b[n];
    }
    __syncthreads();
  }
#pragma unroll
  for (int m = 0; m < TM; ++m)
#pragma unroll
    for (int n = 0; n < TN; ++n) C[OFFSET(ty * TM + m, tx * TN + n, N)] = sum[m][n];
}

void launch(const float* in, float* out) {
  gemm_double_buffered<128, 128, 8, 8, 8><<<1, dim3(16, 16)>>>(in, in + 65536, out, 128, 32);
}
