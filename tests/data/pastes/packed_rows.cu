// In the style of llm.c: a 128-bit pack of values, moved with memcpy and casts.
#include <cuda_bf16.h>
#include <stdio.h>

typedef __nv_bfloat16 floatX;
#define WARP_SIZE 32U

template <class Element> struct alignas(16) Packed128 {
  Packed128() = default;
  __device__ explicit Packed128(int4 bits) {
    static_assert(sizeof(bits) == sizeof(payload), "size mismatch");
    memcpy(&payload, &bits, sizeof(bits));
  }
  __device__ static Packed128 zeros() { return Packed128{int4{0, 0, 0, 0}}; }
  __device__ Element& operator[](int index) { return payload[index]; }
  __device__ const Element& operator[](int index) const { return payload[index]; }
  __device__ int4 get_bits() const {
    int4 bits;
    memcpy(&bits, &payload, sizeof(bits));
    return bits;
  }
  static constexpr const size_t size = sizeof(int4) / sizeof(Element);
  Element payload[size];
};

template <class Element> __device__ Packed128<Element> load128(const Element* address) {
  return Packed128<Element>{*reinterpret_cast<const int4*>(address)};
}
template <class Element> __device__ void store128(Element* target, Packed128<Element> value) {
  *reinterpret_cast<int4*>(target) = value.get_bits();
}
typedef Packed128<floatX> x128;

using Reduction = float (*)(float);
__device__ inline float warpMax(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value = fmaxf(value, __shfl_xor_sync(0xFFFFFFFF, value, offset));
  return value;
}
template <Reduction reduction> __device__ inline float blockReduce(float value, float outside = 0.0f) {
  __shared__ float values[WARP_SIZE];
  const int lane_id = threadIdx.x % WARP_SIZE, warp_id = threadIdx.x / WARP_SIZE;
  value = reduction(value);
  if (lane_id == 0) values[warp_id] = value;
  __syncthreads();
  return reduction(lane_id < blockDim.x / WARP_SIZE ? values[lane_id] : outside);
}

__global__ void scale_rows(floatX* __restrict__ out, const floatX* __restrict__ weight, int C) {
  extern __shared__ char* params[];
  x128* s_weight = reinterpret_cast<x128*>(params);
  for (int i = threadIdx.x * x128::size; i < C; i += blockDim.x * x128::size) s_weight[i / x128::size] = load128(weight + i);
  __syncthreads();
  float most = -INFINITY;
  for (int c = threadIdx.x * x128::size; c < C; c += blockDim.x * x128::size) {
    const x128 w = s_weight[c / x128::size];
    for (int k = 0; k < x128::size; ++k) most = fmaxf(most, (float)w[k]);
    store128(out + c, load128(reinterpret_cast<floatX*>(params) + c));
  }
  out[0] = (floatX)blockReduce<warpMax>(most, -INFINITY);
}

void scale(floatX* out, const floatX* weight, cudaStream_t stream) {
  NVTX_RANGE_FN();
  const int C = 1024, block_size = 64;
  size_t smem = C * sizeof(floatX);
  cudaCheck(cudaFuncSetAttribute(scale_rows, cudaFuncAttributeMaxDynamicSharedMemorySize, smem));
  scale_rows<<<1, block_size, smem, stream>>>(out, weight, C);
}
