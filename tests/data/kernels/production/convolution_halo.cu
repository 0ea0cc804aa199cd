// A 5 x 5 filter over a tile with a halo, which is zero outside the image.
#define RADIUS 2
#define TILE 16
#define SPAN (TILE + 2 * RADIUS)

__constant__ float taps[2 * RADIUS + 1][2 * RADIUS + 1] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};

__global__ void convolution_halo(const float* __restrict__ in, float* __restrict__ out, int width, int height) {
  __shared__ float tile[SPAN][SPAN];
  const int left = blockIdx.x * TILE - RADIUS, top = blockIdx.y * TILE - RADIUS;
  for (int i = threadIdx.y * TILE + threadIdx.x; i < SPAN * SPAN; i += TILE * TILE) {
    const int row = i / SPAN, column = i % SPAN;
    const int x = left + column, y = top + row;
    if (x >= 0 && x < width && y >= 0 && y < height)
      tile[row][column] = in[y * width + x];
    else
      tile[row][column] = 0.0f;
  }
  __syncthreads();
  const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++)
      sum += taps[dy + RADIUS][dx + RADIUS] * tile[threadIdx.y + RADIUS + dy][threadIdx.x + RADIUS + dx];
  out[y * width + x] = sum;
}

void launch(const float* in, float* out) {
  dim3 block(TILE, TILE);
  convolution_halo<<<dim3(1, 1), block>>>(in, out, 640, 480);
}
