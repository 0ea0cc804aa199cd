// The first call of put has a stride of 1 word and is free. The second has a stride of 32 words, so all its lanes meet
// in one bank.
#pragma bankscope block(32)
__device__ void put(unsigned at, float v) { asm volatile("st.shared.f32 [%0], %1;" ::"r"(at), "f"(v)); }
__global__ void two_calls(const float* in, float* out) {
  __shared__ float s[2048];
  const unsigned base = __cvta_generic_to_shared(s);
  put(base + threadIdx.x * 4, in[threadIdx.x]);
  put(base + 4096 + threadIdx.x * 128, in[32 + threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
