// In k<32, Border<float>>, Border is from a header that is not found, and no address depends on it.
template <int P, class B> __global__ void k(float* x, B border) {
  __shared__ float s[32 * P];
  s[threadIdx.x * P] = x[0];
}
