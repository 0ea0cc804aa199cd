// A matrix times a vector that is cached in shared memory, a chunk at a time.
#define CHUNK 128

__global__ void gemv_cached(const double* matrix, const double* x, double* y, int rows, int columns) {
  __shared__ double chunk[CHUNK];
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0.0;
  for (int first = 0; first < columns; first += CHUNK) {
    chunk[threadIdx.x] = x[first + threadIdx.x];
    __syncthreads();
    if (row < rows) {
      for (int k = 0; k < CHUNK; ++k) sum += matrix[(first + k) * rows + row] * chunk[k];
    }
    __syncthreads();
  }
  if (row < rows) y[row] = sum;
}

void launch(const float* in, float* out) {
  gemv_cached<<<1, CHUNK>>>((const double*)in, (const double*)in, (double*)out, 100, 256);
}
