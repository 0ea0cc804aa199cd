// Two kernels for the tests of the commands. strided.sass is their listing: README.md says how it was made.
__device__ float at(const float* s, int i) { return s[i]; }

template <int STRIDE>
__global__ void fixed(float* data) {
  __shared__ float s[32 * STRIDE];
  s[threadIdx.x * STRIDE] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = at(s, (31 - threadIdx.x) * STRIDE);
}
template __global__ void fixed<4>(float*);

struct Shape {
  float scale;
  long long rows;
};

__global__ void strided(float* data, int stride, Shape shape) {
  __shared__ float s[1024];
  s[threadIdx.x * stride] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = at(s, int(threadIdx.x * shape.scale) * stride) + s[shape.rows * stride];
}
