// An in-place transform of 256 complex numbers, loaded in bit-reversed order.
struct __align__(8) Complex {
  float re, im;

  __device__ Complex operator+(const Complex& other) const { return {re + other.re, im + other.im}; }
  __device__ Complex operator-(const Complex& other) const { return {re - other.re, im - other.im}; }
  __device__ Complex turned(float angle) const {
    const float c = __cosf(angle), s = __sinf(angle);
    return {re * c - im * s, re * s + im * c};
  }
};

template <int LogSize>
__global__ void fft_radix2(const Complex* in, Complex* out) {
  constexpr unsigned size = 1u << LogSize;
  __shared__ Complex data[size];
  for (unsigned i = threadIdx.x; i < size; i += size / 2) data[__brev(i) >> (32 - LogSize)] = in[i];
  __syncthreads();
#pragma unroll
  for (int level = 0; level < LogSize; ++level) {
    const unsigned span = 1u << level, within = threadIdx.x & (span - 1);
    const unsigned top = ((threadIdx.x >> level) << (level + 1)) | within;
    const Complex even = data[top];
    const Complex odd = data[top + span];
    const Complex turned = odd.turned(-3.14159265f * within / span);
    data[top] = even + turned;
    data[top + span] = even - turned;
    __syncthreads();
  }
  out[threadIdx.x] = data[threadIdx.x];
  out[threadIdx.x + size / 2] = data[threadIdx.x + size / 2];
}

void launch(const float* in, float* out) { fft_radix2<8><<<1, 128>>>((const Complex*)in, (Complex*)out); }
