// W also indexes global memory, so it stays 32.
// bankscope: block(32, 8)
constexpr int W = 32;
__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32 * W];
  for (int y = threadIdx.y; y < 32; y += 8) {
    int j = y * W + threadIdx.x;
    tile[j] = in[j];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[y * 32 + threadIdx.x] = tile[threadIdx.x * W + y];
}
