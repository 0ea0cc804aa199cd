// Each block adds up 256 values by interleaved addressing, but the loop has lost its barrier.
#pragma bankscope block(256)

__global__ void sum(const float* in, float* out) {
  __shared__ float s[256];
  const int t = threadIdx.x;
  s[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int d = 1; d < 256; d *= 2) {
    const int i = 2 * d * t;
    if (i < 256) s[i] += s[i + d];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
