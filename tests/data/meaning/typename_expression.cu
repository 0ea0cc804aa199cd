// Both kernels construct an object with `typename`, and have a stride of 32 words.
#pragma bankscope block(32)
struct Shape { struct Rows { static constexpr int value = 32; }; };
template <class T> __device__ int rows(T) { return T::value; }
template <class T = Shape> __global__ void a(float* x) {
  __shared__ float s[1024];
  s[threadIdx.x * rows(typename T::Rows{})] = x[0];
}
struct Lib { struct Loader { __device__ Loader(float&) {} __device__ void load() {} }; };
template <class T = Lib> __global__ void c(float* x) {
  __shared__ float s[1024];
  typename T::Loader(x[0]).load();
  s[threadIdx.x * 32] = x[1];
}
template __global__ void a<>(float*);
template __global__ void c<>(float*);
