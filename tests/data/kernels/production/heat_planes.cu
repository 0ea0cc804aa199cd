// A seven-point stencil in double precision that marches along z with one plane in shared memory.
#ifndef REAL
#define REAL double
#endif
#define BX 16
#define BY 8
#define AT(x, y, z) (((z) * ny + (y)) * nx + (x))

typedef REAL real_t;

__global__ void heat_planes(const real_t* in, real_t* out, int nx, int ny, int nz) {
  __shared__ real_t plane[BY + 2][BX + 2];
  const int i = __mul24(blockIdx.x, BX) + threadIdx.x + 1, j = __mul24(blockIdx.y, BY) + threadIdx.y + 1;
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  real_t below = in[AT(i, j, 0)], here = in[AT(i, j, 1)];
  for (int k = 1; k < nz - 1; ++k) {
    const real_t above = in[AT(i, j, k + 1)];
    plane[y][x] = here;
    if (threadIdx.x == 0) plane[y][0] = in[AT(i - 1, j, k)];
    if (threadIdx.x == BX - 1) plane[y][BX + 1] = in[AT(i + 1, j, k)];
    if (threadIdx.y == 0) plane[0][x] = in[AT(i, j - 1, k)];
    if (threadIdx.y == BY - 1) plane[BY + 1][x] = in[AT(i, j + 1, k)];
    __syncthreads();
    out[AT(i, j, k)] = 0.4 * plane[y][x] +
                       0.1 * (plane[y][x - 1] + plane[y][x + 1] + plane[y - 1][x] + plane[y + 1][x] + below + above);
    __syncthreads();
    below = here;
    here = above;
  }
}

void launch(const float* in, float* out) { heat_planes<<<1, dim3(BX, BY)>>>((const real_t*)in, (real_t*)out, 64, 32, 8); }
