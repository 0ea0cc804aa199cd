// The loop meets a limit, but races in its first round: thread 32 reads relay[31] while thread 31 writes it.
#pragma bankscope block(64) arg(ticks, 2000000)
__global__ void relay_line(float* out, int ticks) {
  __shared__ float relay[64];
  relay[threadIdx.x] = 1;
  __syncthreads();
  for (int t = 0; t < ticks; ++t) {
    const float v = threadIdx.x ? relay[threadIdx.x - 1] : out[t];
    relay[threadIdx.x] = v * 0.5f;
    __syncthreads();
  }
  out[threadIdx.x] = relay[threadIdx.x];
}
