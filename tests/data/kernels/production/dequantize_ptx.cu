// Looks up 4-bit codes in a table, with every shared access spelled in PTX.
#include <cstdint>

__constant__ const uint8_t kOrder[8] = {0, 2, 4, 6, 1, 3, 5, 7};

static __device__ __forceinline__ uint32_t toShared(const void* pointer) {
  uint32_t address;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(address) : "l"(pointer));
  return address;
}

static __device__ __forceinline__ void store2(uint32_t address, float x, float y) {
  asm volatile("st.shared.v2.f32 [%0], {%1, %2};" ::"r"(address), "f"(x), "f"(y) : "memory");
}

static __device__ __forceinline__ float load1(uint32_t address) {
  float value;
  asm volatile("ld.shared.f32 %0, [%1+4];" : "=f"(value) : "r"(address) : "memory");
  return value;
}

__global__ void dequantize_ptx(const float* in, float* out) {
  __shared__ float2 table[16][8];
  const uint32_t base = toShared(table);
  store2(base + threadIdx.x * sizeof(float2), in[threadIdx.x], in[threadIdx.x + 128]);
  __syncthreads();
  const uint32_t codes = threadIdx.x * 0x9E3779B9u;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const uint32_t code = (codes >> (4 * kOrder[i])) & 0xF;
    sum += load1(base + code * sizeof(table[0]) + (threadIdx.x & 7) * sizeof(float2));
  }
  out[threadIdx.x] = sum;
}

void launch(const float* in, float* out) { dequantize_ptx<<<1, 128>>>(in, out); }
