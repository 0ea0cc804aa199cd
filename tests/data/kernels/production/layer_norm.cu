// Normalises a row: two block-wide sums through one helper, and shared scalars for the results.
#define FULL_MASK 0xffffffff

template <typename T>
__inline__ __device__ T warpSum(T value) {
  for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(FULL_MASK, value, mask, 32);
  return value;
}

template <typename T>
__inline__ __device__ T blockSum(T value) {
  static __shared__ T partial[32];
  const int lane = threadIdx.x & 0x1f, warp = threadIdx.x >> 5;
  value = warpSum(value);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  value = threadIdx.x < (blockDim.x >> 5) ? partial[lane] : (T)0.0f;
  return warpSum(value);
}

__global__ void layer_norm(const float* __restrict__ in, float* __restrict__ out, int width, float epsilon) {
  extern __shared__ float row[];
  __shared__ float mean, scale;
  float sum = 0.0f;
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    row[i] = in[blockIdx.x * width + i];
    sum += row[i];
  }
  sum = blockSum(sum);
  if (threadIdx.x == 0) mean = sum / width;
  __syncthreads();
  float squares = 0.0f;
  for (int i = threadIdx.x; i < width; i += blockDim.x) squares += (row[i] - mean) * (row[i] - mean);
  squares = blockSum(squares);
  if (threadIdx.x == 0) scale = rsqrtf(squares / width + epsilon);
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[blockIdx.x * width + i] = (row[i] - mean) * scale;
}

void launch(const float* in, float* out) { layer_norm<<<1, 256, 1000 * sizeof(float)>>>(in, out, 1000, 1e-5f); }
