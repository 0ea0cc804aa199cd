// A tensor-core GEMM of 64 x 64 tiles that fills them with cp.async.cg, two stages deep. Each row of a tile holds 64 halves.
// With SWIZZLE its 16-byte chunks are exchanged by XOR. Otherwise each row has the usual pad of 8 halves.
#pragma bankscope block(128) arg(depth, 256)
#include <cuda_fp16.h>

#ifndef SWIZZLE
#define SWIZZLE 0
#endif
constexpr int pitch = SWIZZLE ? 64 : 72;

__device__ unsigned chunkAt(const half* tile, int row, int chunk) {
  return __cvta_generic_to_shared(tile + row * pitch + 8 * (SWIZZLE ? chunk ^ row % 8 : chunk));
}

__device__ void fill(half* tile, const half* from, int depth) {
#pragma unroll
  for (int row = threadIdx.x / 8; row < 64; row += 16) {
    const int chunk = threadIdx.x % 8;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(chunkAt(tile, row, chunk)),
                 "l"(from + row * depth + 8 * chunk));
  }
}

__device__ void loadMatrices(unsigned (&parts)[4], unsigned address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(parts[0]), "=r"(parts[1]), "=r"(parts[2]), "=r"(parts[3])
               : "r"(address));
}

__device__ void multiply(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// c = a times the transpose of b. Both have 64 rows of `depth` halves.
__global__ void gemm(const half* a, const half* b, float* c, int depth) {
  __shared__ __align__(128) half tilesA[2][64 * pitch];
  __shared__ __align__(128) half tilesB[2][64 * pitch];
  const int lane = threadIdx.x % 32, top = threadIdx.x / 32 * 16;
  float sums[8][4] = {};
  fill(tilesA[0], a, depth);
  fill(tilesB[0], b, depth);
  for (int k = 0; k < depth; k += 64) {
    const int stage = k / 64 % 2;
    asm volatile("cp.async.wait_all;");
    __syncthreads();
    if (k + 64 < depth) {
      fill(tilesA[1 - stage], a + k + 64, depth);
      fill(tilesB[1 - stage], b + k + 64, depth);
    }
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      unsigned ofA[4], ofB[4];
      loadMatrices(ofA, chunkAt(tilesA[stage], top + lane % 16, 2 * step + lane / 16));
#pragma unroll
      for (int n = 0; n < 4; ++n) {
        loadMatrices(ofB, chunkAt(tilesB[stage], 16 * n + lane % 16, 2 * step + lane / 16));
        multiply(sums[2 * n], ofA, ofB[0], ofB[2]);
        multiply(sums[2 * n + 1], ofA, ofB[1], ofB[3]);
      }
    }
  }
#pragma unroll
  for (int n = 0; n < 8; ++n) {
#pragma unroll
    for (int part = 0; part < 4; ++part) c[(top + lane / 4 + part / 2 * 8) * 64 + 8 * n + lane % 4 * 2 + part % 2] = sums[n][part];
  }
}
