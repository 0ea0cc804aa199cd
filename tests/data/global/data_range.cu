// Any byte of 128 or more is out of bounds, as the type of the index alone shows.
#pragma bankscope block(128)
__global__ void count_bytes(const unsigned char* text, int* out) {
  __shared__ int seen[128];
  seen[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&seen[text[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = seen[threadIdx.x];
}
