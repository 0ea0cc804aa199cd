// A grid-stride sum, unrolled on the block's size, whose last warp finishes with shuffles.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

template <class T>
struct SharedMemory {
  __device__ inline operator T*() {
    extern __shared__ int raw[];
    return (T*)raw;
  }
};

template <class T, unsigned int blockSize, bool sizeIsPowerOfTwo>
__global__ void reduce_templated(const T* __restrict__ in, T* __restrict__ out, unsigned int n) {
  cg::thread_block block = cg::this_thread_block();
  T* partial = SharedMemory<T>();
  const unsigned int tid = threadIdx.x;
  T sum = 0;
  for (unsigned int i = blockIdx.x * blockSize * 2 + tid; i < n; i += blockSize * 2 * gridDim.x) {
    sum += in[i];
    if (sizeIsPowerOfTwo || i + blockSize < n) sum += in[i + blockSize];
  }
  partial[tid] = sum;
  cg::sync(block);
  if (blockSize >= 512 && tid < 256) partial[tid] = sum = sum + partial[tid + 256];
  cg::sync(block);
  if (blockSize >= 256 && tid < 128) partial[tid] = sum = sum + partial[tid + 128];
  cg::sync(block);
  if (blockSize >= 128 && tid < 64) partial[tid] = sum = sum + partial[tid + 64];
  cg::sync(block);
  cg::thread_block_tile<32> tile = cg::tiled_partition<32>(block);
  if (block.thread_rank() < 32) {
    if (blockSize >= 64) sum += partial[tid + 32];
    for (int offset = tile.size() / 2; offset > 0; offset /= 2) sum += tile.shfl_down(sum, offset);
  }
  if (block.thread_rank() == 0) out[blockIdx.x] = sum;
}

void launch(const float* in, float* out) {
  reduce_templated<float, 256, true><<<1, 256, 256 * sizeof(float)>>>(in, out, 2048);
}
