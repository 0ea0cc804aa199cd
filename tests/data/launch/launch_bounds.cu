// Only the launch bounds give the block. Its warps race on s[0], which a __syncwarp() would not cure.
#pragma bankscope arch(sm_90)
__global__ void __launch_bounds__(256) rescale(float* data) {
  __shared__ float s[256];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const float v = s[threadIdx.x] / s[0];
  s[threadIdx.x] = v;
  __syncthreads();
  data[threadIdx.x] = s[threadIdx.x ^ 1];
}
