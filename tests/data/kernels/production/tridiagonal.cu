// Cyclic reduction's forward pass over four carved arrays, with a stride that doubles.
#define CARVE(name, index) float* s_##name = shared + (index) * size
#define LOAD(name, index) s_##name[i] = in[(index) * size + i]

__global__ void tridiagonal(const float* in, float* out, int size) {
  extern __shared__ float shared[];
  CARVE(a, 0);
  CARVE(b, 1);
  CARVE(c, 2);
  CARVE(d, 3);
  for (int i = threadIdx.x; i < size; i += blockDim.x) {
    LOAD(a, 0);
    LOAD(b, 1);
    LOAD(c, 2);
    LOAD(d, 3);
  }
  int active = blockDim.x, stride = 1;
  do {
    __syncthreads();
    stride *= 2;
    if (threadIdx.x < active) {
      const int i = stride * threadIdx.x + stride - 1;
      const int left = i - stride / 2, right = min(i + stride / 2, size - 1);
      const float down = __fdividef(s_a[i], s_b[left]), up = __fdividef(s_c[i], s_b[right]);
      const float b = s_b[i] - s_c[left] * down - s_a[right] * up;
      const float d = s_d[i] - s_d[left] * down - s_d[right] * up;
      const float a = -s_a[left] * down, c = -s_c[right] * up;
      s_a[i] = a;
      s_b[i] = b;
      s_c[i] = c;
      s_d[i] = d;
    }
    active /= 2;
  } while (active > 1);
  __syncthreads();
  out[threadIdx.x] = s_d[2 * threadIdx.x + 1] / s_b[2 * threadIdx.x + 1];
}

void launch(const float* in, float* out) { tridiagonal<<<1, 128, 4 * 256 * sizeof(float)>>>(in, out, 256); }
