// It is free of conflicts in a block of 32 x 16, but not in its real one of 16 x 16.
__global__ void k(float* x) {
  __shared__ float s[16][32];
  s[threadIdx.y][threadIdx.x] = x[0];
}
