// two_kernels.sass is this file, through `nvcc -arch=sm_90 -cubin` 13.0 and `nvdisasm`. It has no line information.

extern "C" __global__ void __launch_bounds__(32) read_strided(float* out, int stride) {
  __shared__ float s[1024];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * stride];
}

extern "C" __global__ void __launch_bounds__(32) reverse(float* out) {
  __shared__ float s[32];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[31 - threadIdx.x];
}
