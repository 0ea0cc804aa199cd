// The barrier is divergent only in the last of the four blocks.
#pragma bankscope block(128) grid(4) arg(n, 500)
__global__ void pair_sums(const float* in, float* out, int n) {
  __shared__ float s[128];
  const int i = blockIdx.x * 128 + threadIdx.x;
  if (i < n) {
    s[threadIdx.x] = in[i];
    __syncthreads();
    out[i] = s[threadIdx.x] + s[threadIdx.x ^ 1];
  }
}
