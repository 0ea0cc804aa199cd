// A sum of doubles whose last warp works through a volatile pointer, with __syncwarp between reading and writing.
#define THREADS 128
#define WARP_STEP(offset) \
  do {                    \
    v += s[tid + offset]; \
    __syncwarp();         \
    s[tid] = v;           \
    __syncwarp();         \
  } while (0)

static __device__ double finishInWarp(volatile double* s, unsigned tid) {
  double v = s[tid];
  WARP_STEP(32);
  WARP_STEP(16);
  WARP_STEP(8);
  WARP_STEP(4);
  WARP_STEP(2);
  WARP_STEP(1);
  return v;
}

__global__ void reduce_syncwarp(const float* in, float* out) {
  __shared__ double sums[THREADS];
  const unsigned tid = threadIdx.x;
  sums[tid] = in[tid];
  __syncthreads();
  for (unsigned live = blockDim.x / 2; live > 32; live >>= 1) {
    if (tid < live) sums[tid] += sums[tid + live];
    __syncthreads();
  }
  if (tid >= 32) return;
  const double total = finishInWarp(sums, tid);
  if (tid == 0) out[0] = total;
}

void launch(const float* in, float* out) { reduce_syncwarp<<<1, THREADS>>>(in, out); }
