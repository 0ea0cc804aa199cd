// C++ does not look into a base that depends on T, so N is 32.
// bankscope: block(32)
constexpr int N = 32;
template <class T> struct B { static constexpr int N = 33; };
template <class T> struct D : B<T> { static constexpr int v = N; };
__global__ void k(float* o, int c) {
  __shared__ float s[2048];
  int t = threadIdx.x;
  s[t * D<int>::v] = 1;  // 32 wavefronts
}
