// A fix must hold for the default PAD too, so no number may be subtracted from the extent.
#include <cuda_fp16.h>
template <int PAD = 0> __global__ void k(const uint4* g, unsigned* out) {
  __shared__ half tile[128][16 + PAD];
  const int t = threadIdx.x;
  *(uint4*)&tile[t / 2][t % 2 * 8] = g[t];
  __syncthreads();
  unsigned a, b, c, d, p = __cvta_generic_to_shared(&tile[t / 32 * 16 + t % 16][t % 32 / 16 * 8]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(p));
  out[t] = a ^ b ^ c ^ d;
}
void go(uint4* g, unsigned* o) { k<8><<<1, 256>>>(g, o); }
