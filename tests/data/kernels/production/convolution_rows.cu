// The row pass of a separable filter: each thread makes several outputs, a block's width apart.
#include <cooperative_groups.h>

#define RADIUS 4
#define BLOCK_X 16
#define BLOCK_Y 4
#define STEPS 4

__constant__ float weights[2 * RADIUS + 1] = {1, 2, 3, 4, 5};

__global__ void convolution_rows(const float* in, float* out, int width) {
  auto block = cooperative_groups::this_thread_block();
  __shared__ float line[BLOCK_Y][(STEPS + 2) * BLOCK_X];
  const int firstX = (blockIdx.x * STEPS - 1) * BLOCK_X + threadIdx.x;
  const int y = threadIdx.y;
  in += y * width + firstX;
  out += y * width + firstX;
#pragma unroll
  for (int i = 0; i < STEPS + 2; i++) {
    const int x = firstX + i * BLOCK_X;
    line[y][threadIdx.x + i * BLOCK_X] = x >= 0 && x < width ? in[i * BLOCK_X] : 0;
  }
  block.sync();
#pragma unroll
  for (int i = 1; i <= STEPS; i++) {
    float sum = 0;
#pragma unroll
    for (int j = -RADIUS; j <= RADIUS; j++) sum += weights[RADIUS - j] * line[y][threadIdx.x + i * BLOCK_X + j];
    out[i * BLOCK_X] = sum;
  }
}

void launch(const float* in, float* out) { convolution_rows<<<1, dim3(BLOCK_X, BLOCK_Y)>>>(in, out, 512); }
