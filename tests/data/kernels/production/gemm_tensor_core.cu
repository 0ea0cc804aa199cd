// A half-precision product on tensor cores: swizzled cp.async in, ldmatrix to registers, stmatrix out.
#include <cstdint>
#include <cuda_fp16.h>

namespace {

constexpr int kRows = 64, kDepth = 64, kColumns = 16, kOutPitch = kColumns + 8;

template <int Bits, int Base, int Shift>
struct Swizzle {
  static constexpr int mask = ((1 << Bits) - 1) << Base;
  __device__ static constexpr int apply(int offset) { return offset ^ ((offset >> Shift) & mask); }
};
using Layout = Swizzle<3, 3, 3>;

__device__ __forceinline__ uint32_t sharedAddress(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ void copy16(half* to, const half* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;\n" ::"r"(sharedAddress(to)), "l"(from));
#else
  *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
#endif
}

__device__ __forceinline__ void loadMatrices(uint32_t (&r)[4], const half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];\n"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(sharedAddress(row)));
}

}  // namespace

__global__ void gemm_tensor_core(const half* A, const half* B, half* C) {
  __shared__ alignas(128) half a[kRows * kDepth];
  __shared__ alignas(128) half b[kColumns * kDepth];
  __shared__ alignas(16) half c[kRows][kOutPitch];
  const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  for (int i = threadIdx.x * 8; i < kRows * kDepth; i += blockDim.x * 8) copy16(a + Layout::apply(i), A + i);
  copy16(b + Layout::apply(threadIdx.x * 8), B + threadIdx.x * 8);
  asm volatile("cp.async.commit_group;\n" ::);
  asm volatile("cp.async.wait_group %0;\n" ::"n"(0) : "memory");
  __syncthreads();

  uint32_t sum[4] = {0, 0, 0, 0};
#pragma unroll
  for (int k = 0; k < kDepth; k += 16) {
    uint32_t left[4], right[4];
    loadMatrices(left, &a[Layout::apply((warp * 16 + lane % 16) * kDepth + k + lane / 16 * 8)]);
    loadMatrices(right, &b[Layout::apply((lane % 8 + lane / 16 * 8) * kDepth + k + lane / 8 % 2 * 8)]);
#pragma unroll
    for (int n = 0; n < 4; n += 2)
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};\n"
                   : "+r"(sum[n]), "+r"(sum[n + 1])
                   : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[n]), "r"(right[n + 1]));
  }
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};\n" ::"r"(
                   sharedAddress(&c[warp * 16 + lane % 16][lane / 16 * 8])),
               "r"(sum[0]), "r"(sum[1]), "r"(sum[2]), "r"(sum[3])
               : "memory");
  __syncthreads();
  reinterpret_cast<uint4*>(C)[threadIdx.x] = *reinterpret_cast<uint4*>(&c[threadIdx.x / 2][threadIdx.x % 2 * 8]);
}

void launch(const float* in, float* out) {
  gemm_tensor_core<<<1, 128>>>((const half*)in, (const half*)in + 8192, (half*)out);
}
