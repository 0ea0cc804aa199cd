// `unused` hands its variadic call no shared memory. `unrolled` stores only through one, which is not followed.
#pragma bankscope block(32)
template <class... A> __device__ void ignore(A&&...) {}
__global__ void unused(float* x, int a, int b) {
  __shared__ float s[32];
  s[threadIdx.x] = x[0];
  ignore(a, b);
}
template <int N> struct Repeat { template <class F, class... A> __device__ void operator()(const F& f, A... a) const { f(N - 1, a...); Repeat<N - 1>{}(f, a...); } };
template <> struct Repeat<0> { template <class F, class... A> __device__ void operator()(const F&, A...) const {} };
__global__ void unrolled(float* x) {
  __shared__ float s[1024];
  auto put = [&](int i) { s[threadIdx.x * 32 + i] = x[i]; };
  Repeat<4>{}(put);
  __syncthreads();
  x[threadIdx.x] = s[threadIdx.x];
}
