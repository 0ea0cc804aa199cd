// Butterflies along the rows and then the columns of 8 x 8 blocks, in place, through a pointer and a step.
#define BLOCK 8
#define WIDTH 32
#define HEIGHT 16
#define PITCH (WIDTH + 4)

static __device__ void butterflies(float* first, int step) {
  float v[BLOCK];
  float* p = first;
  for (int i = 0; i < BLOCK; ++i, p += step) v[i] = *p;
  for (int i = 0; i < BLOCK / 2; ++i) {
    first[(2 * i) * step] = 0.35f * (v[i] + v[BLOCK - 1 - i]);
    first[(2 * i + 1) * step] = 0.49f * (v[i] - v[BLOCK - 1 - i]);
  }
}

__global__ void dct_blocks(const float* in, float* out, int imagePitch) {
  __shared__ float block[HEIGHT * PITCH];
  const int x = threadIdx.y * BLOCK + threadIdx.x, top = threadIdx.z * BLOCK;
  float* column = block + top * PITCH + x;
#pragma unroll
  for (int i = 0; i < BLOCK; i++) column[i * PITCH] = in[(top + i) * imagePitch + x];
  __syncthreads();
  butterflies(block + (top + threadIdx.x) * PITCH + threadIdx.y * BLOCK, 1);
  __syncthreads();
  butterflies(column, PITCH);
  for (int i = 0; i < BLOCK; i++) out[(top + i) * imagePitch + x] = column[i * PITCH];
}

void launch(const float* in, float* out) {
  const dim3 threads(BLOCK, WIDTH / BLOCK, HEIGHT / BLOCK);
  dct_blocks<<<1, threads>>>(in, out, 512);
}
