// A tiled product of matrices whose sizes are no multiple of the tile.
const int TILE_WIDTH = 16;

__global__ void gemm_ragged(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float tileA[TILE_WIDTH][TILE_WIDTH];
  __shared__ float tileB[TILE_WIDTH][TILE_WIDTH];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE_WIDTH + ty;
  int col = blockIdx.x * TILE_WIDTH + tx;
  float value = 0;
  for (int phase = 0; phase < (K + TILE_WIDTH - 1) / TILE_WIDTH; ++phase) {
    if (row < M && phase * TILE_WIDTH + tx < K)
      tileA[ty][tx] = A[row * K + phase * TILE_WIDTH + tx];
    else
      tileA[ty][tx] = 0.0f;
    tileB[ty][tx] = (col < N && phase * TILE_WIDTH + ty < K) ? B[(phase * TILE_WIDTH + ty) * N + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE_WIDTH; ++k) value += tileA[ty][k] * tileB[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = value;
}

void launch(const float* in, float* out) {
  dim3 threads(TILE_WIDTH, TILE_WIDTH, 1);
  gemm_ragged<<<1, threads>>>(in, in + 4096, out, 13, 11, 57);
}
