// The 128 bytes belong to the launch of k<false, 0>, and to no other instance.
template <bool Cache, int N> __global__ void k(float* x) {
  extern __shared__ float s[];
  if (threadIdx.x < 32) s[threadIdx.x] = 0;
  if (Cache) s[32 + threadIdx.x] = x[threadIdx.x];
}
void go(float* x, int threads) { k<false, 0><<<1, threads, 128>>>(x); }
