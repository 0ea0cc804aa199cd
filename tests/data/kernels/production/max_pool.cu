// 2 x 2 pooling of a tile that is loaded with vectors.
template <int Edge>
__global__ void max_pool(const float4* in, float* out) {
  __shared__ __align__(16) float tile[Edge][Edge];
  const int tid = threadIdx.y * (Edge / 2) + threadIdx.x;
  reinterpret_cast<float4*>(tile)[tid] = in[tid];
  __syncthreads();
  float largest = tile[2 * threadIdx.y][2 * threadIdx.x];
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx) largest = fmaxf(largest, tile[2 * threadIdx.y + dy][2 * threadIdx.x + dx]);
  out[tid] = largest;
}

void launch(const float* in, float* out) { max_pool<32><<<1, dim3(16, 16)>>>((const float4*)in, out); }
