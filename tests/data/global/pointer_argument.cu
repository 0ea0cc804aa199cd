// One bound comes through a pointer that may be null, and the other from one element.
#pragma bankscope block(64)
__global__ void k(float* x, const int* limit, const int* lengths) {
  __shared__ float s[256];
  const int n = limit ? limit[0] : 256;
  for (int i = threadIdx.x; i < n; i += 64) s[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < lengths[0]; i += 64) x[i] = s[255 - i];
}
