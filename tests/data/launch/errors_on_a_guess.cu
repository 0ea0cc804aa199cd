// Both kernels are right for their launches, of 16 threads and of 8 x 4 x 2, which are in another file.
__global__ void line(int* x) {
  __shared__ int s[16];
  s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = s[15 - threadIdx.x];
}
__global__ void cube(float* x) {
  __shared__ float s[2 * 8 * 33];
  const int i = threadIdx.z * 33 + threadIdx.y * 8 + threadIdx.x;
  s[i] = x[i];
  x[i] = s[i] * 2;
}
