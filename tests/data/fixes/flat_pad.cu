// Taking the pad out of the flat index and swizzling takes 48 wavefronts to 32.
#pragma bankscope block(128)
#include <cuda_fp16.h>
__global__ void feed(const uint4* in, unsigned* out) {
  __shared__ __align__(16) half slab[32 * (32 + 8)];
  *(uint4*)(slab + threadIdx.x / 4 * (32 + 8) + threadIdx.x % 4 * 8) = in[threadIdx.x];
  __syncthreads();
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned at = __cvta_generic_to_shared(slab + (warp / 2 * 16 + lane % 16) * (32 + 8) + warp % 2 * 16 + lane / 16 * 8), a, b, c, d;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(at));
  out[threadIdx.x] = a ^ b ^ c ^ d;
}
