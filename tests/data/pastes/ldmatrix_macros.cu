// Half tiles through cp.async and ldmatrix, behind macros.
#pragma bankscope block(128)
#define LDMATRIX_X4(R0, R1, R2, R3, addr)                                           \
  asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4];\n" \
               : "=r"(R0), "=r"(R1), "=r"(R2), "=r"(R3)                             \
               : "r"(addr))
#define CP_ASYNC_CG(dst, src, Bytes) \
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;\n" ::"r"(dst), "l"(src), "n"(Bytes))
__global__ void k(const half* A) {
  extern __shared__ half smem[][32];
  const size_t warp_id = threadIdx.x / 32, lane_id = threadIdx.x % 32;
  uint32_t RA[2][4];
  int4* p = (int4*)A + lane_id;
  uint32_t a = __cvta_generic_to_shared(&smem[threadIdx.x / 4][0]) + (lane_id % 4) * 16;
  CP_ASYNC_CG(a, p, 16);
  asm volatile("cp.async.wait_all;\n" ::);
  __syncthreads();
  for (size_t i = 0; i < 2; ++i) {
    uint32_t b = __cvta_generic_to_shared(&smem[i * 16 + lane_id % 16][(lane_id / 16) * 8]);
    LDMATRIX_X4(RA[i][0], RA[i][1], RA[i][2], RA[i][3], b);
  }
}
