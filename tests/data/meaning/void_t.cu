// `L` has a `Dense`, so the specialization applies and the pitch is 32.
// bankscope: block(32)
#include <type_traits>
template <class T, class = void> struct Pitch { static constexpr int v = 33; };
template <class T> struct Pitch<T, std::void_t<typename T::Dense>> { static constexpr int v = 32; };
struct L { using Dense = int; };
__global__ void k(float* o, int c) {
  __shared__ float s[2048];
  int t = threadIdx.x;
  s[t * Pitch<L>::v] = 1;  // 32 wavefronts
}
