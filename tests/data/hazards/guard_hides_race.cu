// A race, with no barrier between the store and the load. The early return is the same for the whole block, so it cannot
// prevent it.
#pragma bankscope block(64)
__global__ void swap_halves(const int* count, const float* in, float* out) {
  __shared__ float s[64];
  if (blockIdx.x >= count[0]) return;
  s[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = s[threadIdx.x ^ 32];
}
