// A fix must keep the loads that the optimiser merges into 16 bytes, as b[i + i / 32 * 4] does.
#pragma bankscope block(256) kernel(k<128, 8>)
template <int W, int D> __global__ void k(const float* g, float* out) {
  __shared__ float b[D * W];
  const int t = threadIdx.x;
  for (int i = t; i < D * W; i += 256) b[i] = g[i];
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < D; ++d)
    for (int i = 0; i < 8; ++i) sum += b[d * W + t % 16 * 8 + i];
  out[t] = sum;
}
