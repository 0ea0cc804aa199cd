// Both flat arrays, which template parameters size, can be freed of their conflicts.
#pragma bankscope block(256) kernel(k<128, 8>)
template <int W, int D> __global__ void k(const float4* g, float* out) {
  __shared__ float a[D * W];
  __shared__ float b[D * W];
  const int t = threadIdx.x;
  float4 v = g[t];
  a[(t % 2 * 4 + 0) * W + t / 2] = v.x;
  a[(t % 2 * 4 + 1) * W + t / 2] = v.y;
  a[(t % 2 * 4 + 2) * W + t / 2] = v.z;
  a[(t % 2 * 4 + 3) * W + t / 2] = v.w;
  reinterpret_cast<float4*>(&b[t / 32 * W + t % 32 * 4])[0] = g[256 + t];
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < D; ++d) {
    float x[8], y[8];
    for (int i = 0; i < 8; ++i) x[i] = a[d * W + t / 16 * 8 + i];
    for (int i = 0; i < 8; ++i) y[i] = b[d * W + t % 16 * 8 + i];
    for (int i = 0; i < 8; ++i) sum += x[i] * y[i];
  }
  out[t] = sum;
}
