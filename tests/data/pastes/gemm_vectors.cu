// A product that moves float4s, with one of its tiles transposed.
#pragma bankscope block(256) arg(K, 8)
#define OFFSET(row, col, ld) ((row) * (ld) + (col))
#define FETCH_FLOAT4(pointer) (reinterpret_cast<float4*>(&(pointer))[0])
__global__ void sgemm(float* __restrict__ a, float* __restrict__ b, float* __restrict__ c, const int M, const int N,
                      const int K) {
  const int BM = 128, BN = 128, BK = 8, TM = 8, TN = 8;
  const int tx = threadIdx.x % 16, ty = threadIdx.x / 16, tid = threadIdx.x;
  __shared__ float s_a[BK][BM];
  __shared__ float s_b[BK][BN];
  float r_load_a[4], r_comp_a[TM], r_comp_b[TN], r_c[TM][TN] = {0.0};
  int m = tid >> 1, k = (tid & 1) << 2, bk_ = tid >> 5, n = (tid & 31) << 2;
  for (int bk = 0; bk < (K + BK - 1) / BK; bk++) {
    FETCH_FLOAT4(r_load_a[0]) = FETCH_FLOAT4(a[OFFSET(m, bk * BK + k, K)]);
    s_a[k][m] = r_load_a[0];
    s_a[k + 1][m] = r_load_a[1];
    s_a[k + 2][m] = r_load_a[2];
    s_a[k + 3][m] = r_load_a[3];
    FETCH_FLOAT4(s_b[bk_][n]) = FETCH_FLOAT4(b[OFFSET(bk_, n, N)]);
    __syncthreads();
#pragma unroll
    for (int tk = 0; tk < BK; tk++) {
      FETCH_FLOAT4(r_comp_a[0]) = FETCH_FLOAT4(s_a[tk][ty * TM / 2]);
      FETCH_FLOAT4(r_comp_b[0]) = FETCH_FLOAT4(s_b[tk][tx * TN]);
      for (int tm = 0; tm < 4; tm++)
        for (int tn = 0; tn < 4; tn++) r_c[tm][tn] = __fmaf_rn(r_comp_a[tm], r_comp_b[tn], r_c[tm][tn]);
    }
    __syncthreads();
  }
}
