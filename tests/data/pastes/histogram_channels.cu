// A histogram with one counter that all threads share.
#define NUM_BINS 256
#pragma bankscope block(32, 4) arg(width, 64) arg(height, 4)
__global__ void histogram_smem_atomics(const uchar4* in, int width, int height, unsigned int* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int t = threadIdx.x + threadIdx.y * blockDim.x;
  int nt = blockDim.x * blockDim.y;
  __shared__ unsigned int smem[3 * NUM_BINS + 3];
  for (int i = t; i < 3 * NUM_BINS + 3; i += nt) smem[i] = 0;
  __syncthreads();
  for (int col = x; col < width; col += blockDim.x * gridDim.x)
    for (int row = y; row < height; row += blockDim.y * gridDim.y) {
      atomicAdd(&smem[NUM_BINS * 0 + (col * 8) % 256], 1);
      (void)atomicAdd(&smem[NUM_BINS + 1], 1);
    }
  __syncthreads();
  for (int i = t; i < NUM_BINS; i += nt) out[i] = smem[i];
}
