// A race. Nothing waits for the cp.async, and a barrier does not complete one (PTX ISA, cp.async: only wait_group, wait_all
// or an mbarrier does), so the load may see old data.
#pragma bankscope block(64)
__global__ void mirror(const float* in, float* out) {
  __shared__ float s[64];
  const unsigned at = __cvta_generic_to_shared(&s[threadIdx.x]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(in + threadIdx.x));
  asm volatile("cp.async.commit_group;");
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}
