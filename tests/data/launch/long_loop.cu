// A register-tiled GEMM, which must finish at K = 16,384.
#pragma bankscope block(256)
__global__ void k(float* x, int K) {
  __shared__ float a[8][128], b[8][128];
  const int t = threadIdx.x;
  float c[8][8] = {};
  for (int k0 = 0; k0 < K; k0 += 8) {
    for (int i = t; i < 1024; i += 256) a[i / 128][i % 128] = b[i / 128][i % 128] = x[k0 + i];
    __syncthreads();
    for (int k = 0; k < 8; ++k) {
      float p[8], q[8];
      for (int i = 0; i < 8; ++i) p[i] = a[k][t / 16 * 8 + i], q[i] = b[k][t % 16 * 8 + i];
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) c[i][j] += p[i] * q[j];
    }
    __syncthreads();
  }
  x[t] = c[0][0];
}
