// Rotates neighbouring rows of doubles in turn. One thread works out each rotation for the others.
#define ROWS 8
#define COLUMNS 64

__global__ void givens_sweep(const double* in, double* out, int rotations) {
  __shared__ double m[ROWS][COLUMNS];
  __shared__ double cosine, sine;
  const int t = threadIdx.x;
  for (int i = 0; i < ROWS; ++i) m[i][t] = in[i * COLUMNS + t];
  for (int i = 0; i < rotations; ++i) {
    __syncthreads();
    if (t == 0) {
      const double a = m[i][0], b = m[i + 1][0], inverse = rsqrt(a * a + b * b);
      cosine = a * inverse;
      sine = b * inverse;
    }
    __syncthreads();
    const double upper = m[i][t], lower = m[i + 1][t], c = cosine, s = sine;
    m[i][t] = c * upper + s * lower;
    m[i + 1][t] = c * lower - s * upper;
  }
  __syncthreads();
  for (int i = 0; i < ROWS; ++i) out[i * COLUMNS + t] = m[i][t];
}

void launch(const float* in, float* out) { givens_sweep<<<1, COLUMNS>>>((const double*)in, (double*)out, ROWS - 1); }
